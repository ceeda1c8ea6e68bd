add_library(accounts STATIC accounts.cpp)
add_library(glob STATIC glob.cpp glob_set.cpp)
target_link_libraries(glob PUBLIC format)
anycall_test(fs_names_test HOST LIBRARIES accounts glob SOURCES accounts_test.cpp glob_set_test.cpp)
add_subdirectory(ops)

add_library(walk STATIC
  attributes.cpp
  dir_batch.cpp directory.cpp filter.cpp inode_set.cpp remove.cpp stat.cpp walk.cpp
  walk/backends.cpp walk/dir_cache.cpp walk/scanner.cpp walk/scheduler.cpp)
target_link_libraries(walk PUBLIC common remove_program walk_program)
add_library(gitignore STATIC
  git/config.cpp git/ignore_rules.cpp git/index.cpp git/repository.cpp gitignore.cpp)
target_link_libraries(gitignore PUBLIC glob walk)
anycall_test(walk_test HOST VM LIBRARIES walk SOURCES walk_test.cpp)
anycall_test(gitignore_test HOST LIBRARIES gitignore SOURCES gitignore_test.cpp)
