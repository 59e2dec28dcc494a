# CudaTidyClang: clang-tidy with all its checks, Clang and LLVM, linked
# statically. That starts several times faster than the shared libraries, which
# are what the packaged CMake targets would pull in.

file(GLOB TidyModules ${LLVM_LIBRARY_DIR}/libclangTidy*Module.a)
file(GLOB ClangArchives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a)
list(FILTER ClangArchives EXCLUDE REGEX "Tidy(Main|Plugin)|Daemon|clangDoc")

set(LLVMArchives "")
foreach(Name
    Analysis AsmParser BinaryFormat BitReader BitWriter BitstreamReader Core
    DebugInfoBTF DebugInfoCodeView DebugInfoDWARF DebugInfoDWARFLowLevel
    DebugInfoGSYM DebugInfoMSF DebugInfoPDB Demangle FrontendAtomic
    FrontendDirective FrontendDriver FrontendHLSL FrontendOffloading
    FrontendOpenMP IRReader MC MCParser Object ObjectYAML Option Plugins
    ProfileData Remarks ScalarOpts Support SupportLSP Symbolize TargetParser
    TextAPI TransformUtils WindowsDriver)
  list(APPEND LLVMArchives ${LLVM_LIBRARY_DIR}/libLLVM${Name}.a)
endforeach()

add_library(CudaTidyClang INTERFACE)
target_link_libraries(CudaTidyClang INTERFACE
  -Wl,--start-group ${ClangArchives} ${LLVMArchives} -Wl,--end-group)

# What LLVM's support library needs from the system. Only the shared objects
# are required, not their development packages.
get_target_property(SupportNeeds LLVMSupport INTERFACE_LINK_LIBRARIES)
foreach(Need "ZLIB;libz.so.1" "zstd;libzstd.so.1")
  list(GET Need 0 Name)
  list(GET Need 1 File)
  if(SupportNeeds MATCHES ${Name})
    find_library(CUDA_TIDY_${Name} ${File} HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
    target_link_libraries(CudaTidyClang INTERFACE ${CUDA_TIDY_${Name}})
  endif()
endforeach()
target_link_libraries(CudaTidyClang INTERFACE ${CMAKE_DL_LIBS} pthread)
target_link_options(CudaTidyClang INTERFACE -Wl,--as-needed -Wl,--gc-sections)

# A module registers itself if the linker is made to keep its anchor.
foreach(Archive IN LISTS TidyModules)
  string(REGEX REPLACE ".*libclangTidy(.*)\\.a" "\\1AnchorSource" Anchor ${Archive})
  string(LENGTH ${Anchor} Length)
  target_link_options(CudaTidyClang INTERFACE
    -Wl,--undefined=_ZN5clang4tidy${Length}${Anchor}E)
endforeach()
