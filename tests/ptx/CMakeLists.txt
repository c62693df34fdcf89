heddle_test(ptx_test SOURCES parser_test.cpp LINK heddle_ptx)
heddle_test(program_test SOURCES program_test.cpp LINK heddle_cpu_jit)
