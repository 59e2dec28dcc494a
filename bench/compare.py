#!/usr/bin/env python3
"""Times cuda-tidy against stock clang-tidy with the plugin. See docs/speed.md."""

import argparse
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import generate

CONFIG = "--config={Checks: '-*,cuda-*'}"
FINDING = re.compile(r"^(.+?):(\d+):(\d+): warning: .*\[(cuda-[a-z-]+)\]$", re.M)
Finding = tuple[str, str, str, str]


@dataclass
class Cost:
    wall: float
    cpu: float
    peak_mib: float
    output: str

    def findings(self) -> set[Finding]:
        return {(os.path.realpath(f), *rest) for f, *rest in FINDING.findall(self.output)}


def measure(command: list[str], directory: str = ".") -> Cost:
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=directory, stdout=output, stderr=output)
        usage = os.wait4(process.pid, 0)[2]
        wall = time.perf_counter() - start
        process.returncode = 0
        output.seek(0)
        return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read())


def median(run: Callable[[], Cost], repeats: int) -> Cost:
    return sorted((run() for _ in range(repeats)), key=lambda cost: cost.cpu)[repeats // 2]


class Bench:
    def __init__(self, args: argparse.Namespace, database: Path, scratch: Path) -> None:
        self.args = args
        self.cache = scratch / "cache"
        self.tool = [str(args.build / "bin/cuda-tidy"), CONFIG, "-p", str(database)]
        self.tool += [f"-j{args.jobs}", f"--cache-dir={self.cache}"]
        self.agreed = True

    def ours(self, files: Iterable[str], cold: bool = False) -> Cost:
        if cold:
            shutil.rmtree(self.cache, ignore_errors=True)
        return measure([*self.tool, *files])

    def passes(self, files: list[str]) -> list[dict[str, list[str]]]:
        """The Clang command of each pass that cuda-tidy makes over the files."""
        output = self.ours(["--print-passes", *files]).output
        return [json.loads(line) for line in output.splitlines() if line.startswith('{"')]

    def stock(self, passes: list[dict[str, list[str]]], *flags: str) -> Cost:
        def run(entry: dict[str, list[str]]) -> Cost:
            command = [self.args.clang_tidy, f"--load={self.args.build}/lib/CudaTidy.so", CONFIG]
            # Only the driver can show __NVCC__ to the user's code and hide it from CCCL.
            own = [a.replace("-D__NVCC__", "-D__CUDA_TIDY_NVCC__") for a in entry["arguments"][1:]]
            cost = measure(
                [*command, *flags, str(entry["file"]), "--", *own], str(entry["directory"])
            )
            if "no checks enabled" in cost.output:
                sys.exit(f"stock clang-tidy did not load the plugin:\n{cost.output}")
            return cost

        start = time.perf_counter()
        with ThreadPoolExecutor(
            self.args.jobs if len({str(p["file"]) for p in passes}) > 1 else 1
        ) as pool:
            costs = list(pool.map(run, passes))
        return Cost(
            time.perf_counter() - start,
            sum(cost.cpu for cost in costs),
            max(cost.peak_mib for cost in costs),
            "".join(cost.output for cost in costs),
        )

    def row(self, name: str, stock: Cost, ours: Cost) -> float:
        differing = stock.findings() ^ ours.findings()
        self.agreed &= not differing
        print(
            f"| {name} | {stock.cpu:.3f} | {ours.cpu:.3f} | {stock.cpu / ours.cpu:.1f}x "
            f"| {stock.wall / ours.wall:.1f}x | {stock.peak_mib:.0f} | {ours.peak_mib:.0f} "
            f"| {len(ours.findings())}{f', {len(differing)} DIFFER' if differing else ''} |",
            flush=True,
        )
        for finding in sorted(differing)[:10]:
            side = "cuda-tidy" if finding in ours.findings() else "stock"
            print(f"only {side}: {':'.join(finding)}", file=sys.stderr)
        return stock.cpu / ours.cpu

    def project(self, name: str, files: list[str]) -> None:
        cold = self.ours(files, cold=True)
        unchanged = median(lambda: self.ours(files), self.args.repeats)
        stock = self.stock(self.passes(files))
        self.row(f"{name}, empty cache", stock, cold)
        self.row(f"{name}, unchanged", stock, unchanged)

    def file(self, path: Path) -> float:
        """Returns the speed-up after an edit."""
        passes = self.passes([str(path)])
        stock = median(lambda: self.stock(passes), self.args.repeats)
        cold = median(lambda: self.ours([str(path)], cold=True), self.args.repeats)
        self.row(f"{path.name}, empty cache", stock, cold)

        def edited() -> Cost:
            # Without its cached result the file is parsed exactly as after an edit
            # of its body, and the user's sources are not written to.
            for entry in self.cache.glob("*.result"):
                entry.unlink()
            return self.ours([str(path)])

        ratio = self.row(f"{path.name}, edited", stock, median(edited, self.args.repeats))
        profile = self.stock(passes, "--enable-check-profile").output
        ours = sum(map(float, re.findall(r"Total Execution Time: ([\d.]+) seconds", profile)))
        print(f"| {path.name}, the checks' share of stock | | | {ours / stock.cpu:.1%} | | | | |")
        return ratio


def main() -> int:
    root = Path(__file__).resolve().parent.parent
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-p", dest="database", type=Path, help="a folder with a compile database")
    parser.add_argument("--file", action="append", type=Path, help="time this file alone")
    parser.add_argument("--match", default="", help="a regex for the files of the project run")
    parser.add_argument("--build", type=lambda p: Path(p).resolve(), default=root / "build")
    parser.add_argument("--clang-tidy", default="clang-tidy-22")
    parser.add_argument("--jobs", "-j", type=int, default=os.cpu_count())
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10], help="input sizes")
    args = parser.parse_args()

    print(
        "| situation | stock CPU s | CPU s | CPU ratio | wall ratio | stock MiB | MiB | findings |"
    )
    print("|---|---|---|---|---|---|---|---|")
    agreed = True
    for scale in [1] if args.database else args.scales:
        with tempfile.TemporaryDirectory() as folder:
            database, singles = args.database, args.file or []
            if not database:
                database = Path(folder)
                singles = generate.write_project(database, scale)
            bench = Bench(args, database, Path(folder))
            if ratios := [bench.file(path) for path in singles]:
                mean = math.exp(statistics.fmean(map(math.log, ratios)))
                print(f"| edited, geometric mean | | | {mean:.1f}x | | | | |")
            if not args.file:
                entries = json.loads((database / "compile_commands.json").read_text())
                paths = {os.path.join(e["directory"], e["file"]) for e in entries}
                files = sorted(p for p in paths if re.search(args.match, p))
                bench.project(f"{len(files)} files", files)
            agreed &= bench.agreed
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
