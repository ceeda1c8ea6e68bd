# The text formats that the tools share with GNU coreutils.
add_library(format STATIC character.cpp quote.cpp)
