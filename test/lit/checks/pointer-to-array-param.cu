// RUN: %check cuda-pointer-to-array-param
#include "common.cuh"

#define WIDTH 4 + 4
typedef float Row[16];

__global__ void blur(const float (*)[WIDTH], Row *);
// SAFE: __global__ void blur(const float *, float *);
// FIXED: __global__ void blur(const float *, float *);
__global__ void blur(const float in[8][WIDTH], // WARN: 'in' points to arrays of type 'const float[8]'
                     Row *out) {               // WARN: 'out' points to arrays
  // SAFE: __global__ void blur(const float *in,
  // SAFE-NEXT: float *out) {
  int y = threadIdx.y, x = threadIdx.x;
  out[y][x - 1] = in[y + 1][(int)in[0][x]] + (*in)[x];
  // SAFE: out[size_t(y) * 16 + (x - 1)] = in[size_t(y + 1) * (WIDTH) + (int)in[size_t(0) * (WIDTH) + x]] + in[x];
}

template <typename T> __global__ void volume(T (*cube)[3][5]) { // WARN: 'cube' points to arrays
  cube[1][2][3] = 0;
  // SAFE: cube[(size_t(1) * 3 + 2) * 5 + 3] = 0;
}

__device__ void useRow(float *);
__global__ void rowEscapes(float (*rows)[4]) { rows += 1; } // WARN: 'rows' points to arrays
// SAFE: rowEscapes(float (*rows)[4])

__global__ void otherBuild(float (*rows)[4]) { // WARN: 'rows' points to arrays
  // SAFE: otherBuild(float (*rows)[4])
#ifdef EXTRA
  rows[0][1] = 0;
#endif
}

template <int N> __global__ void deduced(int (*rows)[N]) { rows[0][0] = 1; } // WARN: 'rows' points to arrays
// SAFE: deduced(int (*rows)[N])

__global__ void flat(float **rows) { rows[1][0] = 0; } // WARN: is given a flat buffer of 'float'
__global__ void table(float **rows) { rows[1][0] = 0; }

int main() {
  float *in = onDevice<float>(64);
  Row *out = onDevice<Row>(8);
  blur<<<1, 1>>>((float (*)[WIDTH])in, out + 1);
  // SAFE: blur<<<1, 1>>>(in, &(out + 1)[0][0]);
  volume<<<1, 1>>>(onDevice<int[3][5]>(2));
  deduced<<<1, 1>>>(onDevice<int[2]>(2));
  flat<<<1, 1>>>((float **)in); // NOTE: launched here

  float *rows[2] = {in, in + 8}, **onGpu = onDevice<float *>(2);
  MUST(cudaMemcpy(onGpu, rows, sizeof rows, cudaMemcpyHostToDevice));
  table<<<1, 1>>>(onGpu);
}
