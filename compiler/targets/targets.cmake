# From a core to every target's files: the library that users link.
find_package(Shaderc REQUIRED)
foreach(part core glsl hlsl msl)
  find_package(spirv_cross_${part} CONFIG REQUIRED)
endforeach()

add_library(raygraph_compiler STATIC compile.cpp)
raygraph_sources(raygraph_compiler spirv targets)
target_link_libraries(raygraph_compiler
  PUBLIC raygraph_bundle $<TARGET_NAME_IF_EXISTS:raygraph_core>
  PRIVATE Shaderc::shaderc spirv-cross-hlsl spirv-cross-msl spirv-cross-glsl spirv-cross-core fmt::fmt Threads::Threads)
