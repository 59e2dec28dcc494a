// RUN: %parses %s -- -arch=sm_80
// RUN: %parses --no-cache %s -- -arch=sm_80

#include <cuda/barrier>
__global__ void k() {
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  if (threadIdx.x == 0) init(&bar, blockDim.x);
}
