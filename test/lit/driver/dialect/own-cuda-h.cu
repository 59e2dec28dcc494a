// RUN: %parses %s -- -I%S/Inputs/own-headers
// RUN: %parses --no-cache %s -- -I%S/Inputs/own-headers

#include "cuda.h"
__global__ void k() {}
