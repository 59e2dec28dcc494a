// RUN: %check cuda-unchecked-error
// A checker is used only where it compiles.
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <iostream>

void early(float *p) {
  cudaMemset(p, 0, 4); // WARN: dropped
  // FIXED: {{^}}  cudaMemset(p, 0, 4);
}

#define TRY(call) do { if (cudaError_t e = (call)) return e; } while (0)
static void guard(cudaError_t status, const char *what, int line) {
  if (status) printf("%s %d %d", what, line, status), exit(1);
}

cudaError_t returns(float *p) {
  TRY(cudaMemset(p, 1, 4));
  TRY(cudaMemset(p, 2, 4));
  cudaMemset(p, 3, 4); // WARN: dropped
  // FIXED: TRY(cudaMemset(p, 3, 4));
  return cudaSuccess;
}

void returnsNothing(float *p) {
  guard(cudaMemset(p, 4, 4), "fill", __LINE__);
  cudaSetDevice(0); // WARN: dropped
  // FIXED: guard(cudaSetDevice(0), "cudaSetDevice", __LINE__);
}

// The function behind a macro must be in scope too.
namespace util {
void stopOn(CUresult status);
#define must(call) stopOn(call)
void inside(CUdeviceptr p) {
  must(cuMemsetD8(p, 0, 4));
  must(cuMemsetD8(p, 1, 4));
  cuMemsetD8(p, 2, 4); // WARN: dropped
  // FIXED: {{^}}  must(cuMemsetD8(p, 2, 4));
}
} // namespace util

void outside(CUdeviceptr p) {
  util::must(cuMemsetD8(p, 3, 4));
  cuMemsetD8(p, 4, 4); // WARN: dropped
  // FIXED: {{^}}  util::must(cuMemsetD8(p, 4, 4));
}

// A using-directive serves every function below it.
namespace app {
using namespace std;
#define SAY(call) do { if (int e = (call)) { cerr << e << endl; exit(1); } } while (0)
void says(float *p) {
  SAY(cudaMemset(p, 5, 4));
  SAY(cudaMemset(p, 6, 4));
  SAY(cudaMemset(p, 7, 4));
}
void silent(float *p) {
  cudaMemset(p, 8, 4); // WARN: dropped
  // FIXED: SAY(cudaMemset(p, 8, 4));
}
} // namespace app
void beyond(float *p) {
  cudaMemset(p, 9, 4); // WARN: dropped
  // FIXED: guard(cudaMemset(p, 9, 4), "cudaMemset", __LINE__);
}
