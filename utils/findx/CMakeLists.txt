add_library(findx_core STATIC
  command.cpp directives.cpp evaluate.cpp expression.cpp file.cpp file_systems.cpp format.cpp
  grammar.cpp long_format.cpp parser.cpp pattern.cpp plan.cpp prepare.cpp primaries.cpp search.cpp
  settings.cpp sinks.cpp start_points.cpp times.cpp values.cpp)
target_link_libraries(findx_core PUBLIC accounts gitignore glob magic walk)

add_executable(findx main.cpp)
target_link_libraries(findx PRIVATE findx_core)
anycall_tool(findx)

anycall_test(findx_unit_test HOST LIBRARIES findx_core SOURCES parser_test.cpp)

# For scripts/fuzz.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_executable(findx_parser_fuzz EXCLUDE_FROM_ALL parser_fuzz.cpp)
  set_target_properties(findx_parser_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(findx_parser_fuzz PRIVATE findx_core -fsanitize=fuzzer)
endif()
