cmake_minimum_required(VERSION 3.16)
project(sandbox C)

find_package(grainfall 0.1 REQUIRED)
find_package(SDL2 REQUIRED)

foreach(kind shared static)
  add_executable(sandbox-${kind} sandbox.c)
  target_link_libraries(sandbox-${kind} PRIVATE grainfall::${kind} SDL2::SDL2)
endforeach()
