// RUN: %check cuda-size-mismatch
#include "common.cuh"
#include <typeinfo>
#include <vector>

__constant__ float taps[4];
__global__ void scale(float *p, int n) { if (threadIdx.x < n) p[threadIdx.x] *= 2; }

void elements(int n) {
  std::vector<float> host(n);
  float *device = onDevice<float>(n), *small, *tiny;
  MUST(cudaMemcpy(device, host.data(), n, cudaMemcpyHostToDevice)); // WARN: a number of elements where it takes bytes
  // FIXED: cudaMemcpy(device, host.data(), n * sizeof(float),
  MUST(cudaMemset(device, 0, host.size())); // WARN: a number of elements
  MUST(cudaMalloc(&small, n)); // WARN: 'cudaMalloc' is given a number of elements
  // FIXED: cudaMalloc(&small, n * sizeof(float))
  MUST(cudaMemcpy(small, host.data(), n * sizeof(float), cudaMemcpyHostToDevice)); // NOTE: too small for this
  MUST(cudaMalloc(&tiny, 256)); // WARN: a number of elements
  scale<<<1, 256>>>(tiny, 256);
}

void units(const double *host, int n) {
  double *device;
  MUST(cudaMalloc(&device, n * sizeof(float))); // WARN: in units of 'float', but 'device' holds 'double'
  // FIXED: cudaMalloc(&device, n * sizeof(double))
  float *values = onDevice<float>(100), result[100];
  MUST(cudaMemcpy(result, values, sizeof(values), cudaMemcpyDeviceToHost)); // WARN: the size of a pointer
}

void extents(int n) {
  float host[8], *device = onDevice<float>(8), *sized = onDevice<float>(n);
  MUST(cudaMemcpy(device + 1, host, sizeof host, cudaMemcpyHostToDevice)); // WARN: writes 32 bytes from offset 4, but
  MUST(cudaMemcpyToSymbol(taps, host, sizeof host)); // WARN: but 'taps' has 16 bytes
  MUST(cudaMemset(sized, 0, (n + 1) * sizeof(float))); // WARN: whatever its size
}

void quiet(int n, int m, const float *host) {
  float *device = onDevice<float>(n), **table;
  float2 *pairs;
  char *text;
  MUST(cudaMemcpy(device, host, m * sizeof(float), cudaMemcpyHostToDevice));
  MUST(cudaMemcpy(device, host, n * 4, cudaMemcpyHostToDevice));
  MUST(cudaMemset(device + n / 2, 0, n / 2 * sizeof(float)));
  MUST(cudaMalloc(&pairs, 2 * n * sizeof(float)));
  MUST(cudaMalloc(&text, n));
  MUST(cudaMemset(text, 0, n));
  MUST(cudaMalloc(&table, sizeof(float *)));
  MUST(cudaMemcpy(table, &device, sizeof(device), cudaMemcpyHostToDevice));
}

void shapes(float *pitched, size_t pitch, int width, int height) {
  std::vector<float> image(width * height);
  std::vector<float3> points(width);
  MUST(cudaMemcpy2D(pitched, pitch, image.data(), width * sizeof(float), width, height, cudaMemcpyHostToDevice)); // WARN: a number of elements
  MUST(cudaMemcpy2D(pitched, pitch, image.data(), width, width * sizeof(float), height, cudaMemcpyHostToDevice)); // WARN: wider than the pitch of 'image'
  MUST(cudaMemcpy2D(pitched, pitch, image.data(), width * sizeof(float), width * sizeof(float), height, cudaMemcpyHostToDevice));
  MUST(cudaMemcpy(pitched, image.data(), sizeof(image), cudaMemcpyHostToDevice)); // WARN: in units of 'std::vector<float>'
  MUST(cudaMemcpy(onDevice<float3>(width), points.data(), width * sizeof(float), cudaMemcpyHostToDevice)); // WARN: in units of 'float', but
}

template <typename Real> void byType(const void *source) {
  Real *device = onDevice<Real>(8);
  if (typeid(Real) == typeid(double)) MUST(cudaMemcpy(device, source, 64, cudaMemcpyHostToDevice));
}
template void byType<float>(const void *);

void growing() {
  int *a, *b;
  cudaMalloc(&a, 4096);
  cudaMalloc(&b, 4096);
  for (size_t bytes = 512; bytes <= 4096; bytes *= 2)
    cudaMemcpy(a, b, bytes, cudaMemcpyDeviceToDevice);
}
