// RUN: %check cuda-index-overflow
#include "common.cuh"

__global__ void rows(char *p, int width) {
  p[blockIdx.x * width + threadIdx.x] = 0; // WARN: computed in 32 bits and overflows for thread
  // FIXED: p[static_cast<size_t>(blockIdx.x) * width + threadIdx.x] = 0;
}
__global__ void intoAnInt(char *p) {
  int i = blockIdx.x * blockDim.x + threadIdx.x; // WARN: overflows
  // FIXED: int i = blockIdx.x * blockDim.x + threadIdx.x;
  p[i] = 0;
}
__global__ void wideCount(char *p, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x; // WARN: only then widened
  // FIXED: size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n) p[i] = 0; // NOTE: compared with 'n' here
}

__global__ void everyday(char *p, size_t n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i * 2654435761u % 64] = p[threadIdx.x + -1 + 1];
}
__global__ void smallLaunch(char *p, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i] = 0;
}

void launch(char *p, size_t n) {
  rows<<<50000, 32>>>(p, 100000);
  intoAnInt<<<3000000, 1024>>>(p);
  wideCount<<<(n + 255) / 256, 256>>>(p, n);
  everyday<<<(n + 255) / 256, 256>>>(p, n);
  smallLaunch<<<4, 256>>>(p, 1000);
  int side = 50000;
  MUST(cudaMalloc(&p, side * side * sizeof(float))); // WARN: this size is computed in 32 bits
  // FIXED: static_cast<long long>(side) * side * sizeof(float)
  MUST(cudaMalloc(&p, sizeof(float) * side * side));
}

__global__ void strided(char *p, size_t n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) p[i] = 0; // WARN: this loop's 32-bit counter overflows
}
void launchStrided(char *p) {
  strided<<<1, 256>>>(p, 1000000);
  strided<<<1, 256>>>(p, 3000000000);
}
