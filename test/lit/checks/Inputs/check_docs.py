"""Runs the two examples on each check's page, and compares the pages with the driver."""

import re
import shlex
import subprocess
import sys
from pathlib import Path


def output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def findings(tool: str, check: str, example: str, file: Path) -> set[str]:
    flags = re.search(r"^// nvcc: (.*)", example, re.M)
    options = re.findall(r"^// options: (\w+)=(.*)", example, re.M)
    config = ", ".join(f"{check}.{name}: '{value}'" for name, value in options)
    file.write_text(example)
    arguments = shlex.split(flags[1]) if flags else []
    text = output(tool, f"--config={{CheckOptions: {{{config}}}}}", file, "--", *arguments)
    return set(re.findall(r"warning: .* \[(cuda-[a-z-]+)\]", text))


def main(tool: str, docs: Path, scratch: Path) -> None:
    checks = re.findall(r"cuda-[a-z-]+", output(tool, "--checks=-*,cuda-*", "--list-checks"))
    config = output(tool, "--checks=-*,cuda-*", "--dump-config")
    assert sorted(checks) == sorted(page.stem for page in docs.glob("checks/cuda-*.md"))
    for check in checks:
        page = (docs / f"checks/{check}.md").read_text()
        assert output(tool, f"--explain={check}") == page, check
        assert f"({check}.md)" in (docs / "checks/README.md").read_text(), check
        options = re.findall(rf"{check}\.(\w+): +'?([^'\n]*)", config)
        documented = re.findall(r"^\| `(\w+)` \| (\w*) ?\|", page, re.M)
        assert sorted(options) == sorted(documented), (check, options, documented)
        faulty, repaired = re.findall(r"```cuda\n(.*?)```", page, re.S)
        assert (found := findings(tool, check, faulty, scratch)) == {check}, (check, found)
        assert not (found := findings(tool, check, repaired, scratch)), (check, found)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
