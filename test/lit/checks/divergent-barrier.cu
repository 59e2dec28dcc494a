// RUN: %check cuda-divergent-barrier
#include <cooperative_groups.h>

__device__ void wait() { cooperative_groups::this_thread_block().sync(); } // WARN: thread 0 waits at this barrier, but thread 16 does not
__global__ void inHelper() { if (threadIdx.x < 16) wait(); } // NOTE: in this call to 'wait'
__global__ void inGuard(float *p, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) __syncthreads(); // WARN: thread 896 waits at this barrier, but thread 1,000 does not
}
__global__ void byData(const float *p) {
  if (p[threadIdx.x] > 0) __syncthreads(); // WARN: depends on its own data
}
__global__ void inLoop() {
  for (int i = threadIdx.x; i < 200; i += blockDim.x) __syncthreads(); // WARN: thread 72 does not reach it
}
__global__ void returnsEarly(float *p, int n) {
  __shared__ float slots[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  slots[threadIdx.x] = p[i];
  __syncthreads(); // WARN: has returned before this barrier
  p[i] = slots[127 - threadIdx.x]; // NOTE: read here
}

__global__ void quiet(float *p, const int *first, int n, bool flag) {
  __shared__ float slots[128];
  if (blockIdx.x == 0 || flag) __syncthreads();
  for (int t = first[blockIdx.x] + threadIdx.x; t < n + threadIdx.x; t += 128) __syncthreads();
  if (p[blockIdx.x] > 0) __syncthreads();
  if (blockIdx.x * blockDim.x + threadIdx.x >= n) return;
  slots[threadIdx.x] = 1;
  __syncthreads();
  p[0] = slots[threadIdx.x];
}
__global__ void specialised() {
  if (threadIdx.x < 32) __syncthreads(); else __syncthreads();
}
__global__ void dividesExactly(int n) {
  if (blockIdx.x * blockDim.x + threadIdx.x < n) __syncthreads();
}

void launch(float *p, int *first, bool flag) {
  inHelper<<<1, 128>>>();
  inGuard<<<8, 128>>>(p, 1000);
  byData<<<1, 128>>>(p);
  inLoop<<<1, 128>>>();
  returnsEarly<<<8, 128>>>(p, 1000);
  quiet<<<8, 128>>>(p, first, 1000, flag);
  specialised<<<1, 128>>>();
  dividesExactly<<<8, 128>>>(1024);
}
