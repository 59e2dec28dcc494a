// RUN: %parses %s -- -arch=sm_75
// RUN: %parses --no-cache %s -- -arch=sm_75

#include <cstdio>
#define S "x"
void f() { printf("a"S"b"); }
