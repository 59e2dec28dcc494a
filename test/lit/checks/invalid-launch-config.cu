// RUN: %check cuda-invalid-launch-config
#include "common.cuh"
#include <cmath>

__global__ void k() {}
__global__ void __launch_bounds__(128) bounded() {}
static void launch(int threads) { k<<<1, threads>>>(); } // WARN: the block's x size is 2,048

void faults(int n) {
  k<<<1, dim3(32, 33)>>>();    // WARN: the block has 1,056 threads
  k<<<1, dim3(1, 1, 65)>>>();  // WARN: the block's z size is 65, and the limit is 64
  k<<<dim3(1, 65536), 1>>>();  // WARN: the grid's y size is 65,536
  k<<<ceil(100 / 256), 256>>>(); // WARN: the grid's x size is 0
  bounded<<<1, 256>>>();       // WARN: '__launch_bounds__' allow 128
  k<<<256, 4000>>>();          // WARN: the grid and the block look swapped
  // FIXED: k<<<4000, 256>>>();
  k<<<256, (n + 255) / 256>>>(); // WARN: are swapped: the block grows with the data
  // FIXED: k<<<(n + 255) / 256, 256>>>();
  dim3 block = (16, 16); // WARN: this is the comma operator
  // FIXED: dim3 block = dim3(16, 16);
  launch(512);
  launch(2048); // NOTE: in this call to 'launch'
  cudaLaunchConfig_t config = {};
  config.gridDim = 1;
  config.blockDim = dim3(64, 64);
  MUST(cudaLaunchKernelEx(&config, k)); // WARN: the block has 4,096 threads
}

void quiet(int n) {
  k<<<ceil(100 / 256.0), 256>>>();
  k<<<(n + 255) / 256, 256>>>();
  int threads = 2048, blocks = 0;
  while (threads > 1024) threads /= 2;
  if (blocks > 0) k<<<blocks, 1>>>();
  MUST(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, k));
  k<<<blocks, threads>>>();
}

void fromProperties() {
  cudaDeviceProp gpu;
  MUST(cudaGetDeviceProperties(&gpu, 0));
  k<<<gpu.multiProcessorCount, gpu.maxThreadsPerBlock>>>();
  k<<<1, dim3(gpu.maxThreadsDim[0], gpu.maxThreadsDim[1])>>>(); // WARN: the block has 1,048,576 threads
}

static int setByOption = 0;
int *options[] = {&setByOption};
void fromOption() { k<<<setByOption, 1>>>(); }
