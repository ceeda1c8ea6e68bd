if(NOT ANYCALL_BROWSER)
  add_library(du_browse STATIC unavailable.cpp)
  target_link_libraries(du_browse PUBLIC du_core)
  return()
endif()

add_library(du_browse STATIC
  browse.cpp deletion.cpp draw.cpp listing.cpp pages.cpp screen.cpp selection.cpp signals.cpp
  view.cpp)
# curses.h has macros with everyday names.
set_source_files_properties(screen.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(du_browse PUBLIC du_saved PRIVATE ${NCURSES_LIBRARY} ${TINFO_LIBRARY})
