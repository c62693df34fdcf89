heddle_layer(heddle_command_line SOURCES command_line.cpp flags.cpp targets.cpp word_list.cpp
  PUBLIC heddle_support PRIVATE heddle_headers)

add_executable(heddlecc
  build.cpp checkable.cpp clang_arguments.cpp cuda_source.cpp device_module.cpp dialect/cast_alignment.cpp
  dialect/dialect.cpp dialect/editor.cpp dialect/spellings.cpp dynamic_shared.cpp hints.cpp host_module.cpp
  host_tools.cpp job.cpp main.cpp messages.cpp pass.cpp prelude.cpp ptx_version.cpp reconvergence.cpp unroll_arrays.cpp)
heddle_toolkit_program(heddlecc)
target_link_libraries(heddlecc PRIVATE heddle_command_line heddle_llvm ${CLANG_LIBRARY})
# The time goes to clang's own library, so more optimization here would only slow the build.
target_compile_options(heddlecc PRIVATE -O1)
target_compile_definitions(heddlecc PRIVATE
  HEDDLE_CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang++" HEDDLE_LLVM_LIBRARY_DIR="${LLVM_LIBRARY_DIR}")
set_property(TARGET heddlecc APPEND PROPERTY INSTALL_RPATH ${LLVM_LIBRARY_DIR})
add_dependencies(heddlecc heddle_toolkit_headers heddle_devicelib)

file(CREATE_LINK heddlecc ${HEDDLE_TOOLKIT}/bin/nvcc SYMBOLIC)

# The precompiled preludes for the default flags, so that a first compilation is quick too.
set(preludes ${HEDDLE_TOOLKIT}/share/heddle/preludes)
add_custom_command(OUTPUT ${HEDDLE_TOOLKIT}/share/heddle/stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${preludes}
  COMMAND heddlecc --heddle-ship-prelude -x cu -c /dev/null -o empty.o
  COMMAND ${CMAKE_COMMAND} -E touch ${HEDDLE_TOOLKIT}/share/heddle/stamp
  DEPENDS heddlecc ${HEDDLE_TOOLKIT_HEADERS} heddle_devicelib ${HEDDLE_TOOLKIT}/nvvm/libdevice/heddle_devicelib.bc
  COMMENT "Precompiling cuda_runtime.h")
add_custom_target(heddle_preludes ALL DEPENDS ${HEDDLE_TOOLKIT}/share/heddle/stamp)
