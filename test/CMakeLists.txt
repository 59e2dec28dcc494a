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
target_include_directories(unit-tests SYSTEM PRIVATE ${CUDA_TIDY_CUDA_INCLUDE})
# The tests' own code need not be fast, and this halves their build.
target_compile_options(unit-tests PRIVATE -O0)
target_precompile_headers(unit-tests PRIVATE
  <clang-tidy/ClangTidyCheck.h> <gmock/gmock.h> <gtest/gtest.h>)

include(GoogleTest)
gtest_discover_tests(unit-tests DISCOVERY_MODE PRE_TEST)

configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
configure_file(lit/.clang-tidy lit/.clang-tidy COPYONLY)
file(GLOB_RECURSE LitTests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/lit
  lit/*.cu lit/*.cuh lit/*.cpp lit/*.c lit/*.test)
list(FILTER LitTests EXCLUDE REGEX "(^|/)Inputs/")
foreach(Test IN LISTS LitTests)
  add_test(NAME lit/${Test} COMMAND ${CUDA_TIDY_LIT} -v ${CMAKE_CURRENT_BINARY_DIR}/lit/${Test})
  set_tests_properties(lit/${Test} PROPERTIES SKIP_REGULAR_EXPRESSION "UNSUPPORTED: cuda-tidy")
endforeach()

# Each fuzz/NAME.cpp starts from fuzz/NAME.seed. Coverage guides it only in a
# build with CUDA_TIDY_SANITIZE; elsewhere the test is a short random run.
file(GLOB Fuzzers CONFIGURE_DEPENDS fuzz/*.cpp)
foreach(Source IN LISTS Fuzzers)
  get_filename_component(Name ${Source} NAME_WE)
  add_executable(${Name} ${Source})
  target_link_libraries(${Name} PRIVATE CudaTidyDriver)
  target_link_options(${Name} PRIVATE -fsanitize=fuzzer)
  add_test(NAME fuzz/${Name} COMMAND ${Name} -seed=1 -runs=20000 -keep_seed=1
    -seed_inputs=${CMAKE_CURRENT_SOURCE_DIR}/fuzz/${Name}.seed)
endforeach()
