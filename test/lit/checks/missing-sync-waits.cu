// RUN: %check cuda-missing-sync
// RUN: %cuda-tidy %s --checks=-*,cuda-missing-sync -- -I%S/Inputs --default-stream per-thread | FileCheck %s
// What each call waits for.
#include "common.cuh"
__global__ void set(int *p) { *p = 1; }
static int *started(cudaStream_t stream = 0) {
  int *result;
  MUST(cudaMallocManaged(&result, 4));
  set<<<1, 1, 0, stream>>>(result);
  return result;
}
static cudaStream_t blocking() {
  cudaStream_t stream;
  MUST(cudaStreamCreate(&stream));
  return stream;
}

int withinTheDevice(int *a, int *b) {
  int *scratch = onDevice<int>(1), *pooled, *result = started();
  MUST(cudaMemset(scratch, 0, 4));
  MUST(cudaMemcpy(a, b, 4, cudaMemcpyDeviceToDevice));
  MUST(cudaMemcpyPeer(a, 0, b, 1, 4));
  MUST(cudaMallocAsync(&pooled, 4, 0));
  cudaFree(pooled);
  cudaStreamQuery(0);
  return *result; // WARN: the host reads
}
int destroyed() {
  cudaStream_t stream = blocking();
  int *result = started(stream);
  cudaStreamDestroy(stream);
  return *result; // WARN: the host reads
}
int otherDevice() {
  MUST(cudaSetDevice(0));
  int *result = started();
  MUST(cudaSetDevice(1));
  MUST(cudaDeviceSynchronize());
  return *result; // WARN: the host reads
}

int intoManaged(int *device) {
  int *result = started();
  MUST(cudaMemcpy(result, device, 4, cudaMemcpyDeviceToDevice));
  return *result;
}
int polled() {
  int *result = started();
  while (cudaStreamQuery(0) == cudaErrorNotReady) {}
  return *result;
}
int legacyWaitsForAll() {
  int *result = started(blocking());
  MUST(cudaStreamSynchronize(0));
  // CHECK: waits.cu:[[@LINE+1]]:10: warning: the host reads
  return *result;
}
int orderedByLegacy(int *other) {
  cudaStream_t second = blocking();
  int *result = started(blocking());
  set<<<1, 1>>>(other);
  set<<<1, 1, 0, second>>>(other);
  MUST(cudaStreamSynchronize(second));
  return *result;
}
int withinTheHost(cudaStream_t stream) {
  int *from, *to;
  MUST(cudaMallocHost(&from, 4));
  MUST(cudaMallocHost(&to, 4));
  MUST(cudaMemcpyAsync(to, from, 4, cudaMemcpyDefault, stream));
  *from = 2;
  return *to;
}
