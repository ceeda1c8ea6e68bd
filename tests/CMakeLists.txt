add_subdirectory(du)
add_subdirectory(kernel)
add_subdirectory(lsx)
add_subdirectory(magicgrep)
