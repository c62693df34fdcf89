cmake_minimum_required(VERSION 3.10)
project(Scale LANGUAGES CXX)
if(CMAKE_VERSION VERSION_LESS 4)
  cmake_policy(SET CMP0060 OLD) # as in projects written before CMake 3.3
endif()

find_package(CUDA 9 REQUIRED)
set(CUDA_SEPARABLE_COMPILATION ON)
list(APPEND CUDA_NVCC_FLAGS -gencode arch=compute_35,code=sm_35 -DOFFSET=0.5f)
set(CMAKE_CXX_FLAGS "-Wall -O2")

cuda_add_executable(scale ../sources/main.cpp ../sources/scale.cu ../sources/multiply.cu ../sources/offset.cu)
