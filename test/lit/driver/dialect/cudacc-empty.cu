// RUN: %parses %s -- -arch=sm_75
// RUN: %parses --no-cache %s -- -arch=sm_75

#if __CUDACC__
__global__ void k() {}
#endif
