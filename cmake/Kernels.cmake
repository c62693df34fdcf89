# Builds a library's kernels with Heddle's own compiler, and links them into `target`. They see the same
# headers as its other sources. A GPU's driver compiles a whole file's PTX at first use, so keep files small.
# heddle_kernels(target SOURCES files.cu... [FLAGS -arch=sm_90a ...])
function(heddle_kernels target)
  cmake_parse_arguments(ARG "" "" "SOURCES;FLAGS" ${ARGN})
  # The toolkit has its own copy of the public headers, and the system's folder must keep its place.
  set(folders "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,INCLUDE,/(layers/[^/]+|generated)$>")
  foreach(source IN LISTS ARG_SOURCES)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${source}.o)
    get_filename_component(folder ${object} DIRECTORY)
    file(MAKE_DIRECTORY ${folder})
    add_custom_command(OUTPUT ${object}
      COMMAND heddlecc -std=c++20 -O2 -Xcompiler -fPIC,-fvisibility=hidden ${ARG_FLAGS}
        "-I$<JOIN:${folders},;-I>" -MD -MF ${object}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${object}
      DEPENDS ${source} heddlecc ${HEDDLE_TOOLKIT}/nvvm/libdevice/heddle_devicelib.bc DEPFILE ${object}.d
      COMMENT "Building kernels ${source} of ${target}" COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE ${object})
  endforeach()
endfunction()
