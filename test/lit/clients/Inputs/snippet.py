"""snippet.py PAGE HEADING [N]: prints the Nth code block below a heading of the manual."""

import re
import sys
from pathlib import Path

page = (Path(__file__).parents[4] / "docs" / sys.argv[1]).read_text()
below = re.split(rf"^#+ {re.escape(sys.argv[2])}$", page, flags=re.M)[1]
blocks = re.findall(r"^```\w*\n(.*?)^```$", below, flags=re.M | re.S)
print(blocks[int(sys.argv[3]) - 1 if sys.argv[3:] else 0], end="")
