# From a core to every target's files: the library that users link.
find_package(Shaderc REQUIRED COMPONENTS glslc GLOBAL)
foreach(part core glsl hlsl msl)
  find_package(spirv_cross_${part} CONFIG REQUIRED GLOBAL)
endforeach()

# Compiling the fixed vertex stage now saves every run the time that glslang needs to set up another version.
set(vertex_source ${CMAKE_CURRENT_SOURCE_DIR}/spirv/full_screen.vert)
set(vertex_words ${CMAKE_CURRENT_BINARY_DIR}/full_screen.vert.inc)
add_custom_command(OUTPUT ${vertex_words} DEPENDS ${vertex_source}
  COMMAND ${Shaderc_GLSLC} -mfmt=num -o ${vertex_words} ${vertex_source} VERBATIM)

add_library(raygraph_compiler STATIC compile.cpp ${vertex_words})
target_include_directories(raygraph_compiler PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
raygraph_sources(raygraph_compiler spirv targets engines shadertoy transpile)
target_link_libraries(raygraph_compiler
  PUBLIC raygraph_bundle raygraph_core
  PRIVATE Shaderc::shaderc spirv-cross-hlsl spirv-cross-msl spirv-cross-glsl spirv-cross-core fmt::fmt
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> Threads::Threads)
add_library(raygraph::compiler ALIAS raygraph_compiler)

file(GLOB engine_parts CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/engines/*/*.cmake)
foreach(part IN LISTS engine_parts)
  include(${part})
endforeach()
