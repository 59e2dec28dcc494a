// RUN: %check cuda-unchecked-error
#include "common.cuh"
#include <cassert>
#include <cuda.h>

#define LOOKS_SAFE(call) call
#define VOID_CHECK(call) (void)(call)
#define IGNORE(call) (void)(call)
#define CLEAR(p) cudaMemset(p, 0, 4)

static cudaError_t passOn(cudaError_t status) { return status; }
static void dropIt(cudaError_t) {}
static cudaError_t insist(cudaError_t status) {
  if (status) throw status;
  return status;
}
static cudaError_t upload(float *to, float *from) { return cudaMemcpy(to, from, 4, cudaMemcpyDefault); }
static cudaError_t handled(float *p) {
  MUST(cudaMemset(p, 0, 4));
  return cudaSuccess;
}
static cudaError_t release(float *p) { return cudaFree(p); }
void checkElsewhere(const char *what);

void dropped(float *p) {
  cudaMemset(p, 0, 4); // WARN: the status of 'cudaMemset' is dropped
  // FIXED: MUST(cudaMemset(p, 0, 4));
  if (coin())
    cudaSetDevice(1); // WARN: 'cudaSetDevice' is dropped
  else
    upload(p, p); // WARN: 'upload' is dropped
  // FIXED: MUST(cudaSetDevice(1));
  // FIXED: MUST(upload(p, p));
  cuInit(0); // WARN: 'cuInit' is dropped
  // FIXED: {{^}}  cuInit(0);
  LOOKS_SAFE(cudaMemset(p, 0, 4)); // WARN: dropped by 'LOOKS_SAFE'
  VOID_CHECK(cudaMemset(p, 0, 4)); // WARN: dropped by 'VOID_CHECK'
  passOn(cudaMemset(p, 0, 4));     // WARN: dropped by 'passOn'
  dropIt(cudaMemset(p, 0, 4));     // WARN: dropped by 'dropIt'
  CLEAR(p);                        // WARN: 'cudaMemset' is dropped
  CLEAR(p + 1);                    // NOTE: also here
  assert(cudaMemset(p, 0, 4) == cudaSuccess); // WARN: read only by 'assert'
}

int stored(float *p) {
  cudaError_t status = cudaMemset(p, 0, 4); // WARN: overwritten in 'status'
  status = cudaMemset(p, 1, 4);             // NOTE: overwritten here
  if (status) return 1;
  status = cudaMemset(p, 2, 4); // WARN: read only by 'assert'
  assert(status == cudaSuccess);
  auto last = cudaMemset(p, 3, 4); // WARN: stored in 'last' and never read
  return 0;
}

template <typename T> void generic(T *p) {
  cudaMemset(p, 0, sizeof(T)); // WARN: 'cudaMemset' is dropped
}
void instantiate(int *a, double *b) { generic(a), generic(b); }

template <typename T> void neverInstantiated(T **p) {
  cudaMalloc(p, sizeof(T)); // WARN: 'cudaMalloc' is dropped
}

cudaError_t quiet(float *p, cudaStream_t stream) {
  (void)cudaMemset(p, 0, 4);
  IGNORE(cudaMemset(p, 0, 4));
  insist(cudaMemset(p, 0, 4));
  handled(p);
  cudaFree(p);
  release(p);
  cudaStreamDestroy(stream);
  cudaStreamQuery(stream);
  cudaGetLastError();
  cudaDeviceSynchronize();
  MUST(cudaGetLastError());
  cudaMemset(p, 0, 4);
  checkElsewhere("clearing");
  cudaError_t status = cudaSuccess;
  for (int i = 0; i < 3 && status == cudaSuccess; ++i)
    status = cudaMemset(p, i, 4);
  return coin() ? status : cudaMemset(p, 0, 4);
}

#define CHECK_IN_DEBUG(call)
void leftOut(float *p) {
  auto clear = [p] { return cudaMemset(p, 0, 4); };
  clear(); // WARN: is dropped
  CHECK_IN_DEBUG(cudaMemset(p, 0, 4)); // WARN: is inside 'CHECK_IN_DEBUG', which leaves it out
}

static cudaError_t wait(bool checked = true) {
  if (checked) {
    MUST(cudaDeviceSynchronize());
    return cudaSuccess;
  }
  return cudaDeviceSynchronize();
}
void byFlag() { wait(); }

bool clearsAfterFailure(float *p) {
  cudaError_t status = cudaMemset(p, 0, 4);
  if (status != cudaSuccess) {
    status = cudaGetLastError();
    return false;
  }
  return true;
}

// A failure that the code goes on to notice is an answer.
int devices() {
  int count = 0;
  cudaGetDeviceCount(&count);
  return count;
}
bool hasTwo() {
  int count;
  cudaGetDeviceCount(&count);
  return count >= 2;
}
void *pinnedOrPlain(size_t bytes) {
  void *p;
  cudaMallocHost(&p, bytes);
  return p == nullptr ? malloc(bytes) : p;
}
float *asMuchAsFits(size_t bytes) {
  float *p = nullptr;
  while (!p && (bytes /= 2))
    cudaMalloc(&p, bytes);
  return p;
}
struct Owner {
  float *data = nullptr;
  bool reserve(void **more) {
    cudaMalloc(&data, 4);
    if (!data) return false;
    cudaMallocHost(more, 4);
    if (*more == nullptr) return false;
    return true;
  }
};
void connect() {
  cudaDeviceEnablePeerAccess(1, 0);
  (void)cudaGetLastError();
}

void noAnswers(int *flag, bool early) {
  int done = 0;
  cudaMemcpy(&done, flag, 4, cudaMemcpyDefault); // WARN: 'cudaMemcpy' is dropped
  if (!done) return;
  int *p = nullptr;
  cudaMalloc(&p, 4); // WARN: 'cudaMalloc' is dropped
  if (early) MUST(cudaMemset(p, 0, 4));
  if (!p) return;
  cudaDeviceEnablePeerAccess(1, 0); // WARN: is dropped
  // FIXED: {{^}}  cudaDeviceEnablePeerAccess(1, 0);
}
