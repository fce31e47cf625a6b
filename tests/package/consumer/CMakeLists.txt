# A user's project, which scripts/test_package.sh builds. With REPOSITORY it fetches raygraph, else it finds it.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
option(DRAW "Also use the runtime" OFF)

if(REPOSITORY)
  include(FetchContent)
  set(RAYGRAPH_RUNTIME ${DRAW})
  FetchContent_Declare(raygraph GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(raygraph)
elseif(DRAW)
  find_package(raygraph REQUIRED COMPONENTS runtime)
else()
  find_package(raygraph REQUIRED)
endif()

add_executable(compile compile.cpp)
target_link_libraries(compile PRIVATE raygraph::compiler)
raygraph_add_shaders(shaders GRAPHS ball.json TARGETS glsl)

if(DRAW)
  add_executable(draw draw.cpp)
  target_link_libraries(draw PRIVATE raygraph::runtime)
endif()
