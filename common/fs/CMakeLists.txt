add_library(accounts STATIC accounts.cpp)
add_library(glob STATIC glob.cpp glob_set.cpp)
target_link_libraries(glob PUBLIC format)
anycall_test(fs_names_test HOST LIBRARIES accounts glob SOURCES accounts_test.cpp glob_set_test.cpp)
