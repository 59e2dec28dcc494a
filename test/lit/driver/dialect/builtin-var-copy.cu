// RUN: %parses %s -- -arch=sm_75
// RUN: %parses --no-cache %s -- -arch=sm_75

__global__ void k(unsigned *p) { auto t = threadIdx; *p = t.x; }
