find_path(RAYGRAPH_STB_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

# Most systems have stb as headers only. With an object for each, a program that has its own copy of one keeps it.
add_library(raygraph_stb STATIC)
foreach(part stb_image stb_image_write)
  string(TOUPPER ${part} macro)
  file(CONFIGURE OUTPUT ${part}.c CONTENT "#define ${macro}_IMPLEMENTATION\n#include <${part}.h>\n")
  target_sources(raygraph_stb PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${part}.c)
endforeach()
target_include_directories(raygraph_stb SYSTEM PRIVATE ${RAYGRAPH_STB_DIR})

# What the compiler hands to the runtime: the manifest and its files.
add_library(raygraph_bundle STATIC)
raygraph_sources(raygraph_bundle bundle)
raygraph_public_headers(raygraph_bundle)
target_include_directories(raygraph_bundle SYSTEM PRIVATE ${RAYGRAPH_STB_DIR})
target_link_libraries(raygraph_bundle PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> raygraph_stb)
