#!/usr/bin/env python3
"""Writes programs that need cuda-tidy's restructuring fixes, before and after the fixes.

    test/gpu/prepare.py build/bin/cuda-tidy FOLDER     on any machine
    test/gpu/compare.sh FOLDER                         on a machine with nvcc and a GPU

Each program prints a checksum. Where the original cannot run, an edited `reference` stands
in for it.
"""

import subprocess
import sys
from pathlib import Path

FRAME = """#include <cstdio>
#include <cstdlib>
{kernel}
int main() {{
  const int n = 4096;
  int *data;
  cudaMallocManaged(&data, n * sizeof(int));
  for (int i = 0; i < n; ++i) data[i] = i * 37 % 101;
  {host}
  cudaDeviceSynchronize();
  unsigned sum = cudaGetLastError();
  for (int i = 0; i < n; ++i) sum = sum * 31 + data[i];
  printf("%u\\n", sum);
}}
"""
ID = (
    "int t = ((blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x) * (blockDim.x *"
    " blockDim.y * blockDim.z) + (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x +"
    " threadIdx.x;"
)
FILL = "for (int i = 0; i < 600; ++i) a[i] = data[t] + i; data[t] = a[data[t] * 5];"
SHARED = "s[t * 40] = data[t]; __syncthreads(); data[t] = s[(255 - t) * 40];"
K = "__global__ void k"
LAUNCH = "k<<<16, 256>>>(data);"
ONE_BLOCK = "k<<<1, 256>>>(data);"


def kernel(body: str, parameters: str = "int *data", head: str = "") -> str:
    return f"{head}\n{K}({parameters}) {{\n  {ID}\n  {body}\n}}"


# Name: kernel, host code, and the edit that makes a reference out of a faulty original.
PROGRAMS: dict[str, tuple[str, str] | tuple[str, str, tuple[str, str]]] = {
    "heap-plain": (kernel(f"int a[600]; {FILL}"), LAUNCH),
    "heap-3d-launch": (kernel(f"int a[600]; {FILL}"), "k<<<dim3(2, 4, 2), dim3(8, 8, 4)>>>(data);"),
    "heap-in-loop": (
        kernel(f"int a[600]; {FILL} data[t] %= 101;"),
        f"for (int r = 0; r < 3; ++r)\n{LAUNCH}",
    ),
    "heap-template": (
        kernel(f"T a[N]; {FILL} data[t] %= 101;", head="template <typename T, int N>"),
        "k<int, 600><<<16, 256>>>(data); k<double, 900><<<8, 256>>>(data);",
    ),
    "heap-2d-zeroed": (
        kernel("float a[20][30] = {}; a[data[t] % 20][t % 30] += 2; data[t] = a[t % 20][t % 30];"),
        LAUNCH,
    ),
    "heap-two-arrays": (
        kernel(
            "int a[600], b[700]; for (int i = 0; i < 700; ++i) b[i] = i ^ t;"
            + FILL[:-1]
            + " + b[data[t]];"
        ),
        LAUNCH,
    ),
    "heap-structs": (
        kernel(
            "P a[300]; for (int i = 0; i < 300;"
            " ++i) a[i] = {i, t}; data[t] = a[data[t]].x + a[7].y;",
            head="struct P { int x, y; };",
        ),
        LAUNCH,
    ),
    "static-table": (
        kernel("const int a[400] = {5, 4, 3, 2, 1}; data[t] = a[data[t] % 7];"),
        LAUNCH,
    ),
    "flat-rows": (
        kernel("p[t / 64][t % 64] += t;", "int (*p)[64]"),
        "k<<<16, 256>>>((int (*)[64])data);",
    ),
    "flat-one-row": (
        kernel("(*p)[t] *= 3;", "int (*p)[4096]"),
        "auto q = (int (*)[4096])data; k<<<16, 256>>>(q);",
    ),
    "flat-cube": (
        kernel("p[t / 256][t / 16 % 16][15 - t % 16] = t;", "int p[16][16][16]"),
        "auto q = (int (*)[16][16])data; k<<<16, 256>>>(q);",
    ),
    "flat-typedef": (
        kernel("p[t / 8 + 1][t % 8] -= t;", "Row *p", "#define W 4 + 4\ntypedef int Row[W];"),
        "Row *q = (Row *)data; k<<<8, 256>>>(q + 1);",
    ),
    "flat-and-heap": (
        kernel(
            "int a[600]; for (int i = 0; i < 600;"
            " ++i) a[i] = i * t; p[t / 64][t % 64] = a[p[t / 64][t % 64]];",
            "int (*p)[64]",
        ),
        "auto q = (int (*)[64])data; k<<<16, 256>>>(q);",
    ),
    "host-arrays": (
        "",
        "int a[200000], b[200000] = {1, 2}; a[9] = sizeof a; data[0] = a[9] + b[1] + b[5];",
    ),
    "host-matrix": ("", "double m[600][600] = {{2}, {3}}; data[0] = m[1][0] + sizeof m[0];"),
    "host-variable": (
        "",
        "int count = 300000; int v[count];"
        " for (int i = 0; i < count; ++i) v[i] = i; data[0] = v[777];",
    ),
    "shared-to-dynamic": (
        kernel(f"__shared__ int s[20000]; {SHARED}"),
        ONE_BLOCK,
        ("s[20000]", "s[12000]"),
    ),
    "shared-opt-in": (
        kernel(f"extern __shared__ int s[]; {SHARED}"),
        "k<<<1, 256, 80000>>>(data);",
        ("80000", "48000"),
    ),
    "device-pointer": (
        kernel("scratch[t] = data[t] + 1; data[t] = scratch[t];", "int *data, int *scratch"),
        "int scratch[n]; cudaMalloc((void **)&scratch, sizeof(int));"
        " k<<<16, 256>>>(data, scratch);",
        (
            "int scratch[n]; cudaMalloc((void **)&scratch, ",
            "int *scratch; cudaMalloc(&scratch, n * ",
        ),
    ),
    "guard": (
        kernel("data[t] += count;", "int *data, int count"),
        "k<<<17, 250>>>(data, n);",
        ("17, 250", "16, 256"),
    ),
    "barrier": (
        kernel("__shared__ int s[256]; s[t] = data[t]; data[t] = s[255 - t];"),
        ONE_BLOCK,
        ("data[t] = s", "__syncthreads(); data[t] = s"),
    ),
}


def main(tool: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, (device, host, *edit) in PROGRAMS.items():
        original = FRAME.format(kernel=device, host=host)
        reference = original.replace(*edit[0]) if edit else original
        (folder / f"{name}.reference.cu").write_text(reference)
        fixed = folder / f"{name}.fixed.cu"
        fixed.write_text(original)
        # The first pass leaves out the fixes that would change any of these programs.
        for checks in ("-cuda-unchecked-*", "cuda-*"):
            before = fixed.read_text()
            command = [tool, f"--config={{Checks: {checks}}}", "--fix", "--fix-notes", str(fixed)]
            subprocess.run([*command, "--", "-arch=sm_90"], check=True, capture_output=True)
            if fixed.read_text() == before:
                sys.exit(f"{name}: no fix was applied with '{checks}'")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
