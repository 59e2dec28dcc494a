// RUN: %parses %s -- -arch=sm_75
// RUN: %parses --no-cache %s -- -arch=sm_75

__global__ void k(int *p) { __nv_atomic_fetch_add(p, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE); }
