// RUN: %check cuda-unchecked-error
// A checker is used only where it compiles.
#include <cstdio>
#include <cstdlib>

void early(float *p) {
  cudaMemset(p, 0, 4); // WARN: dropped
  // SAFE: {{^}}  cudaMemset(p, 0, 4);
  // FIXED: CUDA_CHECK(cudaMemset(p, 0, 4));
}

#define TRY(call) do { if (cudaError_t e = (call)) return e; } while (0)
static void guard(cudaError_t status, const char *what, int line) {
  if (status) printf("%s %d %d", what, line, status), exit(1);
}

cudaError_t returns(float *p) {
  TRY(cudaMemset(p, 1, 4));
  TRY(cudaMemset(p, 2, 4));
  cudaMemset(p, 3, 4); // WARN: dropped
  // SAFE: TRY(cudaMemset(p, 3, 4));
  return cudaSuccess;
}

void returnsNothing(float *p) {
  guard(cudaMemset(p, 4, 4), "fill", __LINE__);
  cudaSetDevice(0); // WARN: dropped
  // SAFE: guard(cudaSetDevice(0), "cudaSetDevice", __LINE__);
}
