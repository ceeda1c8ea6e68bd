# GoogleTest programs. They are not part of the default build: `cmake --build build -t tests`.

find_package(GTest CONFIG QUIET)
if(GTest_FOUND AND TARGET GTest::gmock)
  set(ANYCALL_TESTS ON)
  enable_testing()
  include(GoogleTest)
  add_custom_target(tests)
else()
  set(ANYCALL_TESTS OFF)
  message(STATUS "No GoogleTest with GoogleMock: building without tests")
endif()

set(ANYCALL_VM ${PROJECT_SOURCE_DIR}/scripts/vm --build ${PROJECT_BINARY_DIR} --no-build --retry
               --timeout 1800)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  list(APPEND ANYCALL_VM --arch arm64)
endif()

# Test code is large and waits for other processes: optimising it only slows the build.
function(anycall_test_code target)
  target_compile_options(${target} PRIVATE -O0)
  target_precompile_headers(${target} REUSE_FROM test_headers)
endfunction()

# Further arguments are options for scripts/vm.
function(anycall_vm_test name program mode)
  add_test(NAME ${name}
           COMMAND ${ANYCALL_VM} ${ARGN} -- env ANYCALL_TEST_MODES=${mode} $<TARGET_FILE:${program}>)
  set_tests_properties(${name} PROPERTIES LABELS vm TIMEOUT 1860)
endfunction()

# anycall_test(NAME SOURCES file... [LIBRARIES target...] [TOOLS target...] [HOST] [VM])
#
# HOST gives CTest each case. VM gives it one test that runs the whole program in the test VM,
# where behaviour tests take the anycall mode. TOOLS are the commands that the program runs. In a
# cross build, the VM stands in for the host too, with one native mode.
function(anycall_test name)
  cmake_parse_arguments(arg "HOST;VM" "" "SOURCES;LIBRARIES;TOOLS" ${ARGN})
  if(NOT ANYCALL_TESTS)
    return()
  endif()
  if(NOT arg_HOST AND ANYCALL_SANITIZE)
    return()
  endif()
  add_executable(${name} EXCLUDE_FROM_ALL ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  anycall_test_code(${name})
  target_link_libraries(${name} PRIVATE test_support ${arg_LIBRARIES})
  add_dependencies(tests ${name})
  if(arg_TOOLS)
    add_dependencies(${name} ${arg_TOOLS})
  endif()
  if(arg_HOST AND CMAKE_CROSSCOMPILING)
    anycall_vm_test(native.${name} ${name} burst --no-module)
  elseif(arg_HOST)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                         PROPERTIES LABELS host TIMEOUT 300)
  endif()
  if(arg_VM AND ANYCALL_BPF AND NOT ANYCALL_SANITIZE)
    anycall_vm_test(vm.${name} ${name} anycall)
  endif()
endfunction()
