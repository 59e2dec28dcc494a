// RUN: %check cuda-unreported-error
#include "common.cuh"

#define OR_DIE(call) do { if ((call) != cudaSuccess) abort(); } while (0)

int main() {
  float *p;
  if (cudaMalloc(&p, 4) != cudaSuccess) // WARN: when 'cudaMalloc' fails, the program ends without saying
    exit(1);
  // FIXED: fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(cudaGetLastError()));
  // FIXED-NEXT: exit(1);
  cudaError_t status = cudaMemset(p, 0, 4);
  if (status) { // WARN: without saying which error
    puts("memset failed");
    return 2;
    // FIXED: cudaGetErrorString(status)
    // FIXED-NEXT: return 2;
  }
  OR_DIE(cudaMemset(p, 0, 4)); // WARN: without saying which error
  OR_DIE(cudaMemset(p, 1, 4));

  MUST(cudaMemset(p, 0, 4));
  cudaError_t code = cudaMemset(p, 0, 4);
  if (code != cudaSuccess) return code;
  if (cudaMemset(p, 0, 4) != cudaSuccess) puts("carrying on");
}

bool library(float *p) {
  if (cudaMemset(p, 0, 4) != cudaSuccess) return false;
  return true;
}

void earlyReturn(cudaError_t status) {
  if (status == cudaSuccess) return; // WARN: without saying which error
  exit(1);
}

struct Result { cudaError_t error; };
Result profile();
void fromMember() {
  if (profile().error != cudaSuccess) exit(1);
}

#define TWICE(call) if (call != cudaSuccess) { printf("%d\n", call); exit(1); }
void printsAgain() { TWICE(cudaSetDevice(0)) }

enum nvrtcResult { NVRTC_SUCCESS, NVRTC_ERROR_COMPILATION };
void printLog(struct _nvrtcProgram *program);
void showsLog(_nvrtcProgram *program, nvrtcResult compiled) {
  if (compiled != NVRTC_SUCCESS) {
    printLog(program);
    exit(1);
  }
}
