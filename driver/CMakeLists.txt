include(${PROJECT_SOURCE_DIR}/cmake/StaticClang.cmake)

add_custom_command(OUTPUT Options.inc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen -gen-opt-parser-defs
          -I ${LLVM_INCLUDE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/config/Options.td -o Options.inc
  DEPENDS config/Options.td)

file(GLOB Pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/cuda-*.md)
add_custom_command(OUTPUT CheckDocs.inc
  COMMAND ${CMAKE_COMMAND} -DDOCS=${PROJECT_SOURCE_DIR}/docs/checks -DOUTPUT=CheckDocs.inc
          -P ${PROJECT_SOURCE_DIR}/cmake/EmbedDocs.cmake
  DEPENDS ${Pages} ${PROJECT_SOURCE_DIR}/cmake/EmbedDocs.cmake)

file(GLOB_RECURSE Sources CONFIGURE_DEPENDS *.cpp)
list(FILTER Sources EXCLUDE REGEX "/(Main|NoZ3)\\.cpp$")
add_library(CudaTidyDriver STATIC ${Sources} Options.inc CheckDocs.inc)
target_include_directories(CudaTidyDriver SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(CudaTidyDriver PUBLIC CudaTidySupport CudaTidyClang)
target_sources(CudaTidyClang INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/cli/NoZ3.cpp)
if(CUDA_TIDY_SANITIZE)
  # Coverage for the fuzzers, which a precompiled header must share.
  target_compile_options(CudaTidyDriver PRIVATE -fsanitize=fuzzer-no-link)
  get_target_property(Precompiled CudaTidyAnalysis PRECOMPILE_HEADERS)
  target_precompile_headers(CudaTidyDriver PRIVATE ${Precompiled})
else()
  target_precompile_headers(CudaTidyDriver REUSE_FROM CudaTidyAnalysis)
endif()

add_executable(cuda-tidy cli/Main.cpp)
set_source_files_properties(cli/Main.cpp lsp/Server.cpp report/Sarif.cpp PROPERTIES
  COMPILE_DEFINITIONS CUDA_TIDY_VERSION="${PROJECT_VERSION}")
target_link_libraries(cuda-tidy PRIVATE CudaTidyDriver CudaTidyChecks CudaTidyAnalysis)
# Relocating a binary of this size would take longer than checking a file.
target_link_options(cuda-tidy PRIVATE -no-pie)
# Plugins find Clang in the program that loads them.
set_target_properties(cuda-tidy PROPERTIES ENABLE_EXPORTS ON)

# The binary looks for its headers in ../share/cuda-tidy.
set(CUDA_TIDY_RESOURCE_DIR ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR} CACHE INTERNAL "")
set(Data ${PROJECT_BINARY_DIR}/share/cuda-tidy)
file(MAKE_DIRECTORY ${Data}/clang)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${Data}/include SYMBOLIC)
file(CREATE_LINK ${CUDA_TIDY_RESOURCE_DIR}/include ${Data}/clang/include SYMBOLIC)
