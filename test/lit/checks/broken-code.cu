// Code that does not compile still gives the sound findings, and no others.
// RUN: not %cuda-tidy %s -- 2>&1 | FileCheck %s --implicit-check-not=warning:
#include "missing.h"

__global__ void k(float *p) {
  __shared__ float slots[64];
  slots[threadIdx.x] = p[0];
  BARRIER;
  p[threadIdx.x] = slots[63 - threadIdx.x];
}

int main() {
  float weights[4], *p = new float[64];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-invalid-malloc-target]
  CHECK_CALL(cudaMalloc((void **)&weights, 16));
  MOVE_TO_DEVICE(p);
  k<<<1, 64>>>(p);
  CHECK_LAUNCH();
}

void oldSynchronise() {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-unchecked-launch]
  k<<<1, 64>>>(nullptr);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-removed-api]
  cudaBindTexture(0);
}

// An enumerator whose value did not compile is unknown. Those of other enums stay known.
enum Lost { LostSize = MISSING_SIZE };
enum Counted { Zero, One, Two };
__global__ void enumerated(float *p) {
  float a[2] = {p[0], p[1]};
  int last = 2 - LostSize;
  p[0] = a[last];
}
__global__ void dynamic() {}
void attributes() {
  cudaError_t e = cudaFuncSetAttribute(dynamic, cudaFuncAttributePreferredSharedMemoryCarveout, 100);
  if (e) return;
  dynamic<<<1, 1, 1024>>>();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-invalid-launch-config]
  dynamic<<<1, 1024 * Two>>>();
  CHECK_LAUNCH();
}

// A type that did not compile has no size, though Clang gives it an int's.
typedef missing::pair<double> Pair;
typedef Pair Alias;
struct Holder { Alias pair; };
cudaError_t fetch(void *to, double2 *from) { return cudaMemcpy(to, from, 8 * sizeof(*from), cudaMemcpyDeviceToHost); }
cudaError_t intoNew(double2 *d) { return fetch(new Alias[8], d); }
cudaError_t intoArray(double2 *d) { Alias h[8]; return fetch(h, d); }
cudaError_t intoField(double2 *d) { Holder h[8]; return fetch(h, d); }
cudaError_t intoMalloc(double2 *d) { return fetch(malloc(8 * sizeof(Alias)), d); }
cudaError_t intoInts(double2 *d) {
  int h[8];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-size-mismatch]
  return cudaMemcpy(h, d, 8 * sizeof(*d), cudaMemcpyDeviceToHost);
}
