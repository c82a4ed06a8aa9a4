# Uses what `../engine` has installed.
cmake_minimum_required(VERSION 3.19)
project(game CXX)

find_package(glslang CONFIG REQUIRED)
find_package(engine CONFIG REQUIRED)

add_executable(pipeline ../sources/main.cpp)
target_link_libraries(pipeline engine)
