// nvcc compiles this without a word. Run `scripts/run` to see what is wrong.
#include <cstdio>

constexpr int Count = 10000;

__global__ void smooth(const float *in, float *out, int n) {
  __shared__ float tile[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = i < n ? in[i] : 0;
  float next = tile[(threadIdx.x + 1) % 256];
  out[i] = (tile[threadIdx.x] + next) / 2;
}

int main() {
  static float samples[Count];
  float *in, *out;
  if (cudaMalloc(&in, sizeof samples) || cudaMalloc(&out, sizeof samples)) {
    puts(cudaGetErrorString(cudaGetLastError()));
    return 1;
  }
  cudaMemcpy(in, samples, Count, cudaMemcpyHostToDevice);
  smooth<<<(Count + 255) / 256, 256>>>(in, out, Count);
  printf("%f\n", out[0]);
}
