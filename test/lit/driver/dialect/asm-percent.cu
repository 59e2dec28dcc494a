// RUN: %parses %s -- -arch=sm_75
// RUN: %parses --no-cache %s -- -arch=sm_75

__device__ unsigned lane() { unsigned r; asm volatile("mov.u32 %0, %laneid;" : "=r"(r)); return r; }
__global__ void k(unsigned *p) { *p = lane(); }
