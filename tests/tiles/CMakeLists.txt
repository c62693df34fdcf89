heddle_test(tiles_test
  SOURCES convolution_test.cpp plan_test.cpp product_test.cpp ${PROJECT_SOURCE_DIR}/src/dnn/gpu/tuned_convolution.cpp
  LINK heddle_tiles)
target_include_directories(tiles_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(tiles_test PRIVATE -O1)
