// RUN: %parses %s -- -arch=sm_75
// RUN: %parses --no-cache %s -- -arch=sm_75

#include <omp.h>
int f() { return omp_get_max_threads(); }
