add_library(du_saved STATIC
  baseline.cpp export_file.cpp json_events.cpp reader.cpp run.cpp tree_report.cpp writer.cpp)
target_link_libraries(du_saved PUBLIC du_core)
target_include_directories(du_saved SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRECTORY})
target_compile_definitions(du_saved PRIVATE ANYCALL_VERSION="${PROJECT_VERSION}")
