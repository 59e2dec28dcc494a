#pragma once
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>

#define MUST(call)                                                             \
  do {                                                                         \
    cudaError_t status = (call);                                               \
    if (status != cudaSuccess) {                                               \
      fprintf(stderr, "%s\n", cudaGetErrorString(status));                     \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

template <typename T> T *onDevice(size_t count) {
  T *buffer = nullptr;
  MUST(cudaMalloc(&buffer, count * sizeof(T)));
  return buffer;
}

// Things that the analyses cannot know.
bool coin();
float *somewhere();
