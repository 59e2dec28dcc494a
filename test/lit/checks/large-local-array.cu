// RUN: %check cuda-large-local-array
#include "common.cuh"
#include <cuda/std/array>

#define ROWS 64
__global__ void sort(float *out, int n);
// FIXED: __global__ void sort(float *out, int n, float *work_buffer);

__global__ void sort(float *out, int n) {
  float work[ROWS][64] = {}; // WARN: 'work' takes 16 KiB per thread; launching 'sort' reserves 3.9 GiB
  // FIXED: float *const work = work_buffer +
  for (int i = 0; i < n; ++i) work[i][i + 1] = out[i];
  // FIXED: work[(size_t(i) * 64 + (i + 1)) * work_stride] = out[i];
  out[0] = work[n][(int)work[0][1]];
}

template <int N> __global__ void generic(int *out) {
  int seen[N]; // WARN: 'seen' takes 8 KiB
  // FIXED: static_assert(sizeof(int) * N <= 8192
  seen[out[0]] = 1;
  out[1] = seen[out[2]];
}

__global__ void tooLarge(int *out) {
  int all[200000]; // WARN: 'tooLarge' cannot launch above 512 KiB // NOTE: would take 762.9 GiB
  all[out[0]] = 1;
  out[1] = all[out[2]];
}

__device__ void fill(int *to);
__global__ void escapes(int *out) {
  int kept[512]; // WARN: takes 2 KiB // NOTE: its address is used
  int *end = &kept[511];
  out[0] = *end;
}

__global__ void table(int *out) {
  const int primes[300] = {2, 3, 5, 7}; // WARN: takes 1,200 bytes
  // FIXED: static const int primes[300]
  out[0] = primes[out[0]];
}

struct Record { char bytes[2000]; };
__device__ char pick(const Record *all, int i) {
  Record copy = all[i]; // WARN: 'copy' takes 2,000 bytes
  cuda::std::array<int, 300> counts; // WARN: 'counts' takes 1,200 bytes
  counts[i] = copy.bytes[i];
  return counts[all->bytes[0]];
}

template <int Depth> __device__ int descend(const int *keys) {
  int level[200]; // WARN: and the objects alive with it take 4,800 bytes
  level[keys[0]] = 1;
  if constexpr (Depth) level[keys[1]] = descend<Depth - 1>(keys);
  return level[keys[2]];
}
__global__ void chain(int *keys) { keys[0] = descend<5>(keys); }

template <bool Wide> __global__ void quiet(float *out) {
  float tile[16][16];
  __shared__ float common[4096];
  static float once[4096];
  if (Wide) { float never[4096]; out[0] = never[(int)out[1]]; }
  out[0] = tile[0][0] + common[0] + once[0];
}
__host__ __device__ int hostOnly(int i) { int big[4096] = {}; return big[i]; }

int main() {
  float *out = onDevice<float>(64);
  if (coin())
    sort<<<4, dim3(8, 8)>>>(out, 8); // NOTE: launched here with 256 threads
  // FIXED: const dim3 launch_block = dim3(8, 8);
  // FIXED: cudaMalloc(&work_buffer, sizeof(float) * ROWS * 64 * launch_grid.x
  // FIXED-NEXT: sort<<<launch_grid, launch_block>>>(out, 8, work_buffer);
  // FIXED-NEXT: cudaGetLastError()
  // FIXED-NEXT: cudaFree(work_buffer)
  generic<512><<<1, 1>>>(nullptr);
  generic<2048><<<1, 1>>>(nullptr);
  tooLarge<<<1000, 1024>>>(nullptr);
  quiet<false><<<1, 1>>>(out);
}
