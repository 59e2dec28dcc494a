// RUN: %check cuda-thread-out-of-bounds
// Sizes, options and buffers that come from a caller.
#include "common.cuh"
#include <cassert>
#include <cstdlib>
#include <unistd.h>

__device__ int id() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void swapped(float *c, int m, int n) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && id() < m) c[row * n + id()] = 0; // WARN: when 'm' is
}
__global__ void straight(float *c, int m, int n) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < m && id() < n) c[row * n + id()] = 0;
}
void twoSizes(int m, int n) {
  const dim3 grid((n + 15) / 16, (m + 15) / 16);
  swapped<<<grid, dim3(16, 16)>>>(onDevice<float>(m * n), m, n);
  straight<<<grid, dim3(16, 16)>>>(onDevice<float>(m * n), m, n);
}

__global__ void byFlag(float *p, bool clear) {
  if (!clear) p[id()] += 1; // WARN: when 'clear' is not set
}
__global__ void byMode(float *p, int mode, float scale) {
  if (scale == 1 && mode == 3) p[id()] += 1; // WARN: when 'mode' is 3 and 'scale' is 1
}
__global__ void switchedOff(float *p, bool clear) { if (clear) p[id()] = 0; }
// The caller is bound to give the length that the buffer has.
__global__ void callersLength(float *p, int n) { if (id() < n) p[id()] = 0; }
void options(bool clear, int mode, float scale, int n) {
  float *p = onDevice<float>(1000);
  byFlag<<<4, 256>>>(p, clear);
  byMode<<<4, 256>>>(p, mode, scale);
  if (!clear) switchedOff<<<4, 256>>>(p, clear);
  callersLength<<<4, 256>>>(p, n);
}

__global__ void middleBlock(float *p, int n) {
  for (int i = id(); i <= n; i += gridDim.x * blockDim.x) p[i] = 0; // WARN: thread 576 writes past
  // FIXED: i < n; i +=
}
__global__ void middleRound(float *p) {
  for (int k = 0; k < 100000; ++k)
    if (k == 777) p[k * 2000] += 1; // WARN: past
}
__global__ void leavesFirst(float *p) {
  for (int k = 0; k < 100000; ++k) {
    if (k == 100) break;
    p[k * 10000] = 0;
  }
}
void rounds() {
  float *p = onDevice<float>(1000000);
  middleBlock<<<32, 256>>>(p, 1000000);
  middleRound<<<1, 1>>>(p);
  leavesFirst<<<1, 1>>>(p);
}

__global__ void lastChunk(float *p) { p[id()] += 1; } // WARN: in a later round of the host's loop
__global__ void eachChunk(float *p) { p[id()] += 1; }
void chunks() {
  float *p = onDevice<float>(100 * 64);
  for (int i = 0; i <= 100; ++i) lastChunk<<<1, 64>>>(p + i * 64);
  for (int i = 0; i < 100; ++i) eachChunk<<<1, 64>>>(p + i * 64);
  for (int i = 0; i < 200; ++i) {
    if (i == 100) break;
    eachChunk<<<1, 64>>>(p + i * 64);
  }
}

__global__ void image(float *p, int width, int height) {
  p[(blockIdx.y * blockDim.y + threadIdx.y) * width + id()] = 0; // WARN: items past those that the grid was sized for
}
__global__ void pads(float *out, const float *in, int n) { out[id()] = id() < n ? in[id()] : 0; }
__global__ void asserted(float *p, int n) { p[id()] = 0; }
static int blocksFor(int n, int size) { return n / size + (n % size != 0); }
void callersBuffer(float *p, int width, int height) {
  image<<<dim3(blocksFor(width, 16), blocksFor(height, 16)), dim3(16, 16)>>>(p, width, height);
  pads<<<blocksFor(width, 64), 64>>>(p, p, width);
  assert(width % 64 == 0);
  asserted<<<blocksFor(width, 64), 64>>>(p, width);
}

template <int Threads, int Rows> __global__ void noLaunch() {
  __shared__ int counts[Rows];
  for (int j = 0; j < 4; ++j) counts[threadIdx.x + j * Threads] = 0; // WARN: past 'counts'
}
template __global__ void noLaunch<64, 16>();
__global__ void smallBlockMeant() {
  __shared__ int counts[16];
  counts[threadIdx.x] = 0;
}

struct Shape { struct { int length; } inner; };
__global__ void inStruct(float4 *p, Shape shape) {
  if (id() <= shape.inner.length) p[id()].x += 1; // WARN: past 'buffer', which holds 400
  // FIXED: id() < shape.inner.length
}
void copied() {
  const Shape first{{100}}, second = first;
  inStruct<<<1, 128>>>((float4 *)onDevice<float>(400), second);
}

__global__ void defaultFits(float *p) { p[id()] = 0; }
__global__ void defaultDoesNot(float *p) { p[id()] += 1; } // WARN: threads 100 to 127 read past
int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 128, m = 100;
  for (int option; (option = getopt(argc, argv, "m:")) != -1;)
    if (option == 'm') m = atoi(optarg);
  defaultFits<<<(n + 127) / 128, 128>>>(onDevice<float>(n));
  defaultDoesNot<<<(m + 127) / 128, 128>>>(onDevice<float>(m));
}
