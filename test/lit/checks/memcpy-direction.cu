// RUN: %check cuda-memcpy-direction
#include "common.cuh"

__constant__ float taps[4];
static void move(void *to, const void *from, cudaMemcpyKind kind) {
  MUST(cudaMemcpy(to, from, 16, kind)); // WARN: is told 'cudaMemcpyDeviceToHost'
}

void faults(float *unknown, cudaStream_t stream) {
  float host[4], *device = onDevice<float>(4);
  MUST(cudaMemcpy(host, device, 16, cudaMemcpyHostToDevice)); // WARN: the kind is wrong or the operands are swapped
  // FIXED: cudaMemcpy(host, device, 16, cudaMemcpyDeviceToHost)
  MUST(cudaMemcpyAsync(device, host, 16, cudaMemcpyDeviceToDevice, stream)); // WARN: its source 'host' is host stack memory
  // FIXED: cudaMemcpyAsync(device, host, 16, cudaMemcpyHostToDevice, stream)
  MUST(cudaMemcpy2D(device, 16, unknown, 16, 16, 1, cudaMemcpyDeviceToHost)); // WARN: its destination
  MUST(cudaMemcpyToSymbol(taps, device, 16)); // WARN: is told 'cudaMemcpyHostToDevice'
  move(device, host, cudaMemcpyHostToDevice);
  move(device, host, cudaMemcpyDeviceToHost); // NOTE: in this call to 'move'
}

void quiet(float *unknown) {
  float host[4], *device = onDevice<float>(4), *managed;
  MUST(cudaMallocManaged(&managed, 16));
  MUST(cudaMemcpy(host, device, 16, cudaMemcpyDefault));
  MUST(cudaMemcpy(unknown, device, 16, cudaMemcpyDeviceToDevice));
  MUST(cudaMemcpy(managed, device, 16, cudaMemcpyDeviceToHost));
  MUST(cudaMemcpyFromSymbol(host, taps, 16));
}

// Other callers of the outer helper may need the kind as it is.
static void inner(void *to, const void *from) {
  cudaMemcpy(to, from, 4, cudaMemcpyHostToDevice); // WARN: is told
  // FIXED: cudaMemcpy(to, from, 4, cudaMemcpyHostToDevice);
}
static void outer(void *to, const void *from) { inner(to, from); }
void bothWays() {
  int local = 0, *remote;
  cudaMalloc(&remote, 4);
  outer(remote, &local);
  outer(&local, remote);
}

// Code that asks where a pointer lives has a branch for each answer.
int deviceOf(const void *p);
void eitherWay() {
  int first = 0, second = 0, *remote;
  cudaMalloc(&remote, 4);
  if (deviceOf(&first) >= 0) cudaMemcpy(remote, &first, 4, cudaMemcpyDeviceToDevice);
  cudaPointerAttributes found;
  cudaPointerGetAttributes(&found, &second);
  if (found.type == cudaMemoryTypeDevice) cudaMemcpy(remote, &second, 4, cudaMemcpyDeviceToDevice);
}
