// RUN: %check cuda-unreported-error --no-plugin
// A library's own checker has its own way to report.
#include <cstdlib>
#include <cub/util_debug.cuh>

void libraryMacro() { CubDebugExit(cudaSetDevice(0)); }

void silent() {
  if (cudaSetDevice(0) != cudaSuccess) exit(1); // WARN: without saying
  // FIXED: cudaGetErrorString
}
