// A fix that copies a name must not miss another check's renaming of it.
// RUN: grep -v '^//' %s > %t.cu
// RUN: %cuda-tidy --config="{Checks: '-*,cuda-thread-*,readability-identifier-naming', CheckOptions: {readability-identifier-naming.LocalVariableCase: CamelCase}}" --fix-notes %t.cu --
// RUN: FileCheck %s < %t.cu
__global__ void zero(float *p, int n) {
  int index = threadIdx.x;
// CHECK: if (Index < n) p[Index] = 0;
  p[index] = 0;
}
void run(float *p) {
  cudaMalloc(&p, 10 * sizeof(float));
  zero<<<1, 32>>>(p, 10);
}
