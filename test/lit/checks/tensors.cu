// REQUIRES: pytorch
// RUN: env PYTHONPATH=%pytorch NVCC_APPEND_FLAGS="-std=c++20 -isystem %pytorch/torch/include" %check cuda-thread-out-of-bounds,cuda-host-pointer-on-device,cuda-device-pointer-on-host,cuda-size-mismatch --no-plugin
#include <ATen/ATen.h>

__device__ int id() { return blockIdx.x * blockDim.x + threadIdx.x; }
__global__ void guarded(float *p, int64_t n) { if (id() < n) p[id()] = 1; }
__global__ void made(float *p) { p[id()] += 1; } // WARN: past 't', which holds 1,000 when 'n' is 1,000
__global__ void alike(float *p) { p[id()] += 1; } // WARN: when 'x.numel()' is 1,000
__global__ void rows(float *p, int m, int n) {
  if (id() < m) p[blockIdx.y * n + id()] += 1; // WARN: when 'x.size(0)' is
}
__global__ void asserted(float *p) { p[id()] = 1; }

void overruns(int n, const at::Tensor &x) {
  auto t = at::empty({n}, at::device(at::kCUDA).dtype(at::kFloat));
  made<<<(n + 255) / 256, 256>>>(t.data_ptr<float>());
  guarded<<<(n + 255) / 256, 256>>>(t.data_ptr<float>(), t.size(-1));
  auto like = at::empty_like(x);
  alike<<<(x.numel() + 255) / 256, 256>>>(like.data_ptr<float>());
  auto table = at::zeros({x.size(0), x.size(1)}, x.options());
  rows<<<dim3((x.size(1) + 63) / 64, x.size(0)), 64>>>(table.data_ptr<float>(), x.size(0), x.size(1));
  TORCH_CHECK(x.numel() % 256 == 0, "whole blocks");
  asserted<<<(x.numel() + 255) / 256, 256>>>(like.data_ptr<float>());
}

float places(const at::Tensor &x, at::Device any) {
  auto cpu = at::zeros({256}, at::kFloat), gpu = at::zeros({256}, at::kCUDA);
  guarded<<<1, 256>>>(cpu.data_ptr<float>(), 256); // WARN: uses 'cpu', which is host heap memory
  auto pinned = at::zeros({256}, at::TensorOptions().pinned_memory(true));
  auto elsewhere = at::zeros({256}, at::TensorOptions().device(any)), moved = cpu.to(at::kCUDA);
  guarded<<<1, 256>>>(pinned.data_ptr<float>(), 256);
  guarded<<<1, 256>>>(elsewhere.data_ptr<float>(), 256);
  guarded<<<1, 256>>>(moved.data_ptr<float>(), 256);
  gpu.resize_({512});
  guarded<<<2, 256>>>(gpu.data_ptr<float>(), 512);
  auto result = at::zeros({1}, at::device(at::kCUDA));
  return x.data_ptr<float>()[0] + cpu.data_ptr<float>()[0] +
         result.data_ptr<float>()[0]; // WARN: the host reads through 'result'
}

void bytes(at::Tensor t) {
  cudaMemset(t.data_ptr<float>(), 0, t.numel() * sizeof(float));
  cudaMemset(t.data_ptr<float>(), 0, t.numel()); // WARN: bytes
  // FIXED: t.numel() * sizeof(
}
