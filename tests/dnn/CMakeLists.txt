heddle_test(dnn_test SOURCES plans_test.cpp tuned_convolution_test.cpp LINK heddle_dnn_kernels)
target_compile_options(dnn_test PRIVATE -O1)
