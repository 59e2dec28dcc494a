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
