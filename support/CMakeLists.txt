file(GLOB Sources CONFIGURE_DEPENDS *.cpp)
add_library(CudaTidySupport STATIC ${Sources})
target_link_libraries(CudaTidySupport PUBLIC CudaTidyOptions)
