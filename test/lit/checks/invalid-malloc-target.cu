// RUN: %check cuda-invalid-malloc-target
#include "common.cuh"
#include <cuda.h>

__global__ void use(float *) {}
struct Matrix { float *cells; };
static void reserve(void **out) { MUST(cudaMalloc(out, 64)); } // WARN: is given the host array 'indirect'

void array(const float *host) {
  float weights[64];
  // FIXED: float *weights = nullptr;
  MUST(cudaMalloc((void **)&weights, sizeof(float))); // WARN: is given the host array 'weights'
  // FIXED: cudaMalloc((void **)&weights, 64 * sizeof(float))
  MUST(cudaMemcpy(weights, host, sizeof(weights), cudaMemcpyHostToDevice));
  // FIXED: cudaMemcpy(weights, host, (64 * sizeof(float)),
  use<<<1, 1>>>(weights);

  int filled[8];
  // FIXED: int filled[8];
  filled[0] = 1;
  MUST(cudaMallocManaged((void **)filled, 32)); // WARN: 'cudaMallocManaged' is given the host array
  float indirect[4];
  reserve((void **)&indirect);
}

void values() {
  float scalar, *p;
  MUST(cudaMalloc((void **)&scalar, 4)); // WARN: 'scalar', which is not a pointer
  MUST(cudaMalloc((void **)p, 4));       // WARN: the value of 'p' and not its address
  // FIXED: cudaMalloc((void **)&p, 4)
  Matrix *remote = onDevice<Matrix>(1);
  MUST(cudaMalloc(&remote->cells, 4)); // WARN: the place it is given is in device memory
  float *host = new float[4];
  MUST(cudaMalloc(&host, 16)); // WARN: overwrites 'host', the only pointer to host memory
}

void lost(float *out) { MUST(cudaMalloc(&out, 4)); } // WARN: 'out', a parameter passed by value

void quiet(float **out, void **forwarded, float *scratch, int level) {
  float *table[4];
  CUdeviceptr address;
  MUST(cudaMalloc((void **)out, 4));
  MUST(cudaMalloc(forwarded, 4));
  MUST(cudaMalloc((void **)(table + level), 4));
  MUST(cudaMalloc((void **)&address, 4));
  MUST(cudaMalloc(&scratch, 4));
  MUST(cudaFree(scratch));
  Matrix host{(float *)malloc(4)}, mirror = host, *managed;
  MUST(cudaMalloc(&mirror.cells, 4));
  MUST(cudaMallocManaged(&managed, sizeof(Matrix)));
  MUST(cudaMalloc(&managed->cells, 4));
  free(host.cells);
  MUST(cudaMalloc(&host.cells, 4));
}

void lostMember(Matrix matrix) { MUST(cudaMalloc(&matrix.cells, 4)); } // WARN: 'matrix', a parameter passed by value
void lostElement(float *(&all)[4]) {
  for (float *each : all) MUST(cudaMalloc(&each, 4)); // WARN: a copy of the loop's element
}
Matrix returned(Matrix matrix) {
  MUST(cudaMalloc(&matrix.cells, 4));
  return matrix;
}
