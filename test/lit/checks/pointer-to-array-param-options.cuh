// RUN: %check cuda-pointer-to-array-param --option=AllowRowIndexing=true --no-plugin
__global__ void rows(float (*image)[8]) { image[threadIdx.y][threadIdx.x] = 0; }
__global__ void one(float (*line)[8]) { (*line)[threadIdx.x] = 0; } // WARN: 'line' points to arrays // NOTE: launches in other files must change too
// FIXED: one(float *line) { line[threadIdx.x] = 0; }
