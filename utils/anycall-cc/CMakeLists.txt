# anycall-cc finds the rest of itself in ../lib/anycall-cc, both in the build and once installed.
set(home ${PROJECT_BINARY_DIR}/lib/anycall-cc)

add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRECTORY})
target_link_libraries(llvm INTERFACE ${LLVM_LIBRARY})
# The time goes to LLVM's library, so optimising this code would only slow the build.
target_compile_options(llvm INTERFACE -O0)

add_library(region_plugin MODULE accesses.cpp arithmetic.cpp bytecode.cpp check.cpp flatten.cpp
  home.cpp libc.cpp lower.cpp optimise.cpp plugin.cpp source_lines.cpp steps.cpp stub.cpp
  verifier_cost.cpp)
set_target_properties(region_plugin PROPERTIES PREFIX "" OUTPUT_NAME plugin
  LIBRARY_OUTPUT_DIRECTORY ${home} CXX_VISIBILITY_PRESET hidden)
target_link_libraries(region_plugin PRIVATE llvm)

add_executable(anycall-cc main.cpp)
set_target_properties(anycall-cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
                      DISABLE_PRECOMPILE_HEADERS ON)
target_compile_definitions(anycall-cc PRIVATE ANYCALL_CC_CLANG="${LLVM_CLANG}")
target_link_libraries(anycall-cc PRIVATE llvm)
add_dependencies(anycall-cc region_plugin libanycall)

# For anycall_regions in this build, and what its objects depend on.
set(ANYCALL_CC_COMMAND ${PROJECT_BINARY_DIR}/bin/anycall-cc PARENT_SCOPE)
file(GLOB inputs libc/* ${PROJECT_SOURCE_DIR}/bpf/region*)
set(ANYCALL_CC_INPUTS ${inputs} ${home}/plugin.so ${PROJECT_BINARY_DIR}/bin/anycall-cc PARENT_SCOPE)

# These are compiled for each user's system. Here they are only for the compiler's warnings and lint.
add_library(region_libc OBJECT EXCLUDE_FROM_ALL libc/libc.c)
set_target_properties(region_libc PROPERTIES UNITY_BUILD OFF)

# A directory of its own for each of these, so that nothing else comes into the search paths.
function(make_home directory kit mark library)
  file(MAKE_DIRECTORY ${directory}/include/anycall ${directory}/lib)
  file(CREATE_LINK ${kit} ${directory}/kit SYMBOLIC)
  file(CREATE_LINK ${mark} ${directory}/include/anycall/region.h SYMBOLIC)
  file(CREATE_LINK ${library} ${directory}/lib/libanycall.a SYMBOLIC)
endfunction()
make_home(${home} ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include/anycall/region.h
          ${PROJECT_BINARY_DIR}/libanycall/libanycall.a)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/libc ${home}/libc SYMBOLIC)

include(GNUInstallDirs)
cmake_path(GET CMAKE_INSTALL_BINDIR PARENT_PATH installed)
cmake_path(APPEND installed lib/anycall-cc)
cmake_path(ABSOLUTE_PATH installed BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE full)
file(RELATIVE_PATH to_kit ${full} ${CMAKE_INSTALL_FULL_INCLUDEDIR}/anycall)
file(RELATIVE_PATH to_library ${full} ${CMAKE_INSTALL_FULL_LIBDIR}/libanycall.a)
make_home(${CMAKE_CURRENT_BINARY_DIR}/links ${to_kit} ../../${to_kit}/region.h ../${to_library})
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/links/ libc DESTINATION ${installed})
install(TARGETS region_plugin DESTINATION ${installed})
install(TARGETS anycall-cc)
install(FILES anycall-cc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
