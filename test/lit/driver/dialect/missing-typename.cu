// RUN: %parses %s -- -arch=sm_75
// RUN: %parses --no-cache %s -- -arch=sm_75

template <int N> struct Seq { using Type = int; };
struct Opt {
  __device__ Opt(float, int) {}
  template <class... A> __device__ Opt(A... a) : Opt(1.f, Seq<sizeof...(A)>::Type()) {}
};
__global__ void k() { Opt o('a'); }
