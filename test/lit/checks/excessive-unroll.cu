// RUN: %check cuda-excessive-unroll
__device__ float wave(float x) { return sinf(x) + cosf(x); }

template <int N> __global__ void nested(float *p) {
#pragma unroll
  for (int i = 0; i < N; ++i) // WARN: forced unrolling makes 576 copies
#pragma unroll
    for (int j = 0; j < N; ++j)
      p[i] += wave(p[j]);
}

__global__ void quiet(float *p, int n) {
  float tile[8][8];
#pragma unroll
  for (int k = 0; k < 16; ++k)
#pragma unroll
    for (int i = 0; i < 8; ++i)
#pragma unroll
      for (int j = 0; j < 8; ++j)
        tile[i][j] += p[i] * p[k + j];
#pragma unroll 4
  for (int i = 0; i < 1000; ++i) p[0] = sinf(p[i]);
#pragma unroll
  for (int i = 0; i < n; ++i) p[0] = sinf(p[i]);
  // The compiler ignores a pragma that asks for this much.
#pragma unroll 40000
  for (int i = 0; i < 40000; ++i) p[0] = sinf(p[i]);
}

void launch(float *p) {
  nested<4><<<1, 1>>>(p);
  nested<24><<<1, 1>>>(p);
}
