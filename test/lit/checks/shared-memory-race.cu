// RUN: %check cuda-shared-memory-race
#include <cooperative_groups.h>
#include <cuda_fp16.h>

__global__ void reverse(float *p) {
  __shared__ float slots[256];
  slots[threadIdx.x] = p[threadIdx.x]; // NOTE: thread 255 writes 'slots' here
  p[threadIdx.x] = slots[255 - threadIdx.x]; // WARN: thread 0 reads the slot of 'slots' that thread 255 writes
  // FIXED: __syncthreads();
  // FIXED-NEXT: p[threadIdx.x] = slots[255 - threadIdx.x];
}
__global__ void reduce(float *p) {
  extern __shared__ float sums[];
  sums[threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  for (int s = blockDim.x / 2; s > 0; s /= 2) {
    if (threadIdx.x < s) sums[threadIdx.x] += sums[threadIdx.x + s]; // WARN: with no barrier between
  }
}
__global__ void aroundLoop(float *p, int tiles) {
  __shared__ float tile[256];
  for (int t = 0; t < tiles; ++t) {
    tile[threadIdx.x] = p[t]; // WARN: writes the slot of 'tile' that thread
    // FIXED: for (int t = 0; t < tiles; ++t) {
    // FIXED-NEXT: __syncthreads();
    __syncthreads();
    p[threadIdx.x] += tile[(threadIdx.x + 64) % 256];
  }
}
__global__ void noLaunchInSight(int *out) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  atomicAdd(&count, 1); // WARN: that thread 0 writes
}
__global__ void inOneWarp(int *out) {
  __shared__ int slots[32];
  slots[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = slots[threadIdx.x ^ 1]; // WARN: thread 0 reads the slot of 'slots' that thread 1 writes
}

__device__ void elsewhere();
__global__ void quiet(float *p, int tiles) {
  __shared__ float own[256], both[2][256], same;
  __shared__ int bins[8];
  own[threadIdx.x] = p[threadIdx.x];
  own[threadIdx.x] += 1;
  same = p[0];
  p[1] = same;
  atomicAdd(&bins[threadIdx.x % 8], 1);
  __syncwarp();
  p[2] = own[threadIdx.x ^ 1];
  for (int t = 0; t < tiles; ++t) {
    both[t & 1][threadIdx.x] = p[t];
    __syncthreads();
    p[t] = both[t & 1][255 - threadIdx.x];
  }
  volatile float *warp = own;
  if (threadIdx.x < 32) {
    warp[threadIdx.x] += warp[threadIdx.x + 16];
    warp[threadIdx.x] += warp[threadIdx.x + 8];
  }
  asm volatile("bar.sync 1;");
  p[3] = own[0];
}

void launch(float *p, int *q, int tiles) {
  reverse<<<1, 256>>>(p);
  reduce<<<1, 256, 1024>>>(p);
  aroundLoop<<<1, 256>>>(p, tiles);
  inOneWarp<<<1, 32>>>(q);
  quiet<<<1, 256>>>(p, tiles);
}

__global__ void polls() {
  __shared__ int done;
  while (done < 100) atomicAdd(&done, 1);
}

__global__ void smallest(const float *p) {
  __shared__ float best[64];
  __shared__ int winner;
  best[threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  for (int s = 32; s > 0; s /= 2)
    if (threadIdx.x < s && best[threadIdx.x + s] < best[threadIdx.x]) // WARN: with no barrier between
      best[threadIdx.x] = best[threadIdx.x + s];
  __syncthreads();
  if (p[threadIdx.x] == best[0]) winner = threadIdx.x;
}

// Dropping the barrier for a single warp is a choice, not a slip.
template <int Warps> __global__ void exchange(int *p) {
  __shared__ int slots[32 * Warps];
  slots[threadIdx.x] = p[threadIdx.x];
  if (Warps > 1) __syncthreads();
  p[threadIdx.x] = slots[threadIdx.x ^ 1];
}
void oneWarp(int *p) { exchange<1><<<1, 32>>>(p); }

__global__ void overlappingHalo(const int *in) {
  __shared__ int tile[130];
  tile[threadIdx.x + 1] = in[threadIdx.x + 1];
  if (threadIdx.x < 66) tile[threadIdx.x] = in[threadIdx.x];
}
void halo(int *p) { overlappingHalo<<<1, 128>>>(p); }

__device__ int mirrored(cooperative_groups::thread_group group, int *slots, int value) {
  slots[group.thread_rank()] = value;
  group.sync();
  const int first = slots[group.size() - 1 - group.thread_rank()];
  slots[group.thread_rank()] = first; // WARN: with no barrier between
  return first;
}
__global__ void anyGroup(int *p) {
  __shared__ int slots[64];
  p[threadIdx.x] = mirrored(cooperative_groups::this_thread_block(), slots, p[threadIdx.x]);
}

__global__ void packed(const half2 *in, half2 *out) {
  __shared__ half2 pairs[64];
  pairs[threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x] = pairs[63 - threadIdx.x] * in[0]; // WARN: thread 0 reads the slot of 'pairs' that thread 63 writes
  __syncthreads();
  pairs[threadIdx.x] += in[1];
}

__global__ void warpTotals(float *p) {
  __shared__ float totals[4];
  auto warp = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
  if (warp.thread_rank() == 0) totals[warp.meta_group_rank()] = p[threadIdx.x];
  if (threadIdx.x < warp.meta_group_size())
    p[threadIdx.x] = totals[threadIdx.x]; // WARN: that thread 32 writes
}
void fourWarps(float *p) { warpTotals<<<1, 128>>>(p); }

// The grid may well have a block for each row, so that the loop runs once.
__global__ void eachRow(float *p, int rows) {
  __shared__ float row[64];
  for (int r = blockIdx.x; r < rows; r += gridDim.x) {
    row[threadIdx.x] = p[64 * r + threadIdx.x];
    __syncthreads();
    p[64 * r + threadIdx.x] = row[63 - threadIdx.x];
  }
}
void allRows(float *p, float scale, int rows) { eachRow<<<dim3(scale * scale), 64>>>(p, rows); }

// Making a tile does not synchronise it.
__global__ void neighbour(float *p) {
  __shared__ float slots[65];
  slots[threadIdx.x] = p[threadIdx.x];
  cooperative_groups::thread_block_tile<32> warp =
      cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
  if (warp.thread_rank() < 16)
    p[threadIdx.x] = slots[threadIdx.x + 16]; // WARN: that thread 16 writes
}

// Every row of the block stores the same values.
__global__ void sameRow(const float *in, float *out) {
  __shared__ float row[32];
  row[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[32 * threadIdx.y + threadIdx.x] = row[31 - threadIdx.x];
}
void rows(float *p) { sameRow<<<1, dim3(32, 4)>>>(p, p); }

// One thread finds the step in a running sum; any number find a positive item.
__global__ void findStep(const int *in, int wanted) {
  __shared__ int sums[129], found, positive;
  sums[threadIdx.x + 1] = in[threadIdx.x];
  __syncthreads();
  if (sums[threadIdx.x] < wanted && sums[threadIdx.x + 1] >= wanted) found |= threadIdx.x;
  if (in[threadIdx.x] > 0) positive += 1; // WARN: of 'positive'
}
void steps(int *p) { findStep<<<1, 128>>>(p, 7); }

// One barrier is missing, so there is one finding.
__global__ void twoReads(int *p) {
  __shared__ int low, high;
  if (threadIdx.x == 40) low = p[0], high = p[1];
  const int a = low; // WARN: of 'low'
  const int b = high;
  p[threadIdx.x] = b - a;
}
