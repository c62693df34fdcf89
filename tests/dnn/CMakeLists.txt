set(folder ${PROJECT_SOURCE_DIR}/src/dnn)
heddle_test(dnn_plans_test SOURCES plans_test.cpp ${folder}/gpu/plans.cpp ${folder}/tensor.cpp LINK heddle_library)
target_include_directories(dnn_plans_test PRIVATE ${PROJECT_BINARY_DIR}/layers/heddle_cudnn)
