// RUN: %parses %s -- -arch=sm_75
// RUN: %parses --no-cache %s -- -arch=sm_75

#include <cstddef>
int a(int x) { return max(x, 1); }
float b(float x) { return min(x, 0.5f); }
size_t c(size_t x) { return max(x, (size_t)16); }
