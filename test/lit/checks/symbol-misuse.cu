// RUN: %check cuda-symbol-misuse
#include "common.cuh"

__device__ float gain, table[4];
__managed__ float shared;
float ordinary;
__global__ void write(float *p) { *p = 0; }
template <typename T> void set(T &symbol, const T &value) { MUST(cudaMemcpyToSymbol(symbol, &value, sizeof(T))); }

void faults(float value) {
  MUST(cudaMemcpyToSymbol(&gain, &value, 4)); // WARN: is given the address of 'gain'
  // FIXED: cudaMemcpyToSymbol(gain, &value, 4)
  MUST(cudaMemcpyFromSymbol(&value, "gain", 4)); // WARN: is given a string
  // FIXED: cudaMemcpyFromSymbol(&value, gain, 4)
  MUST(cudaMemcpyToSymbol(ordinary, &value, 4)); // WARN: 'ordinary', which is not a '__device__'
  MUST(cudaMemcpy(table, &value, 4, cudaMemcpyHostToDevice)); // WARN: host-side address of the device variable 'table'
  write<<<1, 1>>>(&gain); // WARN: 'write' is given the host-side address
}

void quiet(float value) {
  float *address;
  set(gain, value);
  MUST(cudaMemcpyToSymbol((const void *)&gain, &value, 4));
  MUST(cudaGetSymbolAddress((void **)&address, table));
  write<<<1, 1>>>(address);
  write<<<1, 1>>>(&shared);
}
