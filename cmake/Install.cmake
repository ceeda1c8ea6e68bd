# `cmake --install`: the commands, their man pages and completions, and the manual.
include(GNUInstallDirs)

set(data ${CMAKE_INSTALL_DATADIR})
foreach(command anycall cpx du-ac findx lsx magicgrep rmx tarx)
  if(NOT TARGET ${command})
    continue()
  endif()
  install(TARGETS ${command})
  set(kinds man bash zsh fish)
  set(files man/man1/${command}.1 bash-completion/completions/${command}
            zsh/site-functions/_${command} fish/vendor_completions.d/${command}.fish)
  foreach(kind file IN ZIP_LISTS kinds files)
    set(made ${PROJECT_BINARY_DIR}/share/${file})
    cmake_path(GET file PARENT_PATH directory)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/${directory})
    add_custom_command(OUTPUT ${made} DEPENDS ${command}
                       COMMAND ${CMAKE_COMMAND} -E env --unset=TAR_OPTIONS ${CMAKE_CROSSCOMPILING_EMULATOR}
                               $<TARGET_FILE:${command}> --generate=${kind} > ${made})
    list(APPEND manuals ${made})
    install(FILES ${made} DESTINATION ${data}/${directory})
  endforeach()
endforeach()
add_custom_target(manuals ALL DEPENDS ${manuals})

# One entry in PATH puts these in GNU's place. The links are relative, so the build has its own.
function(make_links directory to_bin)
  file(MAKE_DIRECTORY ${directory})
  file(CREATE_LINK ${to_bin}/cpx ${directory}/cp SYMBOLIC)
  file(CREATE_LINK ${to_bin}/du-ac ${directory}/du SYMBOLIC)
  file(CREATE_LINK ${to_bin}/findx ${directory}/find SYMBOLIC)
  file(CREATE_LINK ${to_bin}/lsx ${directory}/ls SYMBOLIC)
  file(CREATE_LINK ${to_bin}/rmx ${directory}/rm SYMBOLIC)
  if(ANYCALL_TARX)
    file(CREATE_LINK ${to_bin}/tarx ${directory}/tar SYMBOLIC)
  endif()
endfunction()
make_links(${PROJECT_BINARY_DIR}/links ../bin)
set(staged ${PROJECT_BINARY_DIR}/CMakeFiles/links)
file(RELATIVE_PATH to_bin ${CMAKE_INSTALL_FULL_LIBEXECDIR}/anycall ${CMAKE_INSTALL_FULL_BINDIR})
make_links(${staged} ${to_bin})
install(DIRECTORY ${staged}/ DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/anycall)

install(FILES README.md CHANGELOG.md LICENSE LICENSE.GPL-2.0
        DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
if(TARGET anycall)
  install(FILES utils/anycall/policy.toml DESTINATION ${data}/anycall)
  # `anycall load` looks for it there, from its own directory.
  set(modules lib/modules/${CMAKE_HOST_SYSTEM_VERSION})
  install(FILES ${PROJECT_BINARY_DIR}/${modules}/anycall.ko DESTINATION ${modules} OPTIONAL)
endif()
