file(GLOB_RECURSE Sources CONFIGURE_DEPENDS *.cpp)
add_library(CudaTidyChecks OBJECT ${Sources})
target_link_libraries(CudaTidyChecks PUBLIC CudaTidyOptions)
target_precompile_headers(CudaTidyChecks REUSE_FROM CudaTidyAnalysis)

# The plugin links no LLVM library: the clang-tidy that loads it has them all.
add_library(CudaTidy MODULE)
target_link_libraries(CudaTidy PRIVATE CudaTidyChecks CudaTidyAnalysis CudaTidySupport)
set_target_properties(CudaTidy PROPERTIES PREFIX "")
