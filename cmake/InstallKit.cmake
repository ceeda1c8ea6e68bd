# `cmake --install`, for those who write programs: headers, libanycall, and the ways to find them.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(include_root ${CMAKE_INSTALL_INCLUDEDIR}/anycall)
install(FILES bpf/anycall.h bpf/calls.h bpf/calls_poll.h bpf/calls_socket.h bpf/calls_write.h
              bpf/portable.h bpf/program.h bpf/record.h bpf/region.bpf.c bpf/region.h
              bpf/region_memory.h bpf/run.h
        DESTINATION ${include_root}/bpf)
install(FILES kernel/calls.h kernel/kfuncs.h kernel/signature.h kernel/uapi.h
        DESTINATION ${include_root}/kernel)
install(FILES libanycall/device.h libanycall/files.h libanycall/host.h libanycall/job.h
              libanycall/runtime.h
        DESTINATION ${include_root}/libanycall)
install(FILES include/anycall/region.h DESTINATION ${include_root})
install(TARGETS anycall_headers libanycall EXPORT kit
        INCLUDES DESTINATION ${include_root} ${CMAKE_INSTALL_INCLUDEDIR})

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/anycall)
set(version_file ${PROJECT_BINARY_DIR}/kit/anycall-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY AnyNewerVersion)
install(EXPORT kit NAMESPACE anycall:: FILE Targets.cmake DESTINATION ${package})
file(RELATIVE_PATH to_bin ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/anycall ${CMAKE_INSTALL_FULL_BINDIR})
configure_file(cmake/anycall-config.cmake.in kit/anycall-config.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/kit/anycall-config.cmake cmake/HashProgram.cmake
              cmake/Programs.cmake cmake/Regions.cmake ${version_file}
        DESTINATION ${package})

# Its paths are relative, so that the prefix can be moved.
file(RELATIVE_PATH to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/anycall.pc.in kit/anycall.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/kit/anycall.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(DIRECTORY examples/disk_usage examples/echo examples/regions examples/extension
        DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
