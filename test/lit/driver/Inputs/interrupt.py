"""interrupt.py COMMAND...: kills the driver while its worker reads the pipe slow.h."""

import select
import subprocess
import sys
from pathlib import Path

driver = subprocess.Popen(sys.argv[1:])
with Path("slow.h").open("wb") as pipe:
    driver.kill()
    driver.wait()
    # The pipe breaks when its reader ends.
    waiting = select.poll()
    waiting.register(pipe, select.POLLERR)
    assert waiting.poll(60_000), "the worker outlived the driver"
