// RUN: %check cuda-device-pointer-on-host,cuda-host-pointer-on-device,cuda-invalid-free,cuda-missing-sync,cuda-size-mismatch,cuda-shared-memory-overuse,cuda-pointer-to-array-param
// What the host knows at each point, whatever comes later.
#include <cstdlib>
#include <cuda.h>
#include <string>

__global__ void set(float *p) { *p = 1; }
bool isOnGpu(const void *);
void initMapping();
void adopt(void *, size_t);

bool laterQuestion(float *&d) {
  cudaMalloc(&d, 4);
  *d = 1; // WARN: the host writes through
  return isOnGpu(d);
}
void earlierQuestion(float *&d) {
  cudaMalloc(&d, 4);
  if (!isOnGpu(d)) *d = 1;
}
void laterCall() {
  float h[4], adopted[4];
  set<<<1, 1>>>(h); // WARN: uses 'h', which is host stack memory
  initMapping();
  adopt(adopted, sizeof adopted);
  set<<<1, 1>>>(adopted);
}

struct Plan { bool warm; size_t bytes; };
void changesLate(float *h, float *&d) {
  Plan plan{false, 4};
  for (int i = 0; i < 100; ++i) {
    if (plan.warm) plan.bytes = 4096;
    if (i == 10) plan.warm = true;
  }
  cudaMalloc(&d, plan.bytes);
  cudaMemcpy(d, h, 4096, cudaMemcpyHostToDevice);
}
void impossible(unsigned u, int i, float *&d) {
  cudaMalloc(&d, 4);
  if (i > 3 && i + 1 < 4) *d = 1;
  if (u + 1 < u) *d = 2; // WARN: the host writes through
}

struct Wait { ~Wait() { cudaDeviceSynchronize(); } void note() const {} };
float temporary(float *&m) {
  cudaMallocManaged(&m, 4);
  set<<<1, 1>>>(m);
  Wait().note();
  return *m;
}
struct Owner {
  float *p;
  Owner() { cudaMalloc(&p, 4); }
  ~Owner() { cudaFree(p); } // WARN: is released twice
};
struct Derived : Owner {};
void byHand() {
  Derived twice;
  twice.~Derived();
}
void deadTemporary() {
  float *p = Owner().p;
  set<<<1, 1>>>(p); // WARN: is used after it has been released
}

struct Table { int count; float *items; };
__global__ void sum(const Table *t, float *out) { for (int i = 0; i < t->count; ++i) *out += t->items[i]; }
void copiedCount(float *out, Table *&d) {
  float h[4];
  Table t{0, h};
  cudaMalloc(&d, sizeof t);
  cudaMemcpy(d, &t, sizeof t, cudaMemcpyHostToDevice);
  sum<<<1, 1>>>(d, out);
  t.count = 4;
  cudaMemcpy(d, &t, sizeof t, cudaMemcpyHostToDevice);
  sum<<<1, 1>>>(d, out); // WARN: uses 'h'
}

std::string moduleText(CUmodule module) {
  CUdeviceptr address;
  size_t bytes;
  cuModuleGetGlobal(&address, &bytes, module, "text");
  return std::string((char *)address, bytes); // WARN: runs on the host
}

struct Layout { int planes; constexpr size_t bytes() const { return planes * 8192; } };
constexpr Layout Wide{64};
void constantObject(float *p) { set<<<1, 1, Wide.bytes()>>>(p); } // WARN: 512 KiB of shared memory

__global__ void labels(const char **rows) { rows[1] = rows[rows[0][0]]; } // WARN: is given a flat buffer of 'char'
void flatText(const char *text, char *&d) {
  cudaMalloc(&d, 64);
  cudaMemcpy(d, text, 64, cudaMemcpyHostToDevice);
  labels<<<1, 1>>>((const char **)d);
}
