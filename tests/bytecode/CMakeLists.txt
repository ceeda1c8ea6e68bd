if(NOT ANYCALL_BPF)
  return()
endif()

anycall_program(arithmetic programs/arithmetic.bpf.c)
add_dependencies(program_hashes arithmetic_hash)

set(objects "")
function(bytecode_test_object name source)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.bpf.o)
  anycall_bpf_object(${object} ${CMAKE_CURRENT_SOURCE_DIR}/programs/${source}.bpf.c
                     -I${PROJECT_SOURCE_DIR} -DAC_HASH=0x1 ${ARGN})
  set(objects ${objects} ${object} PARENT_SCOPE)
endfunction()
bytecode_test_object(unruly unruly)
foreach(fault helper undeclared unresolved variable)
  bytecode_test_object(${fault} refused -D${fault} -fno-builtin)
endforeach()
add_custom_target(bytecode_test_objects DEPENDS ${objects})

# gcc always has the sanitizer's library. With clang, the builds with sanitizers cover this.
add_executable(sanitized_copy EXCLUDE_FROM_ALL sanitized_copy.c)
target_link_libraries(sanitized_copy PRIVATE libanycall)
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND NOT ANYCALL_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  target_compile_options(sanitized_copy PRIVATE -fsanitize=address)
  # Under wide address randomization, gcc 12's library can collide with a PIE.
  target_link_options(sanitized_copy PRIVATE -fsanitize=address -no-pie)
endif()

anycall_test(bytecode_test HOST LIBRARIES arithmetic_program
  TOOLS bytecode_test_objects sanitized_copy
  SOURCES addresses_test.cpp copy_test.cpp descriptors_test.cpp fixture.cpp grant_test.cpp
          object_test.cpp)
if(TARGET bytecode_test)
  target_compile_definitions(bytecode_test PRIVATE ANYCALL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()

# The kit's own tests, whose programs make every call.
if(TARGET programs_test AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME kit_as_bytecode COMMAND programs_test --gtest_filter=-*Limits*:AddressSpace.*:Policy*)
  set_tests_properties(kit_as_bytecode PROPERTIES LABELS host TIMEOUT 300
                       ENVIRONMENT ANYCALL_TEST_MODES=bytecode)
endif()

# The gate leaves out the behaviour tests in this mode, and takes these few seeded ones instead.
function(bytecode_share program filter)
  if(TARGET ${program} AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME bytecode_share.${program} COMMAND ${program} --gtest_filter=${filter})
    set_tests_properties(bytecode_share.${program} PROPERTIES LABELS gate TIMEOUT 300
      ENVIRONMENT "ANYCALL_TEST_MODES=bytecode;ANYCALL_TEST_ROUNDS=2"
      FAIL_REGULAR_EXPRESSION "PASSED  . 0 tests")
  endif()
endfunction()
bytecode_share(cpx_test */CpxComparison.Random*)
bytecode_share(du_test */Comparison.Random*)
bytecode_share(findx_test */FindComparison.RandomTrees*)
bytecode_share(lsx_test */LsxComparison.RandomTreesInC*)
bytecode_share(magicgrep_test */Matching.*)
bytecode_share(rmx_test */RmxComparison.Random*)
bytecode_share(tarx_create_test */CreateComparison.Random*)
bytecode_share(tarx_test */Comparison.OnMembersThatFight*)
