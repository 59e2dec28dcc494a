// RUN: %parses %s -- -arch=sm_80 -std=c++17

__global__ void k(float *p) {
  static constexpr char mode[] = ".rn";
#ifdef __CUDA_ARCH__
  asm("add%1.f32 %0, %0, %0;" : "+f"(*p) : "C"(mode));
#endif
#pragma unroll
  if (p[1])
    p[0] = 0;
#pragma unroll -1
  for (int i = 0; i < 4; ++i)
    p[i] = 0;
}

__device__ int once(int &n) { return *(volatile typeof(n) *)&n; }

unsigned f(unsigned n) {
  unsigned counts[n] = {0};
  return umin(counts[0], n);
}

template <bool B> struct Impl {
  template <bool C> int get(int) { return C; }
};
template <bool B> struct Outer {
  Impl<B> impl;
  template <bool C> int get(int n) { return impl.get<C>(n); }
};
int g() { return Outer<true>().get<false>(1); }
