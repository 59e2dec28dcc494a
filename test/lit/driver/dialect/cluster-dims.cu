// RUN: %parses %s -- -arch=sm_90
// RUN: %parses --no-cache %s -- -arch=sm_90

#include <cooperative_groups.h>
__global__ void __cluster_dims__(2, 1, 1) k() { cooperative_groups::this_cluster().sync(); }
