# This file is installed with the kit.

# anycall_regions(TARGET)
#
# Has anycall-cc compile the C files of TARGET, whatever the project's compiler is, so that their
# marked functions become AnyCalls. An executable or a shared library gets FILE.bpf.o beside it. For
# a static library, call this on the executable too.
function(anycall_regions target)
  target_link_libraries(${target} PRIVATE anycall::anycall)
  if(NOT ANYCALL_CC_COMMAND)
    message(STATUS "No anycall-cc: the marked functions of '${target}' will run only natively")
    return()
  endif()
  if(TARGET anycall-cc)
    add_dependencies(${target} anycall-cc)
  endif()
  set_property(TARGET ${target} PROPERTY C_COMPILER_LAUNCHER ${ANYCALL_CC_COMMAND} --instead-of)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "EXECUTABLE|SHARED|MODULE")
    add_custom_command(TARGET ${target} POST_BUILD
                       COMMAND ${ANYCALL_CC_COMMAND} --extract $<TARGET_FILE:${target}> VERBATIM)
  endif()
endfunction()
