# The text formats that the tools share with GNU coreutils.
add_library(format STATIC
  character.cpp choice.cpp json.cpp number.cpp quote.cpp size.cpp time_field.cpp
  date.cpp date_tokens.cpp file_json.cpp mode_change.cpp timestamp.cpp width.cpp)

anycall_test(format_test HOST LIBRARIES format
  SOURCES choice_test.cpp json_test.cpp number_test.cpp quote_test.cpp
          date_test.cpp mode_change_test.cpp size_test.cpp timestamp_test.cpp width_test.cpp)

# fmt is linked statically. Its header-only form costs four seconds in each unit that formats, so
# version 9 is compiled once. Later versions leave other templates to their library.
if(fmt_VERSION VERSION_LESS 10)
  add_library(fmt_library STATIC fmt_library.cpp)
  target_include_directories(fmt_library SYSTEM
    PUBLIC $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  add_library(fmt_library INTERFACE)
  target_link_libraries(fmt_library INTERFACE fmt::fmt-header-only)
endif()
