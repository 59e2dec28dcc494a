# The component `driver` is also the content of the wheel. All of it is found
# relative to the binary, so the prefix may be moved.
install(TARGETS cuda-tidy RUNTIME DESTINATION bin COMPONENT driver)
install(DIRECTORY driver/include DESTINATION share/cuda-tidy COMPONENT driver)
install(DIRECTORY ${CUDA_TIDY_RESOURCE_DIR}/include/
  DESTINATION share/cuda-tidy/clang/include COMPONENT driver)
install(FILES cmake/CudaTidyConfig.cmake DESTINATION share/cmake/CudaTidy COMPONENT driver)
install(DIRECTORY docs/ DESTINATION share/doc/cuda-tidy COMPONENT driver)
install(FILES LICENSE DESTINATION share/doc/cuda-tidy COMPONENT driver)
install(TARGETS CudaTidy LIBRARY DESTINATION lib COMPONENT plugin)
