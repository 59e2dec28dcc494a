// RUN: %check cuda-thread-out-of-bounds
// A guard would break each of these kernels, so no fix changes the file.
#include "common.cuh"
#define GLOBAL (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void exchange(float *in, float *out, int n) {
  int i = GLOBAL;
  out[0] = __shfl_down_sync(~0u, in[i], 1); // WARN: read past
}
__global__ void stage(float *in, float *out, int n) {
  __shared__ float tile[256];
  int i = GLOBAL;
  tile[threadIdx.x] = in[i]; // WARN: read past
  __syncthreads();
  if (!threadIdx.x) out[0] = tile[255];
}
__global__ void local(float *in, float *out, int n) {
  int i = GLOBAL;
  float value;
  value = in[i]; // WARN: read past
  atomicAdd(out, value);
}
__global__ void steps(float *p, int n) {
  int i = GLOBAL;
  for (int round = 0; round < 3;) {
    p[i] = round++; // WARN: write past
  }
}
__global__ void changed(float *p, int n) {
  int i = GLOBAL;
  n -= 10;
  p[i] = n; // WARN: write past
}
__global__ void byChance(float *p, int gain) {
  int i = GLOBAL;
  p[i] = gain; // WARN: write past
}
__global__ void advanced(float *p, int n) {
  p += blockIdx.x * blockDim.x;
  p[threadIdx.x] = 0; // WARN: write past
}

int main() {
  float *data = onDevice<float>(1000), *sum = onDevice<float>(1);
  exchange<<<4, 256>>>(data, sum, 1000);
  stage<<<4, 256>>>(data, sum, 1000);
  local<<<4, 256>>>(data, sum, 1000);
  steps<<<4, 256>>>(data, 1000);
  changed<<<4, 256>>>(data, 1000);
  advanced<<<4, 256>>>(data, 1000);
  byChance<<<4, 256>>>(data, 1000);
}
