// RUN: %parses %s -- -arch=sm_80

// A function has the execution spaces of all its declarations.
template <class T> struct Box {
  __host__ __device__ Box();
  __host__ __device__ T *get();
};
template <class T> Box<T>::Box() {}
template <class T> T *Box<T>::get() { return nullptr; }

int f();
__host__ __device__ int f() { return 1; }
__host__ __device__ int g();
int g() { return 2; }

__global__ void k(int *out) {
  __device__ __shared__ int sum;
  sum = f() + g() + *Box<int>().get();
  *out = sum;
}
