// RUN: %check cuda-pointer-to-array-param
// The flat index means what the subscripts meant, or there is no fix.
#include <cassert>
#include <iostream>
using namespace std;

template <typename I> __global__ void bits(float (*p)[32], I i) { p[i / 32][i & 31] = 1; } // WARN: points to arrays
// SAFE: void bits(float *p, I i) { p[size_t(i / 32) * 32 + (i & 31)] = 1; }

#ifndef REAL
#define REAL float
#endif
typedef const REAL Line[16];
__global__ void spelled(REAL (*__restrict__ out)[16], Line in[]) { out[1][2] = in[3][4]; } // WARN: 'out' // WARN: 'in'
// SAFE: void spelled(REAL *__restrict__ out, const REAL *in) { out[size_t(1) * 16 + 2] = in[size_t(3) * 16 + 4]; }

constexpr int Width = 16;
typedef float Row[Width];
namespace inner {
constexpr int Width = 4;
__global__ void byNamespace(Row *p) { p[1][2] = Width; } // WARN: points to arrays
}
template <int Width> __global__ void byTemplate(Row *p) { p[1][2] = Width; } // WARN: points to arrays
__global__ void byEnum(Row *p) { enum { Width = 2 }; p[1][2] = Width; }     // WARN: points to arrays
#define SIDE 16
typedef float Side[SIDE];
#undef SIDE
#define SIDE 8
__global__ void byMacro(Side *p) { p[1][2] = SIDE; } // WARN: points to arrays
// SAFE: byNamespace(Row *p)
// SAFE: byTemplate(Row *p)
// SAFE: byEnum(Row *p)
// SAFE: byMacro(Side *p)

__device__ int next(int *at) { return ++*at; }
__global__ void ordered(Row *p, int i) { p[i++][i++] = 1; }          // WARN: points to arrays
__global__ void called(Row *p, int i) { p[next(&i)][next(&i)] = 1; } // WARN: points to arrays
__global__ void typed(Row *p) { p[1][2] = sizeof(decltype(*p)); }    // WARN: points to arrays
__global__ void noted(Row *p) { p[1] /* row */ [2] = 0; }            // WARN: points to arrays
#ifdef TRACE
#define SHOW() printf("%f", p[0][0])
#else
#define SHOW()
#endif
__global__ void traced(Row *p) { p[1][2] = 0; SHOW(); } // WARN: points to arrays
struct Picture {
  Row *device, host[4];
  operator Row *() const { return device; }
  float *operator[](int y) { return host[y]; }
};
__global__ void converted(Row *p) { p[1][2] = 0; } // WARN: points to arrays
// SAFE: ordered(Row *p, int i)
// SAFE: called(Row *p, int i)
// SAFE: typed(Row *p)
// SAFE: noted(Row *p)
// SAFE: traced(Row *p)
// SAFE: converted(Row *p)

#ifdef LARGE
typedef float Tile[64];
#else
typedef float Tile[16];
#endif
__global__ void byBuild(Tile *p) { p[1][2] = 0; } // WARN: points to arrays
__global__ void inMacro(Row *p) { p[1][2] = 0; }  // WARN: points to arrays
#define LAUNCH(rows) inMacro<<<1, 1>>>(rows)
__global__ void hidden(Row *p) { // WARN: points to arrays
#ifdef NARROW
  const int Width = 2;
#endif
  p[1][2] = 0;
}
// SAFE: byBuild(Tile *p)
// SAFE: inMacro(Row *p)
// SAFE: hidden(Row *p)

// The text of an assertion is printed.
__global__ void asserted(Row *p) { assert(p[1][2] > 0); } // WARN: points to arrays
// SAFE: asserted(Row *p)
// FIXED: asserted(float *p) { assert(p[size_t(1) * Width + 2] > 0); }

int main() {
  float(*wide)[32] = nullptr;
  REAL(*real)[16] = nullptr;
  Row *rows = nullptr;
  Picture picture{};
  bits<<<1, 1>>>(wide, 70);
  spelled<<<1, 1>>>(real, real);
  inner::byNamespace<<<1, 1>>>(rows);
  byTemplate<8><<<1, 1>>>(rows);
  byEnum<<<1, 1>>>(rows);
  byMacro<<<1, 1>>>(rows);
  ordered<<<1, 1>>>(rows, 0);
  called<<<1, 1>>>(rows, 0);
  typed<<<1, 1>>>(rows);
  noted<<<1, 1>>>(rows);
  traced<<<1, 1>>>(rows);
  converted<<<1, 1>>>(picture);
  byBuild<<<1, 1>>>(nullptr);
  LAUNCH(rows);
  LAUNCH(rows + 1);
  hidden<<<1, 1>>>(rows);
  asserted<<<1, 1>>>(rows);
}
