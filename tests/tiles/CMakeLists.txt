heddle_test(tiles_test SOURCES plan_test.cpp product_test.cpp LINK heddle_tiles)
target_compile_options(tiles_test PRIVATE -O1)
