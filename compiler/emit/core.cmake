# From a graph's text to its core: a library of GLSL functions.
file(GLOB node_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/nodes/*/*.json)
set(embedded_nodes ${CMAKE_CURRENT_BINARY_DIR}/node_files.cpp)
add_custom_command(
  OUTPUT ${embedded_nodes}
  COMMAND ${CMAKE_COMMAND} -DNODES=${PROJECT_SOURCE_DIR}/nodes -DOUTPUT=${embedded_nodes}
          -P ${PROJECT_SOURCE_DIR}/cmake/EmbedNodes.cmake
  DEPENDS ${node_files} ${PROJECT_SOURCE_DIR}/cmake/EmbedNodes.cmake)

add_custom_target(raygraph_node_files DEPENDS ${embedded_nodes})

add_library(raygraph_core STATIC ${embedded_nodes})
add_dependencies(raygraph_core raygraph_node_files)
raygraph_sources(raygraph_core read values nodes check analyse outline plan emit)
target_link_libraries(raygraph_core
  PUBLIC raygraph_bundle
  PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> Threads::Threads)
# Lets the baker's square roots and comparisons vectorise. Results do not change.
target_compile_options(raygraph_core PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-fno-math-errno -fno-trapping-math>)
