// RUN: %check cuda-unchecked-error
// A good checker is not put where the code must run to its end.
#include <cstdlib>
#include <stdexcept>

static void reset() { cudaSetDevice(10); } // WARN: dropped
inline void raise(cudaError_t status, int) {
  if (status == cudaSuccess) return;
  reset();
  throw std::runtime_error(cudaGetErrorString(status));
}
#define CHECK(c) (raise(c, __LINE__))

static void restore() { cudaSetDevice(11); }      // WARN: dropped
struct Guard { ~Guard() { cudaSetDevice(12); } }; // WARN: dropped
struct Outer { ~Outer() { restore(); } };
void promises() noexcept { cudaSetDevice(13); } // WARN: dropped
static void last() { cudaSetDevice(14); }       // WARN: dropped

void parallel(int n) {
  atexit(last);
#pragma omp parallel for
  for (int d = 0; d < n; ++d) {
    cudaSetDevice(d); // WARN: dropped
  }
  _Pragma("omp parallel")
  cudaSetDevice(16); // WARN: dropped
}

void shadows(float *p) {
  CHECK(cudaSetDevice(0));
  {
    int raise = 0;
    cudaSetDevice(17); // WARN: dropped
  }
  cudaSetDevice(18 // WARN: dropped
#ifdef NEXT
                + 1
#endif
  );
}

void recovers() {
  try { CHECK(cudaSetDevice(0)); } catch (...) { cudaSetDevice(15); } // WARN: dropped
}

static void clear(float *p, cudaStream_t s) { cudaMemsetAsync(p, 1, 4, s); } // WARN: dropped
void record(cudaStream_t s, float *p, cudaGraph_t *graph) {
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal); // WARN: dropped
  clear(p, s);
  cudaStreamEndCapture(s, graph); // WARN: dropped
  // FIXED-NOT: CHECK(cuda{{.*}}(1
  // FIXED: {{^}}    cudaSetDevice(d);
  // FIXED-NOT: CHECK(cudaSetDevice(1
  // FIXED: { cudaMemsetAsync(p, 1, 4, s); }
  // FIXED: {{^}}  cudaStreamBeginCapture
  // FIXED: {{^}}  cudaStreamEndCapture
  cudaMemset(p, 2, 4); // WARN: dropped
  // FIXED: CHECK(cudaMemset(p, 2, 4));
  [=] { cudaMemset(p, 3, 4); }(); // WARN: dropped
  // FIXED: CHECK(cudaMemset(p, 3, 4));
}
