anycall_test(du_test HOST VM TOOLS du-ac LIBRARIES common test_fuse
  SOURCES behaviour_test.cpp comparison_test.cpp file_systems_test.cpp hard_trees_test.cpp
          own_options_test.cpp top_test.cpp export_test.cpp)
anycall_test(du_import_test HOST TOOLS du-ac SOURCES import_test.cpp)
if(TARGET du_import_test)
  target_compile_definitions(du_import_test PRIVATE ANYCALL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()
anycall_test(du_kernel_test VM TOOLS du-ac LIBRARIES system_call_count SOURCES kernel_test.cpp)
if(ANYCALL_BROWSER)
  anycall_test(du_browse_test HOST VM TOOLS du-ac LIBRARIES test_emulator test_fuse
    SOURCES browse_test.cpp browse_saved_test.cpp delete_test.cpp)
endif()
