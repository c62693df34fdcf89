set(headers copy device graph interop launch memory stream texture)
list(TRANSFORM headers REPLACE .+ ${PROJECT_SOURCE_DIR}/include/heddle/runtime/\\0.h)
list(APPEND headers ${PROJECT_SOURCE_DIR}/include/cuda_gl_interop.h ${PROJECT_SOURCE_DIR}/include/cuda_profiler_api.h)

add_library(heddle_runtime OBJECT
  arrays.cpp context.cpp copy.cpp copy_description.cpp device.cpp entry.cpp error_text.cpp explain.cpp
  function.cpp graph.cpp graph_nodes.cpp launch.cpp memory.cpp modules.cpp per_thread.cpp properties.cpp
  references.cpp stream.cpp textures.cpp unsupported.cpp)
heddle_expose_headers(heddle_runtime PRIVATE)
heddle_api_lists(heddle_runtime runtime STATUS cudaError_t HEADERS ${headers}
  ${PROJECT_SOURCE_DIR}/include/heddle/runtime/error_types.h)
target_compile_definitions(heddle_runtime PRIVATE HEDDLE_CU_VERSIONED_NAMES_ONLY)
target_link_libraries(heddle_runtime PUBLIC heddle_support heddle_cuda)
heddle_coverage_page(runtime-coverage STATUS cudaError_t HEADERS ${headers} SOURCES ${CMAKE_CURRENT_SOURCE_DIR})

add_library(heddle_cudart SHARED)
target_link_libraries(heddle_cudart PRIVATE heddle_runtime PUBLIC heddle_headers)
heddle_toolkit_library(heddle_cudart LINK_NAME cudart)

# A program linked with -lcudart_static expects to start with no search path set, but the driver is a shared
# library. So the archive is a linker script that names a copy of the runtime without a soname, which the
# linker records by its path.
add_library(heddle_cudart_by_path SHARED)
target_link_libraries(heddle_cudart_by_path PRIVATE heddle_runtime)
heddle_toolkit_library(heddle_cudart_by_path)
set_target_properties(heddle_cudart_by_path PROPERTIES NO_SONAME ON SUFFIX .so.1)
file(CONFIGURE OUTPUT ${HEDDLE_TOOLKIT}/lib64/libcudart_static.a CONTENT "INPUT(libheddle_cudart_by_path.so.1)\n")
# A project written for CMake before 3.3 links an archive in a folder of the default search path with -Bstatic,
# which refuses that script. FindCUDA looks in this folder first.
file(CONFIGURE OUTPUT ${HEDDLE_TOOLKIT}/lib/x64/libcudart_static.a
  CONTENT "INPUT(../../lib64/libheddle_cudart_by_path.so.1)\n")

# The device provides what NVIDIA ships in this archive, so it is empty.
file(CONFIGURE OUTPUT ${HEDDLE_TOOLKIT}/lib64/libcudadevrt.a CONTENT "!<arch>\n")
