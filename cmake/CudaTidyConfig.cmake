# Lints the CUDA sources of a target, which <LANG>_CLANG_TIDY leaves out.
#
#   find_package(CudaTidy REQUIRED)
#   cuda_tidy(<target> [ALL] [ARGS <cuda-tidy flag>...])
#
# This adds the target <target>-cuda-tidy, and `cuda-tidy` for all of them. With
# ALL it is part of the default build, and runs once <target> is built.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(CudaTidy_FOUND FALSE)
  set(CudaTidy_NOT_FOUND_MESSAGE "cuda_tidy() needs CMake 3.20 or later")
  return()
endif()
find_program(CudaTidy_EXECUTABLE cuda-tidy HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin")
if(NOT CudaTidy_EXECUTABLE)
  set(CudaTidy_FOUND FALSE)
  set(CudaTidy_NOT_FOUND_MESSAGE "the program cuda-tidy was not found; set CudaTidy_EXECUTABLE")
  return()
endif()

function(cuda_tidy Target)
  cmake_parse_arguments(PARSE_ARGV 1 Given ALL "" ARGS)
  if(NOT TARGET ${Target} OR DEFINED Given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: cuda_tidy(<target> [ALL] [ARGS <flag>...])")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Make|Ninja")
    message(FATAL_ERROR "cuda_tidy() needs compile commands, so a Makefile or Ninja generator")
  endif()
  set_property(TARGET ${Target} PROPERTY EXPORT_COMPILE_COMMANDS ON)

  # The expression also sees sources that are added later or on a condition.
  set(Files "$<FILTER:$<TARGET_PROPERTY:${Target},SOURCES>,INCLUDE,[.]cu$>")
  get_target_property(Folder ${Target} SOURCE_DIR)
  get_target_property(Sources ${Target} SOURCES)
  get_target_property(Built ${Target} BINARY_DIR)
  set(Moved "")
  set(Generated "")
  foreach(Written IN LISTS Sources)
    if(Written MATCHES "[$]<")
      continue()
    endif()
    get_filename_component(Source "${Written}" ABSOLUTE BASE_DIR "${Folder}")
    # As CMake does, look for a relative source in the binary folder too.
    if(NOT EXISTS "${Source}" AND NOT IS_ABSOLUTE "${Written}")
      get_filename_component(Source "${Written}" ABSOLUTE BASE_DIR "${Built}")
      if(Source MATCHES "[.]cu$")
        string(REGEX REPLACE "[^A-Za-z0-9_/]" "." Pattern "${Written}")
        string(APPEND Moved "|${Pattern}")
        string(APPEND Files "$<SEMICOLON>${Source}")
      endif()
    endif()
    get_source_file_property(IsGenerated "${Source}" TARGET_DIRECTORY ${Target} GENERATED)
    if(IsGenerated AND Built STREQUAL CMAKE_CURRENT_BINARY_DIR)
      list(APPEND Generated "${Source}")
    endif()
    if(NOT Source MATCHES "[.]cu$" AND (IsGenerated OR EXISTS "${Source}"))
      get_source_file_property(Language "${Source}" TARGET_DIRECTORY ${Target} LANGUAGE)
      if(Language STREQUAL "CUDA")
        string(APPEND Files "$<SEMICOLON>${Source}")
      endif()
    endif()
  endforeach()
  set(Files "$<FILTER:${Files},EXCLUDE,^([.]${Moved})$>")
  set(Files "$<FILTER:${Files},INCLUDE,.>")

  set(When "")
  get_target_property(Before ${Target} MANUALLY_ADDED_DEPENDENCIES)
  if(Given_ALL)
    set(When ALL)
    set(Before ${Target})
  endif()
  # Given no file, cuda-tidy would take the whole build.
  set(Nothing "${CMAKE_COMMAND}$<SEMICOLON>-E$<SEMICOLON>true")
  add_custom_target(${Target}-cuda-tidy ${When}
    COMMAND "$<IF:$<BOOL:${Files}>,${CudaTidy_EXECUTABLE},${Nothing}>"
            -p "${CMAKE_BINARY_DIR}" ${Given_ARGS} "${Files}"
    DEPENDS ${Generated}
    WORKING_DIRECTORY "${Folder}"
    COMMENT "Linting the CUDA sources of ${Target}"
    COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)
  if(Before)
    add_dependencies(${Target}-cuda-tidy ${Before})
  endif()
  if(NOT TARGET cuda-tidy)
    add_custom_target(cuda-tidy)
  endif()
  add_dependencies(cuda-tidy ${Target}-cuda-tidy)
endfunction()
