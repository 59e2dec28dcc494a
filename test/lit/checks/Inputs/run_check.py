"""Runs one check over a test file, as the driver and as a plugin, and applies its fixes.

A line that ends in `// WARN: text` must draw a warning that contains the text, and no other
line may draw one. `// NOTE: text` asks for a note on its line. `// FIXED: text` lines are
FileCheck patterns for the file after `--fix --fix-notes`, and `// SAFE: text` lines for the file
after `--fix` alone. The fixed file must compile, and fixing it again must change nothing.
"""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

MARK = re.compile(r"// (WARN|NOTE|FIXED|SAFE)(-NEXT|-NOT)?: (.*)")


def run(*command: str | Path, stdin: str | None = None, check: bool = True) -> str:
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
    if check and done.returncode:
        sys.exit(f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def diagnostics(output: str, file: Path, level: str) -> list[tuple[int, str]]:
    pattern = rf"^.*{re.escape(file.name)}:(\d+):\d+: {level}: (.*)$"
    return [(int(line), text) for line, text in re.findall(pattern, output, re.M)]


def compare(source: str, output: str, file: Path, check: str) -> list[str]:
    problems = []
    names = tuple(f"[{name}]" for name in check.split(","))
    warnings = [w for w in diagnostics(output, file, "warning") if w[1].endswith(names)]
    found = {"WARN": warnings, "NOTE": diagnostics(output, file, "note")}
    for number, line in enumerate(source.splitlines(), 1):
        for kind, text in re.findall(r"// (WARN|NOTE): (.*?)(?= // |$)", line):
            match = next((d for d in found[kind] if d[0] == number and text in d[1]), None)
            if match:
                found[kind].remove(match)
            else:
                problems.append(f"line {number}: no {kind} with '{text}'")
    return problems + [f"line {number}: unexpected: {text}" for number, text in warnings]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("driver", type=Path)
    parser.add_argument("clang_tidy", type=shlex.split, help="a command")
    for name in ("plugin", "toolkit", "source", "scratch"):
        parser.add_argument(name, type=Path)
    parser.add_argument("check")
    parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--flag", action="append", default=[], help="an nvcc flag")
    parser.add_argument("--broken", action="store_true", help="the file does not compile")
    parser.add_argument("--no-plugin", action="store_true", help="it needs the driver")
    args = parser.parse_args()

    source = args.source.read_text()
    file = args.scratch.with_suffix("")
    plain = MARK.sub("", source)
    file.write_text(plain)
    options = ", ".join("{}.{}: '{}'".format(args.check, *o.split("=", 1)) for o in args.option)
    config = f"--config={{Checks: '-*,{args.check}', CheckOptions: {{{options}}}}}"
    flags = [f"-I{Path(__file__).parent}", *args.flag]
    driver = [args.driver, config, file]

    outputs = {"driver": run(*driver, "--", *flags, check=not args.broken)}
    if not args.no_plugin and not args.flag:
        stock = [*args.clang_tidy, f"--load={args.plugin}", config, file, "--", *flags]
        dialect = Path(__file__).parents[4] / "driver/include"
        for folder in (args.toolkit / "include", args.toolkit / "include/cccl", dialect):
            stock += ["-isystem", folder]
        stock += ["-idirafter", dialect / "fallback", "-include", "cuda_tidy_prelude.h"]
        stock += ["-nocudainc", "-nocudalib", "-Xclang", "-target-sdk-version=12.0"]
        stock += ["-D__CUDA_TIDY_NVCC__", "--offload-arch=sm_75", "-Wno-unknown-cuda-version"]
        for side in ("--cuda-host-only", "--cuda-device-only"):
            outputs[f"plugin {side}"] = run(*stock, side)
    for tool, output in outputs.items():
        if problems := compare(source, output, file, args.check):
            sys.exit("\n".join([output, f"with the {tool}:", *problems]))

    for prefix, mode in (("SAFE", ["--fix"]), ("FIXED", ["--fix", "--fix-notes"])):
        file.write_text(plain)
        fix = [*driver, *mode, *(["--fix-errors"] if args.broken else []), "--", *flags]
        run(*fix, check=not args.broken)
        fixed = file.read_text()
        if f"// {prefix}:" in source:
            run("FileCheck", f"--check-prefix={prefix}", args.source, stdin=fixed)
        elif fixed != plain:
            sys.exit(f"{' '.join(mode)} changed the file, but it has no {prefix} lines:\n{fixed}")
    if fixed != plain and not args.broken:
        run(*fix)
        if file.read_text() != fixed:
            sys.exit("fixing the file again changed it again")
        if shutil.which("nvcc"):
            language = "c" if file.suffix == ".c" else "cu"
            run("nvcc", "-x", language, "-c", "-w", *flags, file, "-o", file.with_suffix(".o"))


if __name__ == "__main__":
    main()
