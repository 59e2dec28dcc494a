// RUN: %check cuda-invalid-free
#include "common.cuh"
#include <memory>
#include <utility>

__global__ void write(float *p) { *p = 0; }
struct Buffer {
  float *data = onDevice<float>(4);
  ~Buffer() { cudaFree(data); } // WARN: is released twice
};
__global__ void byValue(Buffer) {}

void wrongCall() {
  float *device = onDevice<float>(4), *pinned, *heap = new float[4], stack[4];
  MUST(cudaMallocHost(&pinned, 16));
  free(device); // WARN: which is device memory; it takes 'cudaFree'
  // FIXED: cudaFree(device);
  MUST(cudaFree(pinned)); // WARN: it takes 'cudaFreeHost'
  // FIXED: MUST(cudaFreeHost(pinned));
  cudaFree(heap); // WARN: it takes 'delete[]'
  // FIXED: delete[] heap;
  cudaFree(stack); // WARN: was never allocated
  cudaFree(onDevice<float>(4) + 1); // WARN: a pointer 4 bytes into
}

void lifetimes() {
  float *p = onDevice<float>(4), *alias = p;
  cudaFree(p); // NOTE: first released here
  write<<<1, 1>>>(p);           // WARN: is used after it has been released
  MUST(cudaMemset(p, 0, 16));   // WARN: is used after
  cudaFree(alias);              // WARN: is released twice
  float *once = onDevice<float>(4);
  for (int i = 0; i < 2; ++i) cudaFree(once); // WARN: is released twice
  Buffer buffer;
  byValue<<<1, 1>>>(buffer);
}

struct Owner {
  float *data = onDevice<float>(4);
  Owner() = default;
  Owner(Owner &&other) : data(std::exchange(other.data, nullptr)) {}
  ~Owner() { cudaFree(data); }
};
static Owner make() { Owner made; return made; }

void quiet() {
  const bool pin = coin();
  float *either, *p = onDevice<float>(4), *many[8];
  if (pin) MUST(cudaMallocHost(&either, 4)); else either = (float *)malloc(4);
  if (pin) cudaFreeHost(either); else free(either);
  cudaFree(p);
  p = nullptr;
  cudaFree(p);
  for (int i = 0; i < 8; ++i) many[i] = onDevice<float>(4);
  for (int i = 0; i < 8; ++i) cudaFree(many[i]);
  while (coin()) { p = onDevice<float>(4); cudaFree(p); }
  Owner first = make(), second = std::move(first);
  write<<<1, 1>>>(second.data);
  std::unique_ptr<float, cudaError_t (*)(void *)> owned(onDevice<float>(4), cudaFree);
}

void defaultDeleter() { std::shared_ptr<float> shared(onDevice<float>(4)); } // WARN: a smart pointer's default deleter releases

// A graph's allocation is made anew by each of its launches.
void graphMemory(cudaGraphExec_t graph, cudaGraphNode_t node) {
  cudaMemAllocNodeParams allocation;
  MUST(cudaGraphMemAllocNodeGetParams(node, &allocation));
  for (int i = 0; i < 2; ++i) {
    MUST(cudaGraphLaunch(graph, 0));
    cudaFree(allocation.dptr);
  }
}
