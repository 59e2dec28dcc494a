// RUN: %parses %s -- -arch=sm_75

#include <sm_20_atomic_functions.h>
#include <sm_20_intrinsics.h>
#include <sm_32_atomic_functions.h>
#include <sm_35_atomic_functions.h>
#include <sm_60_atomic_functions.h>
#include <sm_61_intrinsics.h>

__global__ void k(int *p, double *d, long long *w) {
  atomicAdd(p, __dp4a(p[1], p[2], p[3]));
  atomicAdd(d, 1.0);
  atomicMin(w, 1LL);
}
