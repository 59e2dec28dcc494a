// RUN: %check cuda-shared-memory-race
// Races under options and data, and through the toolkit's own accesses.
#include <cooperative_groups.h>
#include <cuda_pipeline.h>
#include <mma.h>

__global__ void underOption(const int *order, int *out) {
  __shared__ int slot[128];
  if (order) slot[threadIdx.x] = order[threadIdx.x];
  if (order) out[threadIdx.x] = slot[127 - threadIdx.x]; // WARN: when 'order' is set
  // FIXED: __syncthreads();
  // FIXED-NEXT: if (order) out[threadIdx.x]
}
__global__ void eitherWay(int *out, int mode) {
  __shared__ int slot[128];
  if (mode > 0) slot[threadIdx.x] = 1;
  if (mode <= 0) out[threadIdx.x] = slot[127 - threadIdx.x];
}
__global__ void skipsBarrier(const float *in, float *out) {
  __shared__ float slot[128];
  for (int t = 0; t < 4; ++t) {
    slot[threadIdx.x] = in[t * 128 + threadIdx.x]; // WARN: that thread
    __syncthreads();
    if (slot[0] < 0) continue;
    out[threadIdx.x] += slot[127 - threadIdx.x];
    __syncthreads();
  }
}
__global__ void fenced(int *p) {
  __shared__ int slot[128];
  slot[threadIdx.x] = p[threadIdx.x];
  __threadfence_block();
  p[threadIdx.x] = slot[127 - threadIdx.x]; // WARN: thread 0 reads
}
__global__ void locked(int *lock) {
  __shared__ int total;
  if (threadIdx.x % 32) return;
  while (atomicCAS(lock, 0, 1)) {}
  if (threadIdx.x == 0) total = 1;
  while (atomicCAS(lock, 1, 2) != 1) {}
  *lock = total;
}
__global__ void histogram(const unsigned char *in) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  atomicAdd(&bins[in[threadIdx.x]], 1); // WARN: that thread 0 writes
}
__global__ void permutes(const int *order, int *out) {
  __shared__ int slot[128];
  slot[order[threadIdx.x]] = threadIdx.x;
  out[threadIdx.x] = slot[order[threadIdx.x]];
}
__global__ void waitsLate(int *p) {
  __shared__ int slot[128];
  __pipeline_memcpy_async(&slot[threadIdx.x], p + threadIdx.x, 4);
  __pipeline_commit();
  __syncthreads();
  __pipeline_wait_prior(0);
  p[threadIdx.x] = slot[127 - threadIdx.x]; // WARN: thread 0 reads
}
__global__ void waitsFirst(int *p) {
  __shared__ int slot[128];
  __pipeline_memcpy_async(&slot[threadIdx.x], p + threadIdx.x, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  p[threadIdx.x] = slot[127 - threadIdx.x];
}
__global__ void tiles(const half *in) {
  using namespace nvcuda::wmma;
  __shared__ half tile[4][256];
  for (int i = 0; i < 8; ++i) tile[threadIdx.x / 32][threadIdx.x % 32 * 8 + i] = in[i];
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  load_matrix_sync(a, tile[threadIdx.x / 32], 16);
  load_matrix_sync(a, tile[3 - threadIdx.x / 32], 16); // WARN: of 'tile'
}
template <int Side> __global__ void registerTile(const float *in, float *out, int n) {
  __shared__ float row[64 * Side];
  float sums[Side][Side][Side] = {};
  for (int base = 0; base < n; base += 64) {
    for (int i = 0; i < Side; ++i) row[i * 64 + threadIdx.x] = in[base + threadIdx.x]; // WARN: that thread
    __syncthreads();
    for (int dot = 0; dot < 64; ++dot)
      for (int i = 0; i < Side; ++i)
        for (int j = 0; j < Side; ++j)
          for (int k = 0; k < Side; ++k) sums[i][j][k] += row[i * 64 + dot] * row[j * 64 + k];
  }
  out[threadIdx.x] = sums[0][0][0];
}

void launch(int *p, float *f, const unsigned char *bytes, const half *halves, int n) {
  underOption<<<1, 128>>>(p, p);
  eitherWay<<<1, 128>>>(p, n);
  skipsBarrier<<<1, 128>>>(f, f);
  fenced<<<1, 128>>>(p);
  locked<<<1, 128>>>(p);
  histogram<<<1, 256>>>(bytes);
  permutes<<<1, 128>>>(p, p);
  waitsLate<<<1, 128>>>(p);
  waitsFirst<<<1, 128>>>(p);
  tiles<<<1, 128>>>(halves);
  registerTile<16><<<1, 64>>>(f, f, n);
}
