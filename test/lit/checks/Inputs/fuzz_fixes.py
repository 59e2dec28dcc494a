"""fuzz_fixes.py DRIVER COMPILER FOLDER SEED: safe fixes must not change what a program prints.

It writes random programs for each safe fix, and runs them on the host before and after `--fix`,
in two configurations. A kernel becomes a function that one thread runs.
"""

import random
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

CASES = 120
PRELUDE = """
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <type_traits>
#ifndef REAL
#define REAL float
#endif
#ifdef OTHER
#define VARIED 4 + 4
#define EXTRA(x) std::extent<decltype(x)>::value
#else
#define VARIED 8
#define EXTRA(x) 0
#endif
#define SUM 3 + 5
#define PICK(x) (x)
#define COUNT(x) std::extent<decltype(x)>::value
constexpr int W = 8;
enum Small { One = 1, Two = 2 };
struct Bits { int v; };
__device__ inline int operator&(Bits a, int b) { return a.v & b; }
__device__ inline int step(int &i) { return i++ & 1; }
alignas(16) static unsigned char memory[1 << 14];
static void show(int number) {
  unsigned hash = 0;
  for (unsigned char &byte : memory) hash = hash * 31 + byte, byte = 0;
  printf("%d: %u\\n", number, hash);
}
struct Noisy {
  char bytes[300000];
  Noisy() { puts("made"); }
  ~Noisy() { puts("gone"); }
};
struct alignas(64) Line { char bytes[64]; };
typedef char Page __attribute__((aligned(1)));
"""
INDICES = [
    "1",
    "i",
    "u",
    "i & 3",
    "i >> 1",
    "i % 3",
    "i + 1",
    "u - 1",
    "i ? 1 : 2",
    "i < 5",
    "Two",
    "i | 1",
    "i * 1",
    "-i + 3",
    "PICK(i ^ 1)",
    "Bits{i} & 3",
    "step(i)",
    "i++ & 1",
    "(u, 1)",
    "(char)i",
    "sizeof(short)",
    "i && u",
    "threadIdx.x + 1",
]
LENGTHS = ["8", "W", "SUM", "VARIED", "2 * 4", "1 << 3", "sizeof(double)"]


def flat_case(rng: random.Random, name: str) -> str:
    element = rng.choice(["float", "REAL", "unsigned short", "long long"])
    rank = rng.choice([1, 1, 2])
    shape = "".join(f"[{rng.choice(LENGTHS)}]" for _ in range(rank))
    declarator = rng.choice(
        [
            f"{element} (*p){shape}",
            f"{element} p[]{shape}",
            "Row *p",
            f"{element} (*__restrict__ p){shape}",
            "Row p[4]",
            "Grid p",
        ]
    )
    head, index = rng.choice([("", "int"), ("template <typename I> ", "I")])
    shadow = rng.choice(["", "", "", "enum { W = 3 };", "const int W = 5; (void)W;"])

    def access() -> str:
        subscripts = [f"[{rng.choice(INDICES)}]" for _ in range(rank + 1)]
        start = rng.choice([f"p{subscripts[0]}"] * 3 + ["(*p)", f"(p){subscripts[0]}"])
        return start + "".join(subscripts[1:])

    stores = " ".join(f"i = 2; {access()} += {n + 1};" for n in range(rng.randint(1, 2)))
    observer = rng.choice([""] * 8 + ["(*p)" + "[0]" * rank + " += sizeof(*p);"])
    argument = rng.choice(["rows", "rows + 1", "&rows[1]", "flag ? rows : rows + 2"])
    return f"""
typedef {element} Row{shape};
typedef Row Grid[4];
{head}__global__ void {name}({declarator}, {index} i, unsigned u) {{ {shadow} {stores} {observer} }}
void run(bool flag) {{ Row *rows = (Row *)memory; {name}<<<1, 1>>>({argument}, 2, 1u); }}
"""


def heap_case(rng: random.Random, name: str) -> str:
    kind, shape, zero = rng.choice(
        [
            ("int", "[200000]", "a[1]"),
            ("REAL", "[500][400]", "a[0][1]"),
            ("Line", "[12000]", "a[1].bytes[0]"),
            ("Page", "[700000]", "a[1]"),
            ("Noisy", "[2]", "a[1].bytes[0]"),
        ]
    )
    start = "" if kind == "Noisy" else rng.choice(["", " = {}", "{}", " = {1, 2}"])
    beside = rng.choice(["", "", ", b[2]", ", *q = nullptr"])
    setup = "" if start else f"{zero} = 7;"
    observed = rng.choice(
        [
            "sizeof(a)",
            "sizeof a[0]",
            "COUNT(a)",
            "EXTRA(a)",
            "sizeof(*&a)",
            "(uintptr_t)(void *)a % alignof(decltype(*a))",
            "(char *)(&a + 1) - (char *)a",
            f"(uintptr_t)(void *)a % alignof({kind})",
            "std::is_array<decltype(a)>()",
            f"[&] {{ return {zero}; }}()",
            "[&] { int n = 0; for (auto &x : a) n += !!&x; return n; }()",
        ]
    )
    return f"""
void run(bool) {{
  puts("{name}");
  {{
    {kind} a{shape}{start}{beside};
    {setup}
    printf("%zu %zu\\n", size_t({zero}), size_t({observed}));
  }}
  puts("left");
}}
"""


def program(rng: random.Random, case: Callable[[random.Random, str], str]) -> str:
    cases = "".join(f"namespace n{n} {{{case(rng, f'k{n}')}}}\n" for n in range(CASES))
    calls = "".join(f"  n{n}::run(true), show({n});\n" for n in range(CASES))
    return f"{PRELUDE}{cases}int main() {{\n{calls}}}\n"


def outputs(compiler: str, file: Path) -> list[str]:
    host = file.with_suffix(".cpp")
    text = re.sub(r"<<<1, 1>>>|__global__|__device__", "", file.read_text())
    host.write_text("struct { unsigned x; } threadIdx;\n" + text)
    printed = []
    for flags in ([], ["-DOTHER", "-DREAL=double"]):
        binary = file.with_suffix("")
        subprocess.run([compiler, "-std=c++17", "-w", *flags, host, "-o", binary], check=True)
        printed += subprocess.check_output([binary], text=True).splitlines()
    return printed


def main(driver: str, compiler: str, folder: Path, seed: int) -> None:
    for case, check, mark in (
        (flat_case, "cuda-pointer-to-array-param", "[0][0]"),
        (heap_case, "cuda-large-host-array", "unique_ptr"),
    ):
        file = folder.resolve() / f"{case.__name__}.cu"
        text = program(random.Random(seed), case)
        file.write_text(text)
        before = outputs(compiler, file)
        # A fix that does not compile is taken back, and fails this run.
        fix = [driver, f"--checks=-*,{check}", "--fix", file, "--", "-std=c++17"]
        subprocess.run(fix, check=True, stdout=subprocess.DEVNULL)
        fixes = file.read_text().count(mark) - text.count(mark)
        assert fixes >= CASES // 4, f"{check}: only {fixes} fixes were made"
        after = outputs(compiler, file)
        differences = [pair for pair in zip(before, after, strict=True) if pair[0] != pair[1]]
        assert not differences, f"{file}: {differences}"


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]), int(sys.argv[4]))
