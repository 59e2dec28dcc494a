find_package(GTest REQUIRED)
find_program(CUDA_TIDY_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
find_path(CUDA_TIDY_CUDA_INCLUDE cuda_runtime.h REQUIRED
  HINTS ENV CUDA_PATH ENV CUDA_HOME /usr/local/cuda /opt/cuda
  PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include targets/sbsa-linux/include)

file(GLOB_RECURSE Sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${Sources})
target_link_libraries(unit-tests PRIVATE
  CudaTidyDriver CudaTidyChecks CudaTidyAnalysis GTest::gmock GTest::gtest_main)
target_compile_definitions(unit-tests PRIVATE
  CUDA_TIDY_CUDA_INCLUDE="${CUDA_TIDY_CUDA_INCLUDE}"
  CUDA_TIDY_RESOURCE_DIR="${CUDA_TIDY_RESOURCE_DIR}"
  CUDA_TIDY_DIALECT_INCLUDE="${PROJECT_SOURCE_DIR}/driver/include")
# The tests' own code need not be fast, and this halves their build.
target_compile_options(unit-tests PRIVATE -O0)
target_precompile_headers(unit-tests PRIVATE
  <clang-tidy/ClangTidyCheck.h> <gmock/gmock.h> <gtest/gtest.h>)

include(GoogleTest)
gtest_discover_tests(unit-tests DISCOVERY_MODE PRE_TEST)

configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
file(GLOB_RECURSE LitTests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/lit
  lit/*.cu lit/*.cuh lit/*.cpp lit/*.test)
list(FILTER LitTests EXCLUDE REGEX "(^|/)Inputs/")
foreach(Test IN LISTS LitTests)
  add_test(NAME lit/${Test} COMMAND ${CUDA_TIDY_LIT} -v ${CMAKE_CURRENT_BINARY_DIR}/lit/${Test})
  set_tests_properties(lit/${Test} PROPERTIES SKIP_REGULAR_EXPRESSION "UNSUPPORTED: cuda-tidy")
endforeach()
