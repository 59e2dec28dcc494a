cmake_minimum_required(VERSION 3.20)
if(SKBUILD)
  include(cmake/Wheel.cmake)
endif()
project(CudaTidy VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(CUDA_TIDY_WERROR "Treat compiler warnings as errors" OFF)
option(CUDA_TIDY_TESTS "Build the tests" ON)
option(CUDA_TIDY_SANITIZE "Build with ASan and UBSan" OFF)

find_package(LLVM 22.1 CONFIG HINTS /usr/lib/llvm-22)
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "Building cuda-tidy needs the development packages of LLVM and Clang 22. "
    "scripts/run and scripts/wheel install them; docs/install.md lists them.")
endif()
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_DIR}/../clang)

# What every target of ours is compiled with.
add_library(CudaTidyOptions INTERFACE)
target_include_directories(CudaTidyOptions INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(CudaTidyOptions SYSTEM INTERFACE
  ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
target_compile_options(CudaTidyOptions INTERFACE
  -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
  $<$<CXX_COMPILER_ID:Clang>:--warning-suppression-mappings=${PROJECT_SOURCE_DIR}/cmake/warnings.txt>
  $<$<BOOL:${CUDA_TIDY_WERROR}>:-Werror>
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)

if(CUDA_TIDY_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=vptr
    -fno-sanitize-recover=all -gline-tables-only)
  add_link_options(-fsanitize=address,undefined)
endif()

add_subdirectory(support)
add_subdirectory(analysis)
add_subdirectory(checks)
add_subdirectory(driver)
include(cmake/Install.cmake)

if(CUDA_TIDY_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
