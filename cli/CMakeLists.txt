find_package(CLI11 REQUIRED)

# Draws every variant of a subject and compares the pictures.
add_library(raygraph_verify STATIC)
raygraph_sources(raygraph_verify verify)
target_link_libraries(raygraph_verify PUBLIC raygraph_compiler raygraph_runtime PRIVATE fmt::fmt)

# Everything else but `main`, so that tests can link it.
add_library(raygraph_cli STATIC)
raygraph_sources(raygraph_cli commands support)
target_link_libraries(raygraph_cli PUBLIC raygraph_verify PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

add_executable(raygraph main.cpp)
raygraph_sources(raygraph)
target_compile_definitions(raygraph PRIVATE RAYGRAPH_VERSION="${PROJECT_VERSION}")
target_link_libraries(raygraph PRIVATE raygraph_cli)
