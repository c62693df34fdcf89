# Open-source header libraries, taken unchanged from their makers' Python packages.

# Installs the package pinned in NAME-requirements.txt, and moves its include/FOLDER into the toolkit.
function(heddle_header_package name folder platform firstHeader what)
  string(TOUPPER HEDDLE_WITH_${name} wanted)
  option(${wanted} "Download ${what} into the toolkit" ON)
  if(NOT ${wanted})
    return()
  endif()
  set(package ${PROJECT_BINARY_DIR}/${name})
  set(headers ${HEDDLE_TOOLKIT}/include/${folder})
  set(requirements ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${name}-requirements.txt)
  # Only headers are taken, so one platform's package serves all.
  add_custom_command(OUTPUT ${headers}/${firstHeader}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${package} ${headers}
    COMMAND Python3::Interpreter -m pip install --quiet --disable-pip-version-check --root-user-action=ignore
      --target ${package} --platform ${platform} --only-binary=:all: --no-deps
      --require-hashes --requirement ${requirements}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${HEDDLE_TOOLKIT}/include
    COMMAND ${CMAKE_COMMAND} -E rename ${package}/nvidia/cu13/include/${folder} ${headers}
    DEPENDS ${requirements} COMMENT "Downloading ${what} (-D${wanted}=OFF builds without)")
  add_custom_target(heddle_${name} ALL DEPENDS ${headers}/${firstHeader})
endfunction()

# This is CCCL 3.0. Later ones open NVIDIA's driver themselves, which would bypass Heddle.
heddle_header_package(cccl cccl manylinux2014_x86_64 thrust/version.h "Thrust, CUB and libcu++")
heddle_header_package(nvtx nvtx3 manylinux1_x86_64 nvToolsExt.h NVTX)

# NVTX 2 was a library, and makefiles still name it.
file(CONFIGURE OUTPUT ${HEDDLE_TOOLKIT}/lib64/libnvToolsExt.a CONTENT "!<arch>\n")
