"""Writes a CUDA project of a chosen size for the benchmark."""

import json
from pathlib import Path

KERNELS_PER_FILE = 4
FILES_PER_PROJECT = 12

HEADER = """#pragma once
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#define CHECK(call) \\
  do { \\
    if (cudaError_t status = (call)) { \\
      std::fprintf(stderr, "%s\\n", cudaGetErrorString(status)); \\
      std::exit(1); \\
    } \\
  } while (0)
"""

# Each step leaves one call unchecked, so that there are findings to compare.
PLAIN_STEP = """
__global__ void reduce@(const float *in, float *out, int n) {
  __shared__ float partial[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  partial[threadIdx.x] = i < n ? in[i] * @ : 0;
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (threadIdx.x < half)
      partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    atomicAdd(out, partial[0]);
}

float step@(const std::vector<float> &values) {
  int n = values.size();
  float *in, *out, sum = 0;
  CHECK(cudaMalloc(&in, n * sizeof(float)));
  CHECK(cudaMalloc(&out, sizeof(float)));
  cudaMemcpy(in, values.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  CHECK(cudaMemset(out, 0, sizeof(float)));
  reduce@<<<(n + 255) / 256, 256>>>(in, out, n);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(&sum, out, sizeof(float), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(in));
  CHECK(cudaFree(out));
  return sum;
}
"""

THRUST_INCLUDES = """#include <thrust/device_vector.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
"""

THRUST_STEP = """
struct Scale@ {
  __device__ float operator()(float x) const { return x * @; }
};

float sorted@(const std::vector<float> &values) {
  thrust::device_vector<float> data(values.begin(), values.end());
  thrust::transform(data.begin(), data.end(), data.begin(), Scale@());
  thrust::sort(data.begin(), data.end());
  return data[0];
}
"""


def source(kernels: int, thrust: bool) -> str:
    step = PLAIN_STEP + THRUST_STEP * thrust
    steps = (step.replace("@", str(number + 1)) for number in range(kernels))
    return '#include "common.cuh"\n' + THRUST_INCLUDES * thrust + "".join(steps)


def write_project(folder: Path, scale: int) -> list[Path]:
    """Returns a plain and a Thrust file, which have `scale` times the usual kernels."""
    (folder / "common.cuh").write_text(HEADER)
    files = []
    for number in range(FILES_PER_PROJECT * scale):
        thrust = number % 4 == 1
        kernels = KERNELS_PER_FILE * (scale if number < 2 else 1)
        path = folder / f"{'thrust' if thrust else 'plain'}{number}-{kernels}-kernels.cu"
        path.write_text(source(kernels, thrust))
        files.append(path)
    entries = [
        {"directory": str(folder), "file": str(f), "command": f"nvcc -arch=sm_90 -c {f.name}"}
        for f in files
    ]
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    return files[:2]
