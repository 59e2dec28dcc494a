"""action.py ROOT workflow | run [INPUT=VALUE...]

Prints the action's steps as a workflow, which actionlint can check in depth, or runs its shell
steps as GitHub's runner would.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

root, verb, *given = sys.argv[1:]
action = yaml.safe_load((Path(root) / "action.yml").read_text())
steps = action["runs"]["steps"]
if verb == "workflow":
    call = {"inputs": {name: {"type": "string"} for name in action["inputs"]}}
    job = {"runs-on": "ubuntu-latest", "steps": steps}
    print(yaml.safe_dump({"on": {"workflow_call": call}, "jobs": {"action": job}}))
    sys.exit()

inputs = {name: re.sub(r"\$\{\{.*", "", spec["default"]) for name, spec in action["inputs"].items()}
inputs.update(pair.split("=", 1) for pair in given)
with tempfile.TemporaryDirectory() as temp:
    added = Path(temp) / "path"
    added.touch()
    for step in (step for step in steps if "run" in step):
        env = dict(os.environ, GITHUB_ACTION_PATH=root, RUNNER_TEMP=temp, GITHUB_PATH=str(added))
        env["GITHUB_OUTPUT"] = f"{temp}/output"
        env["PATH"] = os.pathsep.join([*added.read_text().splitlines(), env["PATH"]])
        for name, value in step["env"].items():
            env[name] = inputs[re.fullmatch(r"\$\{\{ inputs\.(.*) \}\}", value)[1]]
        if status := subprocess.call(["bash", "-eo", "pipefail", "-c", step["run"]], env=env):
            sys.exit(status)
