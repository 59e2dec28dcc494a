// RUN: %check cuda-host-pointer-on-device
#include "common.cuh"

__global__ void write(float *p) { p[threadIdx.x] = 0; }
int main() {
  float *mapped = (float *)malloc(128), *plain = (float *)malloc(128), *alias;
  MUST(cudaHostRegister(mapped, 128, cudaHostRegisterMapped));
  MUST(cudaHostGetDevicePointer(&alias, mapped, 0));
  write<<<1, 32>>>(mapped);
  write<<<1, 32>>>(alias);
  write<<<1, 32>>>(plain); // WARN: uses 'plain'
}
