// RUN: %check cuda-large-host-array
// Each of these could tell the heap from the stack, so no fix changes the file.
#include <csetjmp>
#include <cstdlib>
#include <iterator>
#include <type_traits>
#define LENGTH(x) std::extent<decltype(x)>::value

struct alignas(64) Wide { float lanes[16]; };
typedef char Paged[1 << 20] __attribute__((aligned(4096)));
struct Pooled {
  float value;
  static void *operator new[](size_t);
  static void operator delete[](void *);
};
void use(const void *);

void byClass() { Wide a[20000]; use(a); }            // WARN: 'a' takes
void byTypedef() { Paged a; use(a); }                // WARN: 'a' takes
void byAllocator() { Pooled a[300000]; use(a); }     // WARN: 'a' takes
void byString() { char a[1 << 20] = {"x"}; use(a); } // WARN: 'a' takes
void bySelf() { void *a[200000] = {a}; use(a); }     // WARN: 'a' takes
size_t byType() { float a[300000]; return LENGTH(a); } // WARN: 'a' takes
size_t byConstant() {
  float a[300000]; // WARN: 'a' takes
  constexpr size_t n = std::size(a);
  return n;
}
size_t byOtherBuild() {
  float a[300000]; // WARN: 'a' takes
#ifdef COUNTS
  return LENGTH(a);
#endif
  return 0;
}
void byJump(jmp_buf back) { float a[300000]; use(a); longjmp(back, 1); } // WARN: 'a' takes
struct Whole { char bytes[600000]; };
void byBinding(Whole &w) { auto [bytes] = w; use(bytes); } // WARN: takes
namespace own {
namespace std {}
void byName() { float a[300000]; use(a); } // WARN: 'a' takes
} // namespace own
