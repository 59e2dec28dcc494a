// RUN: %check cuda-unchecked-error
// A program with no checker gets one, once.
#include <cuda.h>
// FIXED: #define CUDA_CHECK(call)
// FIXED-NOT: #define CUDA_CHECK
int main() {
  cudaSetDevice(0); // WARN: dropped
  cudaSetDevice(1); // WARN: dropped
  cuInit(0);        // WARN: dropped
  // FIXED: CUDA_CHECK(cudaSetDevice(0));
  // FIXED: CUDA_CHECK(cudaSetDevice(1));
  // FIXED: CU_CHECK(cuInit(0));
}
