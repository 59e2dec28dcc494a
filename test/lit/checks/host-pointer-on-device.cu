// RUN: %check cuda-host-pointer-on-device --flag=--extended-lambda
#include "common.cuh"
#include <memory>
#include <vector>

__global__ void write(float *p) { p[threadIdx.x] = 0; } // NOTE: the kernel dereferences 'heap' here
__global__ void onlyCompares(float *p, bool *out) { *out = p; }
__global__ void optional(float *p, bool use) { if (use) *p = 0; }
__global__ void byReference(int &count) { ++count; }
__global__ void rows(float **table) { table[threadIdx.x][0] = 0; }
struct View { float *data; };
__global__ void inStruct(View view) { view.data[0] = 0; }
__global__ void behindPointer(View *view) { view->data[0] = 0; }
template <typename F> __global__ void apply(F body) { body(threadIdx.x); }

struct Field {
  float *cells = onDevice<float>(32);
  void clear() { apply<<<1, 32>>>([=] __device__(int i) { cells[i] = 0; }); } // WARN: uses 'field', which is host stack memory
};
float global[32];

void faults() {
  float *heap = (float *)malloc(128); // NOTE: 'heap' is allocated here
  write<<<1, 32>>>(heap);   // WARN: 'write' uses 'heap', which is host heap memory
  write<<<1, 32>>>(global); // WARN: static host memory
  int count = 0;
  byReference<<<1, 1>>>(count); // WARN: uses 'count'
  std::vector<float> vector(32);
  inStruct<<<1, 1>>>({vector.data()}); // WARN: uses 'vector'
  auto owned = std::make_unique<float[]>(32);
  void *arguments[] = {&heap};
  MUST(cudaLaunchKernel((void *)write, 1, 32, arguments)); // WARN: uses 'heap'
  write<<<1, 32>>>(owned.get()); // WARN: host heap memory

  View shallow{heap}, *copy = onDevice<View>(1);
  MUST(cudaMemcpy(copy, &shallow, sizeof(View), cudaMemcpyHostToDevice));
  behindPointer<<<1, 1>>>(copy); // WARN: uses 'heap'
  float *hostRows[32], **table = onDevice<float *>(32);
  for (int i = 0; i < 32; ++i) hostRows[i] = new float[4];
  MUST(cudaMemcpy(table, hostRows, sizeof hostRows, cudaMemcpyHostToDevice));
  rows<<<1, 32>>>(table); // WARN: host heap memory
  Field field;
  field.clear();
}

void quiet(float *unknown) {
  float *heap = (float *)malloc(128), *pinned, *either;
  onlyCompares<<<1, 1>>>(heap, onDevice<bool>(1));
  optional<<<1, 1>>>(heap, false);
  write<<<1, 32>>>(unknown);
  MUST(cudaMallocHost(&pinned, 128));
  write<<<1, 32>>>(pinned);
  const bool managed = coin();
  if (managed) MUST(cudaMallocManaged(&either, 128)); else either = heap;
  if (managed) write<<<1, 32>>>(either);

  View deep{heap}, *copy = onDevice<View>(1);
  float *cells = onDevice<float>(32);
  MUST(cudaMemcpy(copy, &deep, sizeof(View), cudaMemcpyHostToDevice));
  MUST(cudaMemcpy(&copy->data, &cells, sizeof cells, cudaMemcpyHostToDevice));
  behindPointer<<<1, 1>>>(copy);
  apply<<<1, 32>>>([=] __device__(int i) { cells[i] = 0; });
}

__device__ float *remembered;
__global__ void throughSymbol() { *remembered = 0; }
void viaSymbol() {
  float *heap = new float;
  MUST(cudaMemcpyToSymbol(remembered, &heap, sizeof heap));
  throughSymbol<<<1, 1>>>(); // WARN: uses 'heap'
}
