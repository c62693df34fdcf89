# Instruments Heddle's own code. The presets asan, tsan and fuzz choose: see docs/testing.md.

set(HEDDLE_SANITIZER "" CACHE STRING "asan (with UBSan), tsan, fuzz (asan with coverage), or empty")
if(NOT HEDDLE_SANITIZER)
  return()
endif()

if(HEDDLE_SANITIZER STREQUAL "tsan")
  set(flags -fsanitize=thread)
  # The compiler, the parser and the passes share nothing between threads, and are built as for a release.
  set(threaded heddle_support heddle_driver_boundary heddle_cuda heddle_runtime heddle_cpu_exec heddle_cpu_jit
    heddle_cpu_device heddle_cpu driver_test)
  add_compile_options("$<$<IN_LIST:$<TARGET_PROPERTY:NAME>,${threaded}>:${flags};-O1;-gline-tables-only>")
  set(HEDDLE_FIBER_OPTIONS "SHELL:-mllvm -tsan-instrument-func-entry-exit=0")
else()
  # The check of function types reads a signature before the callee, which compiled kernels do not have. And
  # callers may pass any int for an enum of the API, which is safe without -fstrict-enums.
  set(flags -fsanitize=address,undefined -fno-sanitize=function,enum -fno-sanitize-recover=all)
  set(HEDDLE_FIBER_OPTIONS "SHELL:-mllvm -asan-stack=0")
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS")
  add_compile_options(${flags})
endif()
add_link_options(${flags})

if(HEDDLE_SANITIZER STREQUAL "fuzz")
  add_compile_options(-fsanitize=fuzzer-no-link)
  return()
endif()

# The tests' programs are built as users build theirs, so they get the runtime by LD_PRELOAD.
execute_process(COMMAND ${CMAKE_CXX_COMPILER}
    -print-file-name=libclang_rt.${HEDDLE_SANITIZER}-${CMAKE_SYSTEM_PROCESSOR}.so
  OUTPUT_VARIABLE HEDDLE_SANITIZER_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE)
get_filename_component(folder ${HEDDLE_SANITIZER_RUNTIME} DIRECTORY)
add_link_options(-shared-libsan LINKER:-rpath,${folder})
