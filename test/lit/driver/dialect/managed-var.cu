// RUN: %parses %s -- -arch=sm_75
// RUN: %parses --no-cache %s -- -arch=sm_75

__managed__ int x;
__global__ void k() { x = 1; }
int f() { return x; }
