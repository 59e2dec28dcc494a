// RUN: %check cuda-shared-memory-overuse --flag=-gencode=arch=compute_80,code=sm_80
#include "common.cuh"

__device__ float helper() {
  __shared__ float halo[5000]; // NOTE: 'halo' takes 20,000 bytes
  halo[threadIdx.x] = 1;
  return halo[1];
}
__global__ void both(float *out) {
  __shared__ float tile[100][100]; // WARN: 'both' needs 60,000 bytes of static shared memory; the limit for sm_80 is 48 KiB
  // FIXED: auto &tile = *reinterpret_cast<float (*)[100][100]>(both_shared + 0);
  tile[0][threadIdx.x] = helper();
  out[0] = tile[1][1];
}
template <bool Big> __global__ void branch(float *out) {
  if (Big) { __shared__ float all[50000]; out[0] = all[threadIdx.x]; }
}

__global__ void none() { extern __shared__ float pool[]; }
__global__ void carveOut() {}
__global__ void tooFew() {}
__global__ void opted() {}
__global__ void viaMethod() {}
template <typename K> void allow(K kernel, int bytes) {
  MUST(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
}
struct Plan {
  void prepare() { MUST(cudaFuncSetAttribute(viaMethod, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536)); }
  void run() { viaMethod<<<1, 1, 65536>>>(); }
};

int main() {
  both<<<1, 32>>>(nullptr);
  // FIXED: cudaFuncSetAttribute(both, cudaFuncAttributeMaxDynamicSharedMemorySize, 40000)
  // FIXED-NEXT: both<<<1, 32, 40000>>>(nullptr);
  branch<false><<<1, 1>>>(nullptr);
  none<<<1, 1, 49152>>>();
  none<<<1, 1, 49153>>>(); // WARN: launched with 49,153 bytes of shared memory; above 48 KiB
  // FIXED: cudaFuncSetAttribute(none, cudaFuncAttributeMaxDynamicSharedMemorySize, 49153)
  MUST(cudaFuncSetAttribute(carveOut, cudaFuncAttributePreferredSharedMemoryCarveout, 100));
  carveOut<<<1, 1, 64 << 10>>>(); // WARN: without an opt-in
  allow(tooFew, 50000);
  tooFew<<<1, 1, 60000>>>(); // WARN: it opted in to only 50,000 bytes
  allow(opted, 200 << 10);
  opted<<<1, 1, 100 << 10>>>();
  opted<<<1, 1, 200 << 10>>>(); // WARN: no target of this build gives a block more than 163 KiB
}
