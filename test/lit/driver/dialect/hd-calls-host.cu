// RUN: %parses %s -- -arch=sm_75
// RUN: %parses --no-cache %s -- -arch=sm_75

int h();
__host__ __device__ int hd() { return h(); }
int f() { return hd(); }
