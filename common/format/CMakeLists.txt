# The text formats that the tools share with GNU coreutils.
add_library(format STATIC
  character.cpp choice.cpp glob_set.cpp json.cpp number.cpp quote.cpp size.cpp time_field.cpp
  timestamp.cpp width.cpp)

# Deferred, because test_support is defined after common/.
set(format_tests choice glob_set json number quote size timestamp width)
list(TRANSFORM format_tests REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/\\0_test.cpp")
cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${PROJECT_SOURCE_DIR}]]
  CALL anycall_test format_test HOST LIBRARIES format SOURCES [[${format_tests}]])")
