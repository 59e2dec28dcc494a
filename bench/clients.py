#!/usr/bin/env python3
"""Times cuda-tidy as editors, hooks and review bots use it, on generated projects."""

import argparse
import itertools
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import generate
from lsp_client import Client

ROOT = Path(__file__).resolve().parent.parent
EDITS = itertools.count()


def report(what: str, action: Callable[[], object], repeats: int) -> None:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    print(f"| {what} | {statistics.median(times) * 1000:.0f} ms |", flush=True)


def edited(text: str) -> str:
    return f"{text}void edit{next(EDITS)}() {{ cudaSetDevice(0); }}\n"


def time_editor(file: Path, repeats: int) -> None:
    text = file.read_text()
    client = Client(["cuda-tidy", "--lsp"])

    def send(method: Callable[[Path, str], None]) -> None:
        method(file, edited(text))
        codes = {diagnostic["code"] for diagnostic in client.diagnostics(file)}
        assert "cuda-unchecked-error" in codes and "incomplete-analysis" not in codes, codes

    name = f"{file.name}, {len(text.splitlines())} lines"
    report(f"editor, open: {name}", lambda: send(client.open), 1)
    report(f"editor, edit: {name}", lambda: send(client.change), repeats)
    client.close()


def time_project(folder: Path, scale: int, repeats: int) -> None:
    def run(command: str) -> None:
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)

    files = generate.write_project(folder, scale)
    for file in files:
        time_editor(file, repeats)
    run("git init")
    run("cuda-tidy --write-baseline=baseline .")
    run("git add -A")
    run("git -c user.name=bench -c user.email=bench@example.invalid commit -m start")
    size = f"{generate.FILES_PER_PROJECT * scale} files"
    for flag in ("--format=text", "--format=sarif", "--baseline=baseline", "--shard=1/2"):
        report(f"`{flag}`, cached: {size}", lambda f=flag: run(f"cuda-tidy {f} ."), repeats)  # type: ignore[misc]

    text = files[0].read_text()

    def after_edit(command: str) -> None:
        files[0].write_text(f"{text}int edit{next(EDITS)};\n")
        run(command)

    report(
        f"`--diff`, one file edited: {size}", lambda: after_edit("cuda-tidy --diff=HEAD"), repeats
    )
    if shutil.which("pre-commit"):
        hook = "{id: x, name: x, language: system, entry: cuda-tidy --quiet --baseline=baseline}"
        (folder / "hook.yaml").write_text(f"repos: [{{repo: local, hooks: [{hook}]}}]")
        command = f"pre-commit run -c hook.yaml --files {files[0].name}"
        report(f"pre-commit, one file edited: {size}", lambda: after_edit(command), repeats)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--repeats", type=int, default=11)
    args = parser.parse_args()
    os.environ["PATH"] = f"{args.build.resolve() / 'bin'}{os.pathsep}{os.environ['PATH']}"
    print("| case | median wall time |\n|---|---|")
    for scale in args.scales:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
            (folder := Path(scratch) / "project").mkdir()
            time_project(folder, scale, args.repeats)


if __name__ == "__main__":
    main()
