heddle_layer(heddle_cpu_lower AS_ONE_FILE
  SOURCES
    approximate.cpp atomic.cpp bits.cpp bulk_copy.cpp cluster.cpp compare.cpp control.cpp convert.cpp
    debug_types.cpp debugger_map.cpp floating.cpp forms.cpp frame_arrays.cpp integer.cpp layout.cpp lower.cpp matrix.cpp
    memory.cpp move.cpp numbers.cpp probe_plan.cpp probes.cpp ptx_dwarf.cpp source_map.cpp
    special_registers.cpp statement.cpp synchronize.cpp texture.cpp value_flow.cpp video.cpp
  PUBLIC heddle_ptx heddle_cpu_simt)
