cmake_minimum_required(VERSION 3.25)
project(host LANGUAGES CXX)

find_package(glfw3 3.3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(EPOXY_DIR epoxy/gl.h REQUIRED)
find_library(EPOXY epoxy REQUIRED)
find_path(STB_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

add_executable(host host.cpp)
target_compile_features(host PRIVATE cxx_std_17)
target_include_directories(host SYSTEM PRIVATE ${EPOXY_DIR} ${STB_DIR})
target_link_libraries(host PRIVATE glfw nlohmann_json::nlohmann_json ${EPOXY})

if(NOT TARGET raygraph::raygraph)
  find_package(raygraph REQUIRED COMPONENTS compiler)
endif()
raygraph_add_shaders(shaders GRAPHS ../melt.json TARGETS glsl)
add_dependencies(host shaders)
