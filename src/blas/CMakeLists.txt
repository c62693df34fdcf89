set(include ${PROJECT_SOURCE_DIR}/include)
set(headers ${include}/cublas_api.h ${include}/cublasLt.h ${include}/cublasXt.h)
file(GLOB parts CONFIGURE_DEPENDS ${include}/heddle/blas/*.h)

add_library(heddle_cublas SHARED
  api/arguments.cpp api/batched_solvers.cpp api/context.cpp api/gemm.cpp api/legacy.cpp api/level1.cpp
  api/level2.cpp api/level3.cpp api/lt_descriptors.cpp api/lt_matmul.cpp api/transfers.cpp
  api/unsupported.cpp api/xt.cpp
  gpu/compose.cpp gpu/gemm.cpp gpu/tuned_gemm.cpp submit.cpp)
heddle_kernels(heddle_cublas SOURCES
  gpu/elementwise.cu gpu/lu.cu gpu/matrix_vector.cu gpu/portable_gemm.cu gpu/vector_map.cu)
heddle_kernels(heddle_cublas SOURCES gpu/reduction.cu gpu/solve.cu gpu/tiled_matrix_vector.cu FLAGS ${HEDDLE_EARLY_TARGETS})
heddle_expose_headers(heddle_cublas PRIVATE)
target_link_libraries(heddle_cublas PRIVATE heddle_tiles PUBLIC heddle_headers)
heddle_toolkit_library(heddle_cublas LINK_NAME cublas)
file(CREATE_LINK libheddle_cublas.so.1 ${HEDDLE_TOOLKIT}/lib64/libcublasLt.so SYMBOLIC)

# The sources are small beside the headers that each would parse again. These two give its names other meanings.
set_target_properties(heddle_cublas PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(api/legacy.cpp api/unsupported.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set(options --preprocess ${CMAKE_CXX_COMPILER})
heddle_api_lists(heddle_cublas blas STATUS cublasStatus_t HEADERS ${headers} OPTIONS ${options} DEPENDS ${parts})
heddle_coverage_page(cublas-coverage STATUS cublasStatus_t HEADERS ${headers}
  OPTIONS ${options} --library $<TARGET_FILE:heddle_cublas>)

set(script ${PROJECT_SOURCE_DIR}/scripts/list_routines.py)
foreach(table batched_solvers gemm legacy level1 level2 level3 transfers)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/${table}_routines.inc)
  add_custom_command(OUTPUT ${output}
    COMMAND Python3::Interpreter ${script} ${include}/heddle/blas/${table}.h ${output}
    DEPENDS ${script} ${include}/heddle/blas/${table}.h VERBATIM)
  target_sources(heddle_cublas PRIVATE ${output})
endforeach()

add_library(heddle_cublas_cpu SHARED
  cpu/back_end.cpp cpu/elementwise.cpp cpu/gemm.cpp cpu/level1.cpp cpu/level2.cpp cpu/level3.cpp
  cpu/private_copy.cpp cpu/work.cpp)
heddle_expose_headers(heddle_cublas_cpu PRIVATE)
heddle_toolkit_library(heddle_cublas_cpu)
set_target_properties(heddle_cublas_cpu PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(heddle_cublas_cpu SYSTEM PRIVATE ${OPENBLAS_INCLUDE_DIR})
target_link_libraries(heddle_cublas_cpu PRIVATE heddle_library ${OPENBLAS_ARCHIVE})
target_link_options(heddle_cublas_cpu PRIVATE LINKER:--exclude-libs,ALL LINKER:--wrap=getenv LINKER:--strip-all
  LINKER:-z,noexecstack LINKER:-T,${CMAKE_CURRENT_SOURCE_DIR}/cpu/private_copy.ld)
add_dependencies(heddle_cublas heddle_cublas_cpu)

# OpenBLAS's licence asks that copies carry it.
set(licence /usr/share/doc/libopenblas-dev/copyright)
if(EXISTS ${licence})
  configure_file(${licence} ${HEDDLE_TOOLKIT}/share/heddle/OpenBLAS-copyright COPYONLY)
endif()
