# The text formats that the tools share with GNU coreutils.
add_library(format STATIC
  character.cpp choice.cpp json.cpp number.cpp quote.cpp size.cpp time_field.cpp
  date.cpp date_tokens.cpp file_json.cpp mode_change.cpp timestamp.cpp width.cpp)

anycall_test(format_test HOST LIBRARIES format
  SOURCES choice_test.cpp json_test.cpp number_test.cpp quote_test.cpp
          date_test.cpp mode_change_test.cpp size_test.cpp timestamp_test.cpp width_test.cpp)
