add_library(tarx_select STATIC
  name_list.cpp name_options.cpp renamer.cpp selection.cpp transform.cpp words.cpp)
target_link_libraries(tarx_select PUBLIC common glob)
