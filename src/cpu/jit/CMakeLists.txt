heddle_layer(heddle_cpu_jit AS_ONE_FILE
  SOURCES compile.cpp llvm_statics.cpp loaded_object.cpp program.cpp
  PUBLIC heddle_cpu_abi
  PRIVATE heddle_cpu_lower heddle_cpu_exec)
