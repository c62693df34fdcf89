heddle_layer(heddle_cpu_simt AS_ONE_FILE
  SOURCES
    access_runs.cpp address.cpp agreement.cpp canonical_nans.cpp control_flow.cpp defer_updates.cpp frames.cpp
    inline_calls.cpp interleave.cpp lane_values.cpp local_memory.cpp locator.cpp mark_polls.cpp outline_gathers.cpp
    pass_runner.cpp phased.cpp prefetch.cpp promote_masks.cpp protect_broadcasts.cpp rematerialize.cpp resumable.cpp
    shapes.cpp single_lane.cpp sites.cpp slot.cpp stepped.cpp synchronization.cpp thread_ir.cpp trace_shuffles.cpp
    wide.cpp widen.cpp widen_atomics.cpp widen_instructions.cpp widen_memory.cpp
  PUBLIC heddle_cpu_abi heddle_llvm)
