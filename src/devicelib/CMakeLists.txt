# Device math, as bitcode that the compiler links into device code.

find_program(HEDDLE_LLVM_LINK llvm-link HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)

# The flags that clang-tidy and editors need too.
file(STRINGS compile_flags.txt flags)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS compile_flags.txt)
# Contraction is off because the algorithms place each fused operation themselves. What happens to
# subnormal numbers is left open, for each program to settle.
list(APPEND flags -O2 -fno-convergent-functions -fno-slp-vectorize -ffp-contract=off -fdenormal-fp-math=dynamic
  -mllvm -nvvm-reflect-enable=false)

set(parts)
foreach(part functions intrinsics)
  add_custom_command(OUTPUT ${part}.bc
    COMMAND ${HEDDLE_CLANG} ${flags} -MD -MF ${part}.d -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/${part}.cpp
      -o ${part}.bc
    DEPENDS ${part}.cpp DEPFILE ${part}.d)
  list(APPEND parts ${part}.bc)
endforeach()

set(library ${HEDDLE_TOOLKIT}/nvvm/libdevice/heddle_devicelib.bc)
file(MAKE_DIRECTORY ${HEDDLE_TOOLKIT}/nvvm/libdevice)
add_custom_command(OUTPUT ${library} COMMAND ${HEDDLE_LLVM_LINK} ${parts} -o ${library} DEPENDS ${parts})
add_custom_target(heddle_devicelib ALL DEPENDS ${library})
