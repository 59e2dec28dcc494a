// RUN: %check cuda-unchecked-error --option=CheckReleases=true --option=Checker=MUST --flag=-DNDEBUG
#include "common.cuh"
#include <cassert>

void release(float *p) {
  cudaFree(p); // WARN: 'cudaFree' is dropped
  // FIXED: MUST(cudaFree(p));
  assert(cudaMalloc(&p, 4) == cudaSuccess); // WARN: is inside 'assert', which leaves it out of this build
}
