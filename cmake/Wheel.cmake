# The build backend sets CXX to whatever built Python. Take instead the Clang
# that comes with the LLVM we build on, and its linker.
find_program(CUDA_TIDY_CLANG NAMES clang++-22 clang-22)
if(CUDA_TIDY_CLANG AND NOT DEFINED CMAKE_CXX_COMPILER)
  get_filename_component(Tools ${CUDA_TIDY_CLANG} REALPATH)
  get_filename_component(Tools ${Tools} DIRECTORY)
  set(CMAKE_C_COMPILER ${Tools}/clang)
  set(CMAKE_CXX_COMPILER ${Tools}/clang++)
  list(APPEND CMAKE_PREFIX_PATH ${Tools}/..)
  if(EXISTS ${Tools}/ld.lld)
    set(Linker -fuse-ld=lld)
  endif()
endif()

# The machine that runs the wheel may have an older C++ library.
set(CMAKE_EXE_LINKER_FLAGS_INIT "${Linker} -static-libstdc++ -static-libgcc")
