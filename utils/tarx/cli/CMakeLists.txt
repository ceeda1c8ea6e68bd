add_library(tarx_cli STATIC
  checkpoints.cpp create_options.cpp options.cpp other_options.cpp pax_options.cpp
  reading_options.cpp settings.cpp values.cpp)
target_link_libraries(tarx_cli PUBLIC accounts tarx_select)

# The tests of selection give their settings as a command line, and one program builds faster.
anycall_test(tarx_cli_test HOST LIBRARIES tarx_cli
  SOURCES settings_test.cpp ../select/renamer_test.cpp ../select/selection_test.cpp)
