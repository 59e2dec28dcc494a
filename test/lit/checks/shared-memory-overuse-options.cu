// RUN: %check cuda-shared-memory-overuse --flag=-arch=sm_90a --option=MaxBytes=131072
// RUN: %cuda-tidy %s -- -I%S/Inputs -gencode arch=compute_90,code=sm_90 -gencode arch=compute_90a,code=sm_90a | grep 'the limit for sm_90 is 48 KiB'
template <int N> __global__ void tiles(float *out) {
  __shared__ float tile[N]; // WARN: 'tiles<40000>' needs 160,000 bytes of static shared memory; the budget is 128 KiB
  out[0] = tile[threadIdx.x];
}
__global__ void fitsHopper(float *out) {
  __shared__ float tile[20000];
  out[0] = tile[threadIdx.x];
}
void launch() {
  tiles<16><<<1, 1>>>(nullptr);
  tiles<40000><<<1, 1>>>(nullptr);
}
