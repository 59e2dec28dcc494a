// RUN: %check cuda-arch-mismatch --option=DeployArchs=sm_86,sm_90 --flag=-gencode=arch=compute_80,code=sm_80
// RUN: %cuda-tidy %s --config="{CheckOptions: {cuda-arch-mismatch.DeployArchs: sm_90}}" -- -arch=sm_80 | FileCheck %s --check-prefix=JIT
// RUN: %cuda-tidy %s --config="{CheckOptions: {cuda-arch-mismatch.DeployArchs: sm_90}}" -- -arch=sm_90a | count 0
// DEFINE: %{on90} = %cuda-tidy %s --config="{CheckOptions: {cuda-arch-mismatch.DeployArchs: sm_90}}" --
// RUN: %{on90} -arch=native | count 0
// RUN: %{on90} -dc -gencode arch=compute_90,code=lto_90 | count 0
// RUN: %cuda-tidy %s -- -arch=sm_35 | FileCheck %s --check-prefix=OLD
// RUN: %cuda-tidy %s -- -arch=sm_80 | count 0

__global__ void first() {} // WARN: no machine code for sm_90, so every launch fails there with "no kernel image is available"; add '-gencode arch=compute_90,code=sm_90'
__global__ void second() {}

// JIT: warning: {{.*}}the driver compiles its PTX at start-up
// OLD: warning: CUDA {{[0-9]+}} no longer compiles for sm_35
