// RUN: %check cuda-shared-memory-undersized
__global__ void perThread(float *out) {
  extern __shared__ float slots[];
  slots[threadIdx.x] = out[0]; // NOTE: used here
}
__global__ void twoParts(int n) {
  extern __shared__ char pool[];
  double *second = reinterpret_cast<double *>(pool) + n;
  for (int i = threadIdx.x; i < n; i += blockDim.x) second[i] = 0;
}
__global__ void optional(bool cached) {
  extern __shared__ float slots[];
  if (cached) slots[threadIdx.x] = 0;
}

void launch(float *out, int n, int threads, size_t bytes) {
  perThread<<<1, 64>>>(out);     // WARN: is launched with no dynamic shared memory
  perThread<<<1, 64, 64>>>(out); // WARN: with 64 bytes of dynamic shared memory, but thread 16 needs at least 68 bytes
  // FIXED: perThread<<<1, 64, 64 * sizeof(float)>>>(out);
  perThread<<<1, threads, threads>>>(out); // WARN: of dynamic shared memory, but
  twoParts<<<1, 64, n * sizeof(double)>>>(n); // WARN: of dynamic shared memory, but

  perThread<<<1, threads, threads * sizeof(float)>>>(out);
  perThread<<<1, 64, bytes>>>(out);
  twoParts<<<1, 64, 2 * n * sizeof(double)>>>(n);
  optional<<<1, 64>>>(false);
}

// The block's size is what the switch has found it to be, not a trial value.
template <int Threads> __global__ void perWarp() {
  extern __shared__ float slots[];
  slots[Threads / 32 - 1] = 0;
}
void dispatch(int threads) {
  switch (threads) {
  case 512: perWarp<512><<<1, threads, threads / 32 * sizeof(float)>>>(); break;
  }
}
