// Advice that would break device code is withheld there, and only there.
//
// RUN: %cuda-tidy %s --checks='-*,performance-unnecessary-value-param,readability-use-std-min-max,modernize-avoid-c-arrays,readability-non-const-parameter' \
// RUN:   -- --extended-lambda | FileCheck --implicit-check-not=warning: %s

struct Big {
  __host__ __device__ Big(const Big &);
  int size;
};

__global__ void kernel(Big big, int *out) {
  int local[4] = {big.size};
  int top = local[0];
  if (top < out[0])
    top = out[0];
  out[0] = top;
}

__device__ void store(int *out) { asm("st.u32 [%0], 1;" ::"l"(out)); }

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[performance-unnecessary-value-param]
int host(Big big, int other) {
  auto onDevice = [] __device__(int i) {
    int table[2] = {1, 2};
    return table[i];
  };
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[modernize-avoid-c-arrays]
  int local[4] = {big.size};
  int top = local[0];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[readability-use-std-min-max]
  if (top < other)
    top = other;
  return top;
}
