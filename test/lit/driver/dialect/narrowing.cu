// RUN: %parses %s -- -arch=sm_75
// RUN: %parses --no-cache %s -- -arch=sm_75

__global__ void k() {}
void f(int n) { dim3 g{n, 1, 1}; k<<<g, 1>>>(); }
