"""kernels.py DRIVER FILE SEED sound|complete [FEATURE...]

Checks the findings on random kernels against a run of every thread of every block. With the
feature `option` a caller that is out of sight chooses a flag, and with `middle` a guard may pick
a block that is neither the first nor the last.
"""

import random
import sys
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations, product
from pathlib import Path

from oracle import analyse, verdict

# Each means the same in C++ and in Python, as no operand of / or % is negative.
SLOTS = ["t", "t", "t", "B - 1 - t", "t ^ 32", "t / 2", "(t + 33) % B", "t + 1", "t * 2", "0"]
ELEMENTS = ["g", "g", "g", "g / 2", "g + 1", "g * 2", "t", "g % n"]
GUARDS = ["", "", "", "g < n", "t < 32", "t % 2 == 0", "t == 0", "g <= n", "b == 0", "t < B"]
FEATURES = {"option": ["flag", "flag == 0"], "middle": ["b == 1"]}


@dataclass
class Kernel:
    block: int
    grid: int
    length: int
    slots: int
    # Each is a guard, what it does, and an index.
    steps: list[tuple[str, str, str]]

    def text(self, name: str) -> str:
        forms = {
            "put": "s[{}] = t;",
            "get": "sum += s[{}];",
            "store": "p[{}] = sum;",
            "wait": "__syncthreads();",
        }
        body = "".join(
            f"  {f'if ({guard}) ' if guard else ''}{forms[kind].format(index)}\n"
            for guard, kind, index in self.steps
        )
        return f"""__global__ void {name}(int *p, int n, bool flag) {{
  __shared__ int s[{self.slots}];
  const int B = {self.block}, t = threadIdx.x, b = blockIdx.x, g = b * B + t;
  int sum = 0;
{body}}}
void run_{name}(bool flag) {{
  int *p;
  if (!cudaMalloc(&p, {self.length} * sizeof(int)))
    {name}<<<{self.grid}, {self.block}>>>(p, {self.length}, flag);
}}
"""

    def faults(self) -> set[str]:
        found = set()
        for flag, block in product((0, 1), range(self.grid)):
            names = [
                {
                    "t": t,
                    "b": block,
                    "g": block * self.block + t,
                    "B": self.block,
                    "n": self.length,
                    "flag": flag,
                }
                for t in range(self.block)
            ]
            accesses = defaultdict(set)
            for guard, kind, index in self.steps:
                test, place = (
                    compile(e.replace("/", "//"), "", "eval") for e in (guard or "1", index)
                )
                here = [values for values in names if eval(test, {}, values)]
                if kind == "wait" and len(here) == self.block:
                    accesses.clear()
                elif kind == "wait" and here:
                    found.add("divergent-barrier")
                for values in here if kind != "wait" else []:
                    at = eval(place, {}, values)
                    if not 0 <= at < (self.length if kind == "store" else self.slots):
                        found.add("thread-out-of-bounds")
                    if kind != "store":
                        accesses[at].add((values["t"], kind))
                for (one, does), (other, too) in (
                    pair for slot in accesses.values() for pair in combinations(slot, 2)
                ):
                    if one != other and "put" in (does, too):
                        # Within a warp, or between writers alone, a race may be meant.
                        plain = one // 32 != other // 32 and does != too
                        found.add("shared-memory-race" if plain else "mild race")
        return found


def generate(rng: random.Random, guards: list[str]) -> Kernel:
    block, grid = rng.choice([64, 128]), rng.randint(1, 4)
    steps = []
    for _ in range(rng.randint(2, 5)):
        kind = rng.choice(["put", "get", "store", "wait"])
        steps.append((rng.choice(guards), kind, rng.choice(ELEMENTS if kind == "store" else SLOTS)))
    length = block * grid * rng.choice([1, 1, 2]) - rng.choice([0, 0, 7])
    return Kernel(block, grid, length, block * rng.choice([1, 2]), steps)


def main(driver: str, file: str, seed: str, direction: str, *features: str) -> None:
    rng = random.Random(seed)
    guards = GUARDS + [guard for name in features for guard in FEATURES[name] * 3]
    kernels = [generate(rng, guards) for _ in range(300)]
    texts = [kernel.text(f"k{number}") for number, kernel in enumerate(kernels)]
    failures, faulty = [], 0
    for kernel, text, found in zip(
        kernels, texts, analyse(driver, Path(file), "", texts), strict=True
    ):
        checks, truth = {check for check, _ in found}, kernel.faults()
        faulty += bool(truth - {"mild race"})
        allowed = truth | ({"shared-memory-race"} if "mild race" in truth else set())
        # One fault may hide those that follow from it.
        if checks - allowed if direction == "sound" else truth - {"mild race"} and not checks:
            failures.append(f"{text}found {checks}, but it has {truth}\n")
    assert 60 < faulty < 240, f"{faulty} faulty kernels test only one direction"
    verdict("false alarms" if direction == "sound" else "misses", failures)


if __name__ == "__main__":
    main(*sys.argv[1:])
