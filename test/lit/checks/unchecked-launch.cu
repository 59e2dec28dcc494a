// RUN: %check cuda-unchecked-launch
#include "common.cuh"

__global__ void k() {}
static void check() { MUST(cudaPeekAtLastError()); }
void checkElsewhere(const char *what);
struct Guard { ~Guard() { check(); } };

void onlySynchronised() { // NOTE: callers of 'onlySynchronised' are out of sight
  k<<<1, 1>>>(); // WARN: nothing in sight reads the last error after the launch of 'k'
  // FIXED: k<<<1, 1>>>();
  // FIXED-NEXT: MUST(cudaGetLastError());
  MUST(cudaDeviceSynchronize());
}

void unbraced() {
  if (coin())
    k<<<2, 1>>>(); // WARN: nothing in sight reads
  // FIXED: if (coin())
  // FIXED-NEXT: {
  // FIXED-NEXT: k<<<2, 1>>>();
  // FIXED-NEXT: MUST(cudaGetLastError());
  // FIXED-NEXT: }
  else
    check();
}

void cleared() {
  k<<<3, 1>>>(); // WARN: nothing in sight reads
  cudaGetLastError();
}

void onOnePath() {
  k<<<4, 1>>>(); // WARN: nothing in sight reads
  if (coin()) return;
  check();
}

static void callerChecks() { k<<<1, 1>>>(); }
static void oneCallerForgets() { k<<<5, 1>>>(); } // WARN: nothing reads

int quiet() {
  if (coin()) k<<<1, 1>>>(); else k<<<1, 2>>>();
  for (int i = 0; i < 3; ++i) k<<<1, 1>>>();
  check();
  callerChecks();
  oneCallerForgets();
  checkElsewhere("kernel");
  { Guard guard; k<<<1, 1>>>(); }
  auto launch = [] { k<<<1, 1>>>(); };
  launch();
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  return cudaGetLastError();
}

int main() { oneCallerForgets(); }

struct Stage { virtual void run() = 0; };
struct Blur : Stage { void run() override { k<<<1, 1>>>(); } };
static void inTable() { k<<<1, 1>>>(); }
void indirect(Stage &stage) {
  void (*table[])() = {inTable};
  table[0]();
  stage.run();
  check();
}
