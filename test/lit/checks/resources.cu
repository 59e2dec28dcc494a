// RUN: %cuda-tidy --resources %s -- -gencode arch=compute_75,code=sm_75 -gencode arch=compute_90,code=sm_90 | FileCheck %s
// RUN: %cuda-tidy --resources=json %s -- -arch=sm_90 | FileCheck %s --check-prefix=JSON
// RUN: not %cuda-tidy --resources=xml %s 2>&1 | FileCheck %s --check-prefix=BAD

// CHECK: shared dynamic block local reserves params blocks/SM kernel
template <int N> __global__ void tiles(char flag, double *out) {
  __shared__ double tile[N];
  out[0] = tile[threadIdx.x];
}
// CHECK-DAG: 32,768 1,024 256 0 0 16 sm_75:1 sm_90:6 tiles<4096> ({{.*}}resources.cu:[[@LINE-4]])

__global__ void scratch(int *out) {
  int work[1024];
  out[0] = work[out[1]];
}
// CHECK-DAG: 0 0 ? 4,096 792 MiB 8 sm_75:<=16 sm_90:<=32 scratch

__global__ void __launch_bounds__(256) bounded(float *out) { out[threadIdx.x] = 0; }
// CHECK-DAG: 0 0 <=256 0 0 8 sm_75:4 sm_90:8 bounded

__global__ void byTarget(float *out) {
#if __CUDA_ARCH__ >= 900
  __shared__ float stage[200];
#else
  __shared__ float stage[100];
#endif
  out[0] = stage[threadIdx.x];
}
// CHECK-DAG: 400 0 ? 0 0 8 sm_75:<=16 byTarget
// CHECK-DAG: 800 0 ? 0 0 8 sm_90:<=32 byTarget

void launch() { tiles<4096><<<1, 256, 1024>>>(0, nullptr); }

// JSON: "block_threads": 256,
// JSON-NEXT: "blocks_per_sm": {
// JSON-NEXT: "sm_90": 6
// JSON: "blocks_per_sm_is_upper_bound": false
// JSON: "mangled_name": "_Z5tilesILi4096EEvcPd",
// JSON: "static_shared_bytes": 32768
// BAD: --resources
