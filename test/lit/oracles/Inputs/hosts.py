"""hosts.py DRIVER COMPILER FILE SEED sound|stable [FEATURE...]

Writes random host functions with unknown inputs. `sound` runs each for many inputs against a
stand-in for the runtime, and every finding must be a fault that some run meets on that line.
`stable` adds an unrelated last statement to each, which must change no finding. The feature
`wrap` adds unsigned arithmetic that wraps around, and `loops` adds loops.
"""

import random
import subprocess
import sys
from pathlib import Path

from oracle import analyse, verdict

PRELUDE = """struct Options { int level; bool fast; };
struct Owner { char *&p; ~Owner() { cudaFree(p); p = nullptr; } };
void elsewhere();
"""
RUNTIME = """#include <cstdio>
#include <cstdlib>
#include <set>
struct Block { size_t size; bool freed; };
std::set<int> faults;
int cudaMalloc(char **p, size_t size) { *p = (char *)new Block{size, false}; return 0; }
void release(char *p, int line) {
  if (p && ((Block *)p)->freed) faults.insert(line);
  if (p) ((Block *)p)->freed = true;
}
void fill(char *p, size_t size, int line) {
  if (p && (((Block *)p)->freed || size > ((Block *)p)->size)) faults.insert(line);
}
#define cudaFree(p) release(p, __LINE__)
#define cudaMemset(p, value, size) fill(p, size, __LINE__)
void elsewhere() {}
#line 1
"""
INPUTS = """
  for (int i : {-1000, -3, -1, 0, 1, 2, 3, 4, 5, 8, 9, 100, 1000})
    for (unsigned u : {0u, 1u, 2u, 3u, 4u, 5u, 8u, 9u, 100u, 1u << 31, ~0u})
      for (int bits = 0; bits < 16; ++bits)
"""
NUMBERS = ["8", "16", "n", "n + 4", "n * 2", "u", "u + 1ul", "4 + b", "o.level + 4", "b ? 8 : 16"]
TESTS = [
    "b",
    "!b",
    "i > 3",
    "i <= 3",
    "i == 4",
    "u < 4",
    "u >= 4",
    "o.fast",
    "o.level == 1",
    "n > 8",
    "n == 8",
    "b == 1",
    "i > 3 && b",
    "p",
]
WRAPS = ["u + 1 < u", "u - 1 > u", "(unsigned char)(u + 252) < 4", "i < 0u", "b + b > 2"]


def statement(rng: random.Random, features: tuple[str, ...], depth: int = 0) -> list[str]:
    tests = TESTS + (WRAPS * 2 if "wrap" in features else [])
    simple = [
        "cudaFree(p);",
        "cudaFree(p), p = nullptr;",
        f"cudaMalloc(&p, {rng.choice(NUMBERS)});",
        f"cudaMemset(p, 0, {rng.choice(NUMBERS)});",
        f"cudaMemset(p, 0, {rng.choice(NUMBERS)});",
        f"n = {rng.choice(NUMBERS)};",
        "o.level = 1;",
        "b = !b;",
    ]
    heads = [f"if ({rng.choice(tests)}) {{"] * 3 + ["{ Owner owner{p};"]
    if "loops" in features:
        heads += [f"for (int k = 0; k < {rng.choice(['2', '9', 'i % 16'])}; ++k) {{"] * 2
    if depth == 2 or rng.random() < 0.6:
        return [rng.choice(simple + ["return;"] * depth)]
    inner = [line for _ in range(rng.randint(1, 2)) for line in statement(rng, features, depth + 1)]
    return [rng.choice(heads), *inner, "}"]


def generate(rng: random.Random, number: int, features: tuple[str, ...]) -> str:
    lines = [line for _ in range(rng.randint(2, 4)) for line in statement(rng, features)]
    head = f"void f{number}(int i, unsigned u, bool b, Options o) {{"
    return "\n".join([head, "size_t n = 8; char *p; cudaMalloc(&p, n);", *lines, "}\n"])


def real_faults(compiler: str, file: Path, cases: list[str]) -> set[int]:
    calls = "".join(
        f"f{n}(i, u, bits & 1, {{bits >> 2, bool(bits & 2)}}); " for n in range(len(cases))
    )
    main = (
        f'int main() {{{INPUTS}{{ {calls}}}\n  for (int line : faults) printf("%d\\n", line);\n}}\n'
    )
    source, binary = file.with_suffix(".cpp"), file.with_suffix(".run")
    source.write_text(RUNTIME + PRELUDE + "".join(cases) + main)
    subprocess.run([compiler, "-w", source, "-o", binary], check=True)
    return set(map(int, subprocess.check_output([binary], text=True).split()))


def main(driver: str, compiler: str, name: str, seed: str, direction: str, *features: str) -> None:
    rng, file = random.Random(seed), Path(name).resolve()
    cases = [generate(rng, number, features) for number in range(300)]
    # A fault in the destructor would stand in the prelude, for all cases at once.
    prelude = PRELUDE.replace("cudaFree(p);", "cudaFree(p); /* NOLINT */")
    found = analyse(driver, file, prelude, cases)
    assert sum(map(bool, found)) > 30, "too few findings to judge"
    if direction == "stable":
        longer = [case.removesuffix("}\n") + "elsewhere(); }\n" for case in cases]
        pairs = zip(longer, found, analyse(driver, file, prelude, longer), strict=True)
        return verdict("changes", [f"{c}had {a}, and has {b}\n" for c, a, b in pairs if a != b])
    faults, start, failures = real_faults(compiler, file, cases), PRELUDE.count("\n") + 1, []
    for case, findings in zip(cases, found, strict=True):
        if false := {(check, line) for check, line in findings if start + line not in faults}:
            failures.append(f"{case}no run meets {false}\n")
        start += case.count("\n")
    return verdict("false alarms", failures)


if __name__ == "__main__":
    main(*sys.argv[1:])
