# Everything Heddle takes from the system. scripts/setup installs it on Debian, and environment.yml lists it
# for conda.

# Unless `variable` says that something was found, adds its packages to the one message at the end.
function(heddle_require variable debian conda)
  if(NOT ${variable})
    set_property(GLOBAL APPEND PROPERTY HEDDLE_MISSING "${debian} (on conda-forge, ${conda})")
  endif()
endfunction()

find_package(Threads REQUIRED)
find_package(Python3 QUIET COMPONENTS Interpreter)
heddle_require(Python3_FOUND python3-pip pip)
find_package(fmt QUIET)
heddle_require(fmt_FOUND libfmt-dev fmt)
find_package(nlohmann_json QUIET)
heddle_require(nlohmann_json_FOUND nlohmann-json3-dev nlohmann_json)
if(NOT DEFINED ENV{CONDA_PREFIX})  # conda-forge has only the shared library
  set(Boost_USE_STATIC_LIBS ON)
endif()
find_package(Boost QUIET CONFIG COMPONENTS context)
heddle_require(boost_context_FOUND libboost-context-dev libboost-devel)
# Header-only, so that Heddle's libraries need nothing but libc and libstdc++ on a GPU machine.
find_path(XXHASH_INCLUDE_DIR xxhash.h)
heddle_require(XXHASH_INCLUDE_DIR libxxhash-dev xxhash)
# The archive, so that cuBLAS has a copy of its own: see src/blas/cpu/private_copy.cpp.
find_library(OPENBLAS_ARCHIVE libopenblas.a)
heddle_require(OPENBLAS_ARCHIVE libopenblas-dev openblas)
find_path(OPENBLAS_INCLUDE_DIR openblas_config.h PATH_SUFFIXES openblas)
# Not by its CMake package, which on Debian needs OpenCL's headers.
find_library(ONEDNN_LIBRARY dnnl)
heddle_require(ONEDNN_LIBRARY libdnnl-dev onednn)
find_path(ONEDNN_INCLUDE_DIR dnnl.h)

find_package(LLVM 22.1 QUIET CONFIG HINTS $ENV{CONDA_PREFIX} /usr/lib/llvm-22)
heddle_require(LLVM_FOUND llvm-22-dev llvmdev)
find_program(HEDDLE_CLANG clang++ HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
heddle_require(HEDDLE_CLANG clang-22 clangxx)
find_path(CLANG_INCLUDE_DIR clang/AST/Decl.h HINTS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
heddle_require(CLANG_INCLUDE_DIR libclang-22-dev clangdev)
find_library(CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
heddle_require(CLANG_LIBRARY libclang-cpp22-dev libclang-cpp)

if(HEDDLE_BUILD_TESTS)
  find_package(GTest QUIET)
  heddle_require(GTest_FOUND libgtest-dev gtest)
endif()

get_property(missing GLOBAL PROPERTY HEDDLE_MISSING)
if(missing)
  list(JOIN missing "\n  " missing)
  message(FATAL_ERROR "Install these packages, or run scripts/setup:\n  ${missing}\n"
    "Where the system has no LLVM 22, get it from https://apt.llvm.org or with environment.yml.")
endif()

add_library(heddle_llvm INTERFACE)
target_include_directories(heddle_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(heddle_llvm INTERFACE LLVM)
