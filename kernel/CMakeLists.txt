# SPDX-License-Identifier: GPL-2.0 OR MIT
# The module for the running kernel, where that can have one. scripts/vm builds the VM's own.
option(ANYCALL_MODULE "Build the module for the running kernel" ON)
if(NOT ANYCALL_MODULE OR CMAKE_CROSSCOMPILING)
  return()
endif()

set(release ${CMAKE_HOST_SYSTEM_VERSION})
set(headers /lib/modules/${release}/build)
find_program(PAHOLE pahole)

if(release VERSION_LESS 6.1 OR NOT EXISTS ${headers}/Makefile OR NOT PAHOLE)
  message(STATUS "No module for Linux ${release}: it needs 6.1 or later, its headers and pahole")
  return()
endif()

# The tools are still worth having if this fails.
add_custom_target(module ALL
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/build-module ${headers}
          ${PROJECT_BINARY_DIR}/lib/modules/${release}/anycall.ko
          || ${CMAKE_COMMAND} -E echo "The module did not build; the tools will run without it."
  VERBATIM)
