# Programs: one C file, compiled both natively and to eBPF. This file is installed with the kit.

find_program(ANYCALL_CLANG NAMES clang-19 clang-20 clang-21 clang-18 clang-17 clang-16 clang)
find_path(ANYCALL_LIBBPF_INCLUDE_DIR bpf/bpf_helpers.h)

# Compiles SOURCE to the eBPF object OUTPUT. Further arguments go to clang, as does ANYCALL_BPF_FLAGS.
# It takes the system headers of the native compiler: flags such as O_NOFOLLOW differ by architecture.
function(anycall_bpf_object output source)
  set(system ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES} ${ANYCALL_LIBBPF_INCLUDE_DIR})
  list(TRANSFORM system PREPEND -idirafter)
  add_custom_command(OUTPUT ${output}
    COMMAND ${ANYCALL_CLANG} -target bpf -mcpu=v3 -std=gnu17 -O2 -g -Wall -Wextra
            -fno-stack-protector -ffile-prefix-map=${PROJECT_SOURCE_DIR}/= ${ANYCALL_BPF_FLAGS} ${ARGN}
            -nostdlibinc ${system} -MD -MF ${output}.d -c ${source} -o ${output}
    DEPENDS ${source} DEPFILE ${output}.d WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# anycall_program(NAME [SOURCE])
#
# From SOURCE, by default NAME.bpf.c, makes the library NAME_program, which is the native twin, and
# NAME.bpf.o for `anycall load`. Both get the library's include directories and definitions, and one
# AC_HASH. The twin carries a copy of the object, for the bytecode mode. Without clang or libbpf's
# headers there is only the twin.
function(anycall_program name)
  string(LENGTH "${name}" length)
  if(NOT name MATCHES "^[a-z_][a-z0-9_]*$" OR length GREATER 31)
    message(FATAL_ERROR "A program's name is up to 31 small letters, digits and _, not '${name}'")
  endif()
  set(source ${name}.bpf.c)
  if(ARGC GREATER 1)
    set(source ${ARGV1})
  endif()
  cmake_path(ABSOLUTE_PATH source)
  set(twin ${name}_program)
  set(directories $<TARGET_PROPERTY:${twin},INCLUDE_DIRECTORIES>)
  set(definitions $<TARGET_PROPERTY:${twin},COMPILE_DEFINITIONS>)

  set(hash ${CMAKE_CURRENT_BINARY_DIR}/${name}.hash.h)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/HashProgram.cmake)
  # The same text means other numbers on another architecture. The generator touches this file only
  # when its content changes.
  file(GENERATE OUTPUT ${hash}.definitions CONTENT "${CMAKE_SYSTEM_PROCESSOR} ${definitions}")
  add_custom_command(OUTPUT ${hash}
    COMMAND ${CMAKE_COMMAND} "-DDIRECTORIES=${directories}" -DSOURCE=${source} -DOUTPUT=${hash}
            -P ${script}
    DEPENDS ${source} ${script} ${hash}.definitions DEPFILE ${hash}.d VERBATIM)
  add_custom_target(${name}_hash DEPENDS ${hash})

  add_library(${twin} STATIC ${source})
  add_dependencies(${twin} ${name}_hash)
  set_target_properties(${twin} PROPERTIES C_STANDARD 17 POSITION_INDEPENDENT_CODE ON)
  # Its calls are in libanycall, which in turn carries some twins.
  target_link_libraries(${twin} PUBLIC anycall::headers INTERFACE anycall::anycall)
  target_compile_definitions(${twin} PRIVATE _GNU_SOURCE)
  target_compile_options(${twin} PRIVATE -include ${hash})

  if(NOT ANYCALL_CLANG OR NOT ANYCALL_LIBBPF_INCLUDE_DIR)
    message(STATUS "No clang or libbpf headers: '${name}' will run only natively")
    return()
  endif()
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.bpf.o)
  anycall_bpf_object(${object} ${source} -include ${hash}
    "-I$<JOIN:${directories},$<SEMICOLON>-I>" "-D$<JOIN:${definitions},$<SEMICOLON>-D>")
  add_custom_target(${name}_bpf ALL DEPENDS ${object})
  add_dependencies(${name}_bpf ${name}_hash)

  # A unity build would not take over the source's dependency.
  set_target_properties(${twin} PROPERTIES UNITY_BUILD OFF)
  target_compile_options(${twin} PRIVATE "-DAC_BYTECODE_FILE=\"${object}\"")
  set_property(SOURCE ${source} APPEND PROPERTY OBJECT_DEPENDS ${object})
  add_dependencies(${twin} ${name}_bpf)
endfunction()
