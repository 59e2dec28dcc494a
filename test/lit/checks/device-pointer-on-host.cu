// RUN: %check cuda-device-pointer-on-host
#include "common.cuh"
#include <algorithm>
#include <cuda.h>
#include <vector>

struct Pair { int first, second; };
static float sum(const float *values, int n) {
  float total = 0;
  for (int i = 0; i < n; ++i) total += values[i]; // WARN: the host reads through 'buffer'
  return total;
}

class Image {
  float *pixels = nullptr;
public:
  Image() { MUST(cudaMalloc(&pixels, 64)); }
  float first() const { return *pixels; } // WARN: reads through 'pixels'
};

void faults(float *host) {
  float *p = onDevice<float>(16);
  p[3] = 1;                      // WARN: the host writes through
  memcpy(host, p, 64);           // WARN: 'memcpy' runs on the host
  std::sort(p, p + 16);          // WARN: 'sort' runs on the host
  std::vector<float> v(p, p + 4); // WARN: runs on the host
  sum(p, 16);                    // NOTE: in this call to 'sum'
  Pair copy = *onDevice<Pair>(1); // WARN: the host reads
  CUdeviceptr address;
  cuMemAlloc(&address, 4);
  *(int *)address = 0; // WARN: the host writes
}

void quiet(float *host) {
  float *p = onDevice<float>(16), *managed, *last = &p[15];
  Pair *pair = onDevice<Pair>(1);
  MUST(cudaMemset(&pair->second, 0, sizeof *p));
  MUST(cudaMallocManaged(&managed, 64));
  managed[0] = 1;
  if (coin()) p = host;
  p[0] = 1;
  std::swap(last, host);
  *last = 1;
}

// Calling a kernel through a plain pointer does not run its body on the host.
__global__ void zero(float *p) { *p = 0; }
template <typename F> void repeat(F function, float *p) { function(p); }
void timed() { repeat(zero, onDevice<float>(1)); }

// A pointer into either of two variables of different types.
struct Wide { std::vector<float> values; int extra; };
float eitherVector() {
  Wide wide;
  std::vector<float> plain(4), *either = coin() ? &wide.values : &plain;
  MUST(cudaDeviceSynchronize());
  return *either->data();
}

static void clear(float *p, int i) { p[i] = 0; }
void offloaded() {
  float *p;
  cudaMalloc(&p, 64);
#pragma acc parallel loop deviceptr(p)
  for (int i = 0; i < 16; ++i) {
    clear(p, i);
    p[i] += 1;
  }
}
