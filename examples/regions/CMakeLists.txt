cmake_minimum_required(VERSION 3.25)
project(regions C)

find_package(anycall REQUIRED)
foreach(name backup_scan database disk_usage echo_server shebang)
  add_executable(${name} ${name}.c)
  anycall_regions(${name})
endforeach()
