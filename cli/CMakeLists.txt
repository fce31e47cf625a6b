find_package(CLI11 REQUIRED)

# Everything but `main`, so that tests can link it.
add_library(raygraph_cli STATIC)
raygraph_sources(raygraph_cli commands support verify)
target_link_libraries(raygraph_cli
  PUBLIC raygraph_compiler raygraph_runtime
  PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

# A command joins the program when its file exists.
foreach(command compile check render eval verify bench nodes schema)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/commands/${command}.cpp)
    string(APPEND commands "add_${command}_command,")
  endif()
endforeach()

add_executable(raygraph main.cpp)
raygraph_sources(raygraph)
target_compile_definitions(raygraph PRIVATE RAYGRAPH_VERSION="${PROJECT_VERSION}" RAYGRAPH_COMMANDS=${commands})
target_link_libraries(raygraph PRIVATE raygraph_cli)
