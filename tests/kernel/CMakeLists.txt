foreach(name attributes reader relay single_call strays tour)
  anycall_program(${name} programs/${name}.bpf.c)
  set_target_properties(${name}_program PROPERTIES UNITY_BUILD OFF)
  add_dependencies(program_hashes ${name}_hash)
endforeach()

# The paper's small programs, and the kit, behave alike natively and in the kernel.
anycall_test(programs_test HOST VM SOURCES calls_test.cpp library_test.cpp programs_test.cpp
  LIBRARIES common attributes_program getpid_program reader_program relay_program
            single_call_program strays_program tour_program)

# The sanitizers need threads and address space of their own.
if(TARGET programs_test AND TARGET tarx AND NOT ANYCALL_SANITIZE)
  target_sources(programs_test PRIVATE limits_test.cpp)
  add_dependencies(programs_test du-ac lsx magicgrep tarx)
endif()

add_library(system_call_count STATIC EXCLUDE_FROM_ALL system_call_count.cpp)
target_link_libraries(system_call_count PUBLIC test_support)

if(NOT ANYCALL_BPF)
  return()
endif()

# Checking a policy needs no module, so the sanitizers see it too.
if(TARGET programs_test)
  target_sources(programs_test PRIVATE policy_test.cpp)
  add_dependencies(programs_test anycall attributes_bpf reader_bpf relay_bpf single_call_bpf
                   strays_bpf tour_bpf)
endif()

# test_object(NAME SOURCE [FLAG...]): an eBPF object that kernel_test can load by NAME.
set(objects "")
function(test_object name source)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.bpf.o)
  cmake_path(ABSOLUTE_PATH source)
  anycall_bpf_object(${object} ${source} -I${PROJECT_SOURCE_DIR} -DAC_HASH=0x1 ${ARGN})
  set(objects ${objects} ${object} PARENT_SCOPE)
endfunction()

foreach(name admission close_then_open declared each_call each_kfunc fences inspect leaky
        list_names mapping stubborn unmasked)
  test_object(${name} programs/${name}.bpf.c)
endforeach()
foreach(fault bare_user_pointer forged_mapping missing_null_check missing_unmap out_of_bounds
        use_after_unmap)
  test_object(${fault} programs/mapping.bpf.c -D${fault})
endforeach()
foreach(fault foreign_kfunc kernel_variable no_declaration no_hash other_helper other_type
        past_context writable_map)
  test_object(${fault} programs/admission.bpf.c -D${fault})
endforeach()
foreach(fault undeclared_call unknown_call writing_reader)
  test_object(${fault} programs/declared.bpf.c -D${fault})
endforeach()
foreach(fault libc_call unbounded_loop)
  test_object(${fault} programs/plain_c.bpf.c -D${fault})
endforeach()
test_object(other_magic ${PROJECT_SOURCE_DIR}/bpf/magic.bpf.c)
add_custom_target(kernel_test_objects DEPENDS ${objects})

anycall_test(kernel_test VM
  SOURCES admin_test.cpp admission_test.cpp authority_test.cpp confinement_test.cpp fixture.cpp
          fused_test.cpp grant_test.cpp holds.cpp ioctl_test.cpp job_test.cpp leak_test.cpp
          lookup_test.cpp magicgrep_test.cpp monitor_test.cpp pin_test.cpp restart_test.cpp
          run_test.cpp watchdog_test.cpp xattr_test.cpp
          ${PROJECT_SOURCE_DIR}/utils/anycall/device.cpp
          ${PROJECT_SOURCE_DIR}/utils/anycall/loader.cpp
          ${PROJECT_SOURCE_DIR}/utils/anycall/verifier_log.cpp
  LIBRARIES magic walk copy_program getpid_program single_call_program unpack_program
            system_call_count ${BPF_LIBRARY} ${ELF_LIBRARY} ${ZLIB_LIBRARY}
            $<$<BOOL:${ZSTD_LIBRARY}>:${ZSTD_LIBRARY}>
  TOOLS anycall du-ac lsx magicgrep kernel_test_objects programs_test)

if(TARGET kernel_test AND TARGET tarx)
  target_sources(kernel_test PRIVATE stress_callers.cpp stress_test.cpp)
  add_dependencies(kernel_test tarx)
endif()

if(NOT ANYCALL_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME vm.script COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/vm_test.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(vm.script PROPERTIES LABELS vm TIMEOUT 960)
endif()
