//===--- RemovedApi.cpp - What CUDA no longer has -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/cuda/RemovedApi.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda {

using enum RemovedName::Form;

// clang-format off
static constexpr llvm::StringLiteral TextureObject = "a texture object from 'cudaCreateTextureObject'";
static constexpr RemovedName Table[] = {
  {"cudaThreadSynchronize", Function, 13, "cudaDeviceSynchronize", true},
  {"cudaThreadExit", Function, 13, "cudaDeviceReset", true},
  {"cudaThreadSetLimit", Function, 13, "cudaDeviceSetLimit", true},
  {"cudaThreadGetLimit", Function, 13, "cudaDeviceGetLimit", true},
  {"cudaThreadSetCacheConfig", Function, 13, "cudaDeviceSetCacheConfig", true},
  {"cudaThreadGetCacheConfig", Function, 13, "cudaDeviceGetCacheConfig", true},
  {"cudaLaunchCooperativeKernelMultiDevice", Function, 13, "one 'cudaLaunchCooperativeKernel' a device"},
  {"cudaSetDoubleForDevice", Function, 13, "the value as it is"},
  {"cudaSetDoubleForHost", Function, 13, "the value as it is"},
  {"cudaProfilerInitialize", Function, 12, "Nsight Systems' own options"},
  {"cudaBindTexture", Function, 12, TextureObject},
  {"cudaBindTexture2D", Function, 12, TextureObject},
  {"cudaBindTextureToArray", Function, 12, TextureObject},
  {"cudaBindTextureToMipmappedArray", Function, 12, TextureObject},
  {"cudaGetTextureReference", Function, 12, TextureObject},
  {"cudaGetTextureAlignmentOffset", Function, 12, TextureObject},
  {"cudaUnbindTexture", Function, 12, "'cudaDestroyTextureObject'"},
  {"cudaBindSurfaceToArray", Function, 12, "a surface object from 'cudaCreateSurfaceObject'"},
  {"cudaGetSurfaceReference", Function, 12, "a surface object from 'cudaCreateSurfaceObject'"},
  {"texture", Template, 12, TextureObject},
  {"surface", Template, 12, "a surface object from 'cudaCreateSurfaceObject'"},
  {"__shfl", Maskless, 13, "__shfl_sync"},
  {"__shfl_up", Maskless, 13, "__shfl_up_sync"},
  {"__shfl_down", Maskless, 13, "__shfl_down_sync"},
  {"__shfl_xor", Maskless, 13, "__shfl_xor_sync"},
  {"__any", Maskless, 13, "__any_sync"},
  {"__all", Maskless, 13, "__all_sync"},
  {"__ballot", Maskless, 13, "__ballot_sync"},
  {"clockRate", DeviceProperty, 13, "cudaDevAttrClockRate"},
  {"memoryClockRate", DeviceProperty, 13, "cudaDevAttrMemoryClockRate"},
  {"computeMode", DeviceProperty, 13, "cudaDevAttrComputeMode"},
  {"deviceOverlap", DeviceProperty, 13, "cudaDevAttrAsyncEngineCount"},
  {"kernelExecTimeoutEnabled", DeviceProperty, 13, "cudaDevAttrKernelExecTimeout"},
  {"singleToDoublePrecisionPerfRatio", DeviceProperty, 13, "cudaDevAttrSingleToDoublePrecisionPerfRatio"},
  {"maxTexture1DLinear", DeviceProperty, 13, "cudaDevAttrMaxTexture1DLinearWidth"},
  {"cutil.h", Header, 0, "your own error check, and CUDA events for timing"},
  {"cutil_inline.h", Header, 0, "your own error check, and CUDA events for timing"},
  {"cutil_inline_runtime.h", Header, 0, "your own error check"},
  {"cutil_gl_inline.h", Header, 0, "'helper_gl.h' from NVIDIA's CUDA samples"},
  {"cutil_gl_error.h", Header, 0, "'helper_gl.h' from NVIDIA's CUDA samples"},
  {"cutil_math.h", Header, 0, "'helper_math.h' from NVIDIA's CUDA samples"},
  {"shrUtils.h", Header, 0, "'helper_functions.h' from NVIDIA's CUDA samples"},
  {"shrQATest.h", Header, 0, "'helper_functions.h' from NVIDIA's CUDA samples"},
  {"nvToolsExt.h", Header, 13, "'nvtx3/nvToolsExt.h'"},
};
// clang-format on

llvm::ArrayRef<RemovedName> removedNames() { return Table; }

const RemovedName *findRemovedName(StringRef Name) {
  static const llvm::StringMap<const RemovedName *> ByName = [] {
    llvm::StringMap<const RemovedName *> Map;
    for (const RemovedName &Row : Table)
      Map[Row.Name] = &Row;
    return Map;
  }();
  return ByName.lookup(Name);
}

const RemovedName *findRemovedHeader(StringRef Included) {
  const RemovedName *Row =
      Included.starts_with("nvtx3")
          ? nullptr
          : findRemovedName(llvm::sys::path::filename(Included));
  return Row && Row->Is == Header ? Row : nullptr;
}

} // namespace clang::tidy::cuda
