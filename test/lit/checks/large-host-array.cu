// RUN: %check cuda-large-host-array
#include "common.cuh"
#include <array>

// SAFE: #include <memory>
// FIXED: #include <memory>
void several() {
  int n = 1, first[100000], *p = first, second[100000] = {1, 2}; // WARN: 'first' takes 400,000 bytes of a stack frame of 800,000 bytes
  // SAFE: int n = 1;
  // SAFE-NEXT: std::unique_ptr<int[][100000]> first_heap(new int[1][100000]);
  // SAFE-NEXT: auto &first = first_heap[0];
  // SAFE-NEXT: int *p = first;
  // SAFE-NEXT: int second[100000] = {1, 2};
  static_assert(sizeof(first) == 400000, "");
}

void initialised() {
  double grid[2048][1024] = {{1.5}}; // WARN: overflows the default stack on Linux (8 MiB)
  // SAFE: new double[1][2048][1024]{{[{][{][{]}}1.5}}});
  std::array<float, 500000> samples; // NOTE: 'samples' takes
  // SAFE: std::unique_ptr<std::array<float, 500000>[]> samples_heap(
}

static void variable(int n) {
  float values[n]; // WARN: 'values' takes 3.8 MiB of the stack
  // SAFE: float *const values = values_heap.get();
  values[0] = 0;
}
void caller() { variable(1000000); } // NOTE: in this call to 'variable'

void contested() {
  float image[1000000]; // WARN: 'image' takes
  // SAFE: float image[1000000];
  MUST(cudaMalloc((void **)&image, 4));
}

void aligned() {
  alignas(64) char line[1000000]; // WARN: 'line' takes
  // SAFE: alignas(64) char line[1000000];
}

void quiet(int n) {
  static float once[1000000];
  float unknown[n];
  { char a[400000]; }
  { char b[400000]; }
}
