// RUN: %check cuda-unchecked-launch --option=TrustCallers=true
__global__ void k() {}
void library() { k<<<1, 1>>>(); }
int main() {
  k<<<2, 1>>>(); // WARN: nothing reads
  // FIXED: #define CUDA_CHECK(call)
  // FIXED: k<<<2, 1>>>();
  // FIXED-NEXT: CUDA_CHECK(cudaGetLastError());
}
