heddle_layer(heddle_cpu_exec
  SOURCES
    block.cpp bulk_copy.cpp cluster.cpp collectives.cpp deadline.cpp deferred_updates.cpp device_runtime.cpp faults.cpp
    fibers.cpp grid.cpp
    lane_functions.cpp matrix.cpp observer.cpp pages.cpp printf.cpp probes.cpp runtime_functions.cpp
    sampler.cpp scheduler.cpp shared_signal.cpp threads.cpp warpgroup.cpp
  PUBLIC heddle_cpu_abi
  PRIVATE Boost::context)

# A fault leaves a fiber's stack by longjmp, which the fortified form takes for corruption.
target_compile_options(heddle_cpu_exec PRIVATE -U_FORTIFY_SOURCE)
# Nor can a sanitizer follow the frames of stacks that are switched and abandoned.
target_compile_options(heddle_cpu_exec PRIVATE ${HEDDLE_FIBER_OPTIONS})
set_source_files_properties(lane_functions.cpp PROPERTIES COMPILE_OPTIONS -frounding-math)
set_source_files_properties(probes.cpp PROPERTIES COMPILE_OPTIONS -O3)
# Their vectors never cross a call, and a fused multiply-add must be asked for.
set_source_files_properties(matrix.cpp sampler.cpp warpgroup.cpp
  PROPERTIES COMPILE_OPTIONS "-Wno-psabi;-ffp-contract=off;-O3")
