# What the presets choose, for a build that pip starts. Each tool is used if the machine has it.

find_program(CMAKE_C_COMPILER clang-22)
find_program(CMAKE_CXX_COMPILER clang++-22)
if(NOT CMAKE_C_COMPILER OR NOT CMAKE_CXX_COMPILER)
  unset(CMAKE_C_COMPILER CACHE)
  unset(CMAKE_CXX_COMPILER CACHE)
endif()

# pip builds in a new folder each time, so ccache must see relative paths.
find_program(HEDDLE_CCACHE ccache)
if(HEDDLE_CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${CMAKE_CURRENT_SOURCE_DIR} ${HEDDLE_CCACHE})
endif()

set(Python3_EXECUTABLE ${Python_EXECUTABLE} CACHE FILEPATH "" FORCE)
