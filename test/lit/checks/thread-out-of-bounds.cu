// RUN: %check cuda-thread-out-of-bounds
#include "common.cuh"
#include <cassert>
#include <cstdio>
#include <iostream>
#include <cooperative_groups.h>
#include <cuda_fp16.h>

__device__ int id() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void unguarded(float *p, int n) {
  int i = id();
  p[i] = 0; // WARN: threads 1,000 to 1,023 write past
  // FIXED: if (i < n) p[i] = 0;
}
__global__ void symbolic(float *p) { p[cooperative_groups::this_grid().thread_rank()] += 1; } // WARN: which holds 1,000 when 'n' is 1,000
__global__ void offByOne(float *p, int n) {
  if (id() > n) return; // NOTE: this guard is off by one
  // FIXED: if (id() >= n) return;
  p[id()] = 0; // WARN: thread 1,000 writes past
}
__global__ void noExtent(float *p, int n) {
  int i = id();
  if (i <= n) p[i] = 0; // WARN: one item past those that the grid was sized for
  // FIXED: if (i < n) p[i] = 0;
}
__global__ void stencil(const float *in, float *out, int n) {
  int i = id();
  if (i < n) out[i] = in[i - 1]; // WARN: thread 0 reads before the start
}
__global__ void lastIteration(float *p, int n) {
  for (int k = 0; k <= n; ++k) p[k] = 0; // WARN: write past
  // FIXED: for (int k = 0; k < n; ++k)
}
__global__ void tile(float *p) {
  __shared__ float cells[8][8];
  cells[threadIdx.y][threadIdx.x] = 0; // WARN: write past 'cells', which holds 64
}

__global__ void exact(float *p) { p[id()] = 0; }
__global__ void strided(float *p, int n) { for (int i = id(); i < n; i += gridDim.x * blockDim.x) p[i] = 0; }
__global__ void clamped(float *p, int n) { p[min(id(), n - 1)] = id() ? p[max(id(), n) - id()] * 0 : 0; }
__global__ void byData(float *p, const int *count) { if (id() < *count) p[id()] = 0; }
__global__ void inclusive(float *p, int n) { if (id() <= n) p[id()] = 0; }

void launch(int n, int m, float *unknown) {
  float *fixed = onDevice<float>(1000), *sized = onDevice<float>(n);
  unguarded<<<4, 256>>>(fixed, 1000); // NOTE: launched here with 1,024 threads
  symbolic<<<(n + 255) / 256, 256>>>(sized);
  offByOne<<<4, 256>>>(fixed, 1000);
  noExtent<<<(n + 255) / 256, 256>>>(unknown, n);
  stencil<<<4, 256>>>(fixed, unknown, 1000);
  lastIteration<<<1, 2>>>(fixed, 1000);
  tile<<<1, dim3(8, 9)>>>(fixed);

  exact<<<4, 250>>>(fixed);
  exact<<<n / 256, 256>>>(sized);
  exact<<<(m + 255) / 256, 256>>>(sized);
  strided<<<3, 256>>>(sized, n);
  clamped<<<4, 256>>>(fixed, 1000);
  byData<<<4, 256>>>(fixed, onDevice<int>(1));
  inclusive<<<(n + 256) / 256, 256>>>(unknown, n);
  assert(n % 256 == 0);
  exact<<<(n + 255) / 256, 256>>>(sized);
}

__global__ void narrow(half *p) {
  p[id()] = 1.0f; // WARN: threads 100 to 127 write past
}
void vectorTypes() {
  const int2 shape = make_int2(-100, 1);
  half *p;
  cudaMalloc(&p, abs(shape.x) * sizeof(half));
  narrow<<<2, 64>>>(p);
}

// Sizes that a user types in, or that a file holds, can be anything.
__global__ void scanned(int *p) { p[id()] = 1; }  // WARN: write past
__global__ void streamed(int *p) { p[id()] = 2; } // WARN: write past
__global__ void computed(int *p) { p[id()] = 3; }
void pickSize(int *n);
void typedIn() {
  int a, b, c, *p;
  scanf("%d", &a);
  std::cin >> b;
  pickSize(&c);
  cudaMalloc(&p, a * sizeof(int));
  scanned<<<(a + 63) / 64, 64>>>(p);
  cudaMalloc(&p, b * sizeof(int));
  streamed<<<(b + 63) / 64, 64>>>(p);
  cudaMalloc(&p, c * sizeof(int));
  computed<<<(c + 63) / 64, 64>>>(p);
}

// Rounding up by a test is rounding up too.
static int blocksFor(int n, int size) { return n % size != 0 ? n / size + 1 : n / size; }
__global__ void tested(int *p) { p[id()] = 4; } // WARN: threads 1,000 to 1,023 write past
void byRemainder(int n) {
  int *p;
  cudaMalloc(&p, n * sizeof(int));
  tested<<<blocksFor(n, 64), 64>>>(p);
}

__global__ void fromOne(int *p, int n) {
  const int item = id() + 1;
  if (item <= n) p[item] = 5;
}
void oneBased(int *p, int n) { fromOne<<<(n + 63) / 64, 64>>>(p, n); }
