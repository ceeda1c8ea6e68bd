# Programs: one C file, compiled both natively and to eBPF.

set(ANYCALL_BPF_FLAGS -target bpf -mcpu=v3 -std=gnu17 -O2 -g -Wall -Wextra
    -fno-stack-protector -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
    -I${PROJECT_SOURCE_DIR} -idirafter /usr/include/${CMAKE_LIBRARY_ARCHITECTURE})
if(ANYCALL_WERROR)
  list(APPEND ANYCALL_BPF_FLAGS -Werror)
endif()

add_custom_target(program_hashes)

# Compiles SOURCE to the eBPF object OUTPUT. Further arguments go to clang.
function(anycall_bpf_object output source)
  add_custom_command(OUTPUT ${output}
    COMMAND ${BPF_CLANG} ${ANYCALL_BPF_FLAGS} ${ARGN} -MD -MF ${output}.d -c ${source} -o ${output}
    DEPENDS ${source} DEPFILE ${output}.d WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
endfunction()

# From NAME.bpf.c, makes the library NAME_program for the tools, and the object that the anycall
# command carries. Both get the same AC_HASH.
function(anycall_program name)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${name}.bpf.c)
  set(hash ${CMAKE_CURRENT_BINARY_DIR}/${name}.hash.h)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/HashProgram.cmake)
  add_custom_command(OUTPUT ${hash}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DSOURCE=${source} -DOUTPUT=${hash}
            -P ${script}
    DEPENDS ${source} ${script} DEPFILE ${hash}.d VERBATIM)
  add_custom_target(${name}_hash DEPENDS ${hash})
  add_dependencies(program_hashes ${name}_hash)
  add_library(${name}_program STATIC ${source})
  add_dependencies(${name}_program ${name}_hash)
  target_compile_options(${name}_program PRIVATE -include ${hash})

  if(ANYCALL_BPF)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.bpf.o)
    anycall_bpf_object(${object} ${source} -include ${hash})
    add_custom_target(${name}_bpf DEPENDS ${object})
    add_dependencies(${name}_bpf ${name}_hash)
    set_property(GLOBAL APPEND PROPERTY ANYCALL_PROGRAMS ${name})
  endif()
endfunction()
