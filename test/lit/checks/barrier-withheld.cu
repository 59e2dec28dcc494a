// RUN: %check cuda-shared-memory-race
// These launches keep a block together, but others would not, so there is no fix.
#define GLOBAL (blockIdx.x * 64 + threadIdx.x)

__global__ void guarded(float *p, int n) {
  __shared__ float s[64];
  if (GLOBAL < n) {
    s[threadIdx.x] = p[GLOBAL];
    p[GLOBAL] = s[63 - threadIdx.x]; // WARN: no barrier between
  }
}
__global__ void returned(float *p, int n) {
  __shared__ float s[64];
  int i = 0;
  i += GLOBAL;
  if (i >= n) return;
  s[threadIdx.x] = p[i];
  p[i] = s[63 - threadIdx.x]; // WARN: no barrier between
}
__device__ void turn(float *p, float *s) {
  s[threadIdx.x] = p[GLOBAL];
  p[GLOBAL] = s[63 - threadIdx.x]; // WARN: no barrier between
}
__global__ void caller(float *p, int n) {
  __shared__ float s[64];
  if (GLOBAL < n) turn(p, s);
}

void run(float *p) {
  guarded<<<2, 64>>>(p, 128);
  returned<<<2, 64>>>(p, 128);
  caller<<<2, 64>>>(p, 128);
}
