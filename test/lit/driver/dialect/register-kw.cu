// RUN: %parses %s -- -arch=sm_75
// RUN: %parses --no-cache %s -- -arch=sm_75

__global__ void k(int *p) { register int i = threadIdx.x; p[i] = i; }
