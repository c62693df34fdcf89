# The relocatable toolkit that the build leaves in build/toolkit, laid out like CUDA's.

set(HEDDLE_TOOLKIT ${PROJECT_BINARY_DIR}/toolkit)
file(MAKE_DIRECTORY ${HEDDLE_TOOLKIT}/bin ${HEDDLE_TOOLKIT}/lib64)

# The headers that users include. Heddle's own libraries compile against them too.
add_library(heddle_headers INTERFACE)
target_include_directories(heddle_headers INTERFACE ${PROJECT_SOURCE_DIR}/include)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include/*)
set(HEDDLE_TOOLKIT_HEADERS)
foreach(header IN LISTS headers)
  add_custom_command(OUTPUT ${HEDDLE_TOOLKIT}/${header}
    COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/${header} ${HEDDLE_TOOLKIT}/${header}
    DEPENDS ${PROJECT_SOURCE_DIR}/${header} COMMENT "")
  list(APPEND HEDDLE_TOOLKIT_HEADERS ${HEDDLE_TOOLKIT}/${header})
endforeach()
add_custom_target(heddle_toolkit_headers ALL DEPENDS ${HEDDLE_TOOLKIT_HEADERS})

# Puts a shared library in lib64 under Heddle's own soname. LINK_NAME cudart adds libcudart.so for
# -lcudart; the soname differs so that NVIDIA's library, if on the loader's path, is not picked up.
function(heddle_toolkit_library target)
  cmake_parse_arguments(ARG "" "LINK_NAME" "" ${ARGN})
  set_target_properties(${target} PROPERTIES
    SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_TOOLKIT}/lib64
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
  target_link_options(${target} PRIVATE LINKER:--no-undefined LINKER:-Bsymbolic LINKER:-z,nodelete)
  if(ARG_LINK_NAME)
    file(CREATE_LINK lib${target}.so.1 ${HEDDLE_TOOLKIT}/lib64/lib${ARG_LINK_NAME}.so SYMBOLIC)
  endif()
endfunction()

function(heddle_toolkit_program target)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${HEDDLE_TOOLKIT}/bin
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../lib64")
endfunction()

# Offers `target` in lib64/compat under NVIDIA's soname. The file is an empty library that depends on
# `target`. Unlike a link, it answers to that name in a process that has loaded it by path, as Python does.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.c CONTENT "typedef int Empty;\n")
file(MAKE_DIRECTORY ${HEDDLE_TOOLKIT}/lib64/compat)
function(heddle_compat_library target soname)
  if(IS_SYMLINK ${HEDDLE_TOOLKIT}/lib64/compat/${soname})  # as in a build folder of an earlier release
    file(REMOVE ${HEDDLE_TOOLKIT}/lib64/compat/${soname})
  endif()
  add_library(compat_${soname} SHARED ${PROJECT_BINARY_DIR}/empty.c)
  set_target_properties(compat_${soname} PROPERTIES
    PREFIX "" OUTPUT_NAME ${soname} SUFFIX "" LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_TOOLKIT}/lib64/compat
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/..")
  target_link_options(compat_${soname} PRIVATE LINKER:--no-as-needed)
  target_link_libraries(compat_${soname} PRIVATE ${target})
endfunction()
