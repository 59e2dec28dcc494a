// RUN: %check cuda-large-local-array
// A buffer is interleaved only if nothing expects an element's neighbours beside it.
__global__ void vector(const float4 *in, float *out) {
  float a[1024]; // WARN: 'a' takes // NOTE: its address is used
  for (int i = 0; i < 256; ++i) reinterpret_cast<float4 &>(a[4 * i]) = in[i];
  *out = a[threadIdx.x];
}
__device__ float after(const float &first, int n) { return (&first)[n]; }
__global__ void reference(float *out, int n) {
  float b[1024]; // WARN: 'b' takes // NOTE: its address is used
  for (int i = 0; i < 1024; ++i) b[i] = i;
  *out = after(b[0], n);
}
__global__ void captured(float *out, int n) {
  float c[1024]; // WARN: 'c' takes
  for (int i = 0; i < 1024; ++i) c[i] = i;
  *out = c[n];
}
// FIXED: float a[1024];
// FIXED: float b[1024];
// FIXED: float c[1024];

const int Length = 1024;
__global__ void shadowed(float *out, int n) {
  float d[Length]; // WARN: 'd' takes
  for (int i = 0; i < Length; ++i) d[i] = i;
  *out = d[n];
}

void run(float4 *in, float *out, int Length, cudaStream_t s, cudaGraph_t *graph) {
  vector<<<1, 32>>>(in, out);
  reference<<<1, 32>>>(out, 1);
  // With no checker to use, a failed allocation skips the launch.
  shadowed<<<1, 32>>>(out, Length);
  // FIXED: if (cudaMalloc(&d_buffer, size_t(4096) * launch_grid.x {{.*}}) == cudaSuccess)
  // FIXED-NEXT: shadowed<<<launch_grid, launch_block>>>(out, Length, d_buffer);
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  captured<<<1, 32, 0, s>>>(out, 1);
  cudaStreamEndCapture(s, graph);
}
