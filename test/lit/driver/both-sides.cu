// Findings of different passes keep their own names, and a shared one comes once.
//
// RUN: %cuda-tidy %s -- -gencode arch=compute_75,code=sm_75 -gencode arch=compute_90,code=sm_90 \
// RUN:   | grep '^/' | FileCheck --implicit-check-not=warning: %s

__global__ void pick(int *out) {
#if __CUDA_ARCH__ >= 800
  // CHECK: :[[@LINE+1]]:7: warning: {{[^[]*}} [cuda-large-local-array]{{$}}
  int history[8192];
  for (int i = 0; i < out[0]; i++)
    history[i] = out[i];
  out[1] = history[out[2]];
#endif
}

void reserve(int **out) {
  // CHECK: :[[@LINE+1]]:3: warning: {{[^[]*}} [cuda-unchecked-error]{{$}}
  cudaMalloc(out, 64);
}
