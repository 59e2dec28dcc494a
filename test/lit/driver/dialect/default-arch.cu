// RUN: %parses %s -- -O2
// RUN: %parses --no-cache %s -- -O2

__global__ void k(double *p) { atomicAdd(p, 1.0); }
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 750
#error "the default target of CUDA 13 is sm_75"
#endif
