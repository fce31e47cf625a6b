find_library(RAYGRAPH_STB NAMES libstb.a stb REQUIRED)
find_path(RAYGRAPH_STB_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

# What the compiler hands to the runtime: the manifest and its files.
add_library(raygraph_bundle STATIC)
raygraph_sources(raygraph_bundle bundle)
target_include_directories(raygraph_bundle PUBLIC include)
target_include_directories(raygraph_bundle SYSTEM PRIVATE ${RAYGRAPH_STB_DIR})
target_link_libraries(raygraph_bundle PRIVATE fmt::fmt nlohmann_json::nlohmann_json ${RAYGRAPH_STB})
