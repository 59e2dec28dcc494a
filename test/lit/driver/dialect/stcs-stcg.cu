// RUN: %parses %s -- -arch=sm_75
// RUN: %parses --no-cache %s -- -arch=sm_75

__global__ void k(float *p, int4 *q) { __stcs(p, 1.f); __stcg(q, q[1]); __stwb(p, __ldca(p) + __ldlu(p)); }
