// RUN: %parses %s -- -arch=sm_75
// RUN: %parses --no-cache %s -- -arch=sm_75

__global__ void k() {}
void f() { k << <1, 1 >> > (); }
