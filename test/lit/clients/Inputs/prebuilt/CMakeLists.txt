# Stands in for the project when a test builds the wheel: it installs the build
# in PREBUILT, by that build's own rules.
cmake_minimum_required(VERSION 3.20)
project(Prebuilt NONE)
add_custom_target(cuda-tidy)
install(SCRIPT ${PREBUILT}/cmake_install.cmake COMPONENT driver)
