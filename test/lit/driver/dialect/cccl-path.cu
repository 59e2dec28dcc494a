// RUN: %parses %s -- -arch=sm_75
// RUN: %parses --no-cache %s -- -arch=sm_75

#include <thrust/version.h>
#include <cuda/std/type_traits>
