"""Writes seeded random kernels with shared memory, and a compile database for them."""

import json
import random
import sys
from pathlib import Path

TYPES = ["char", "short", "int", "double", "float4", "Odd"]
PRELUDE = """
struct Odd { char tag; short parts[3]; };
template <typename T> __device__ void use(T *p, T *out) {
  p[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = p[blockIdx.x];
}
"""


def main(folder: Path, seed: int) -> None:
    rng = random.Random(seed)

    def variables(most: int) -> str:
        text = ""
        for number in range(rng.randint(1, most)):
            kind = rng.choice(TYPES)
            use = (
                f"__shared__ {kind} v{number}[{rng.randint(2, 90)}]; use(v{number}, ({kind} *)out);"
            )
            text += rng.choice(["  %s\n", "  { %s }\n", "  if (Wide) { %s }\n"]) % use
        return text

    source = PRELUDE
    for number in range(20):
        call = ""
        if rng.random() < 0.5:
            source += f"template <bool Wide> __device__ void helper{number}(void *out) {{\n"
            source += variables(2) + "}\n"
            call = f"  helper{number}<Wide>(out);\n"
        source += f"template <bool Wide> __global__ void kernel{number}(void *out) {{\n"
        source += variables(4) + call + "}\n"
        for wide in ("false", "true"):
            source += f"template __global__ void kernel{number}<{wide}>(void *);\n"
    folder.mkdir(exist_ok=True)
    (folder / "kernels.cu").write_text(source)
    command = ["nvcc", "-arch=sm_90", "-w", "-cubin", "kernels.cu"]
    entry = {"directory": str(folder), "file": "kernels.cu", "arguments": command}
    (folder / "compile_commands.json").write_text(json.dumps([entry]))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
