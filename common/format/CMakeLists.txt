# The text formats that the tools share with GNU coreutils.
add_library(format STATIC
  character.cpp choice.cpp glob_set.cpp json.cpp number.cpp quote.cpp size.cpp time_field.cpp
  timestamp.cpp width.cpp)
