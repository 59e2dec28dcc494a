// RUN: %check cuda-removed-api --broken --no-plugin
#include <cutil_inline.h> // WARN: came with the old CUDA SDK

texture<float, 2> image; // WARN: texture references were removed in CUDA 12

__global__ void reduce(int *p) {
  *p = __shfl_down(*p, 1); // WARN: '__shfl_down' has no lane mask
  // FIXED: *p = __shfl_down_sync(0xffffffff, *p, 1);
  *p = __ballot(*p); // WARN: use '__ballot_sync'
}

struct Clock { int clockRate; };
int host(Clock mine, float *p) {
  cudaBindTexture(0, image, p); // WARN: 'cudaBindTexture' was removed in CUDA 12
  cudaThreadSynchronize();      // WARN: use 'cudaDeviceSynchronize'
  // FIXED: cudaDeviceSynchronize();
#if CUDART_VERSION < 4000
  cudaThreadExit();
#endif
  cudaDeviceProp properties;
  return mine.clockRate + properties.clockRate; // WARN: 'cudaDeviceProp::clockRate' was removed
}
