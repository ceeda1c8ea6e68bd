add_executable(cpx
  attributes.cpp backup.cpp copier.cpp data.cpp links.cpp location.cpp main.cpp make.cpp
  metadata.cpp operands.cpp overwrite.cpp parallel_copier.cpp parents.cpp regular.cpp report.cpp
  selinux.cpp settings.cpp tree.cpp)
target_link_libraries(cpx PRIVATE walk copy_program ${CMAKE_DL_LIBS})
anycall_tool(cpx)
