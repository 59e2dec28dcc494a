// RUN: %check cuda-unchecked-error
// None of these may be wrapped around a call, so no fix changes the file.
#include <cstdio>
#include <cstdlib>

#define EXPECT_FAILURE(c) do { if ((c) == cudaSuccess) abort(); } while (0)
#define NEXT_ON_ERROR(c) if ((c) != cudaSuccess) continue
#define LEAVE_ON_ERROR(c) do { if ((c) != cudaSuccess) goto out; } while (0)
#define TWICE(c) do { if ((c) != cudaSuccess) puts(cudaGetErrorString(c)); } while (0)
#define AND_WAIT(c) do { cudaError_t e = (c); if (!e) e = cudaDeviceSynchronize(); if (e) abort(); } while (0)
#define AND_LOG(c) do { cudaError_t e = (c); puts(#c); if (e) abort(); } while (0)
#define OWN_VARIABLE(c) do { cudaError_t total = (c); if (total) abort(); } while (0)
#ifdef NDEBUG
#define IN_DEBUG(c)
#else
#define IN_DEBUG(c) do { if ((c) != cudaSuccess) abort(); } while (0)
#endif
#define THROUGH_DEBUG(c) IN_DEBUG(c)
#ifndef LEAN
#define SOMETIMES(c) do { if ((c) != cudaSuccess) abort(); } while (0)
#endif

static void waits(cudaError_t status) {
  if (status) abort();
  if (cudaDeviceSynchronize()) abort();
}
static void perBuild(cudaError_t status) {
#ifndef NDEBUG
  if (status) abort();
#endif
}

void style() {
  for (int i = 0; i < 2; ++i) { NEXT_ON_ERROR(cudaSetDevice(i)); }
  EXPECT_FAILURE(cudaSetDevice(-1));
  LEAVE_ON_ERROR(cudaSetDevice(0));
  TWICE(cudaSetDevice(0));
  AND_WAIT(cudaSetDevice(0));
  AND_LOG(cudaSetDevice(0));
  OWN_VARIABLE(cudaSetDevice(0));
  IN_DEBUG(cudaSetDevice(0));
  THROUGH_DEBUG(cudaSetDevice(0));
#ifndef LEAN
  SOMETIMES(cudaSetDevice(0));
#endif
  waits(cudaSetDevice(0));
  perBuild(cudaSetDevice(0));
out:;
}

int main() {
  float total = 0, *sum = nullptr;
  cudaMemcpy(&total, sum, 4, cudaMemcpyDefault); // WARN: dropped
  printf("%g\n", total);
  {
    typedef double total;
#define BYTES sizeof(total)
    cudaMemset(sum, 0, BYTES); // WARN: dropped
  }
}
