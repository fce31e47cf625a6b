# Neither library links to a driver or its loader: volk and libepoxy open those when a device is first asked for.
find_package(Epoxy REQUIRED GLOBAL)
find_path(RAYGRAPH_VOLK_DIR volk.c HINTS ENV VULKAN_SDK PATH_SUFFIXES include/volk REQUIRED)
find_path(RAYGRAPH_VULKAN_DIR vulkan/vulkan.hpp HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)

add_library(raygraph_volk STATIC ${RAYGRAPH_VOLK_DIR}/volk.c)
target_include_directories(raygraph_volk SYSTEM
  PUBLIC $<BUILD_INTERFACE:${RAYGRAPH_VOLK_DIR}> $<BUILD_INTERFACE:${RAYGRAPH_VULKAN_DIR}>)
target_link_libraries(raygraph_volk PRIVATE ${CMAKE_DL_LIBS})
# volk's function pointers have the names of the loader's functions, and must not stand in for them.
set_target_properties(raygraph_volk PROPERTIES C_VISIBILITY_PRESET hidden)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(platform linux)
else()
  set(platform vulkan_only)
  message(STATUS "raygraph has no windowless OpenGL on ${CMAKE_SYSTEM_NAME}, so its runtime will draw on Vulkan alone")
endif()

add_library(raygraph_runtime STATIC platform/${platform}.cpp)
add_library(raygraph::runtime ALIAS raygraph_runtime)
raygraph_sources(raygraph_runtime device gl picture temporal vulkan)
raygraph_public_headers(raygraph_runtime)
target_include_directories(raygraph_runtime SYSTEM PRIVATE ${RAYGRAPH_STB_DIR})
target_link_libraries(raygraph_runtime
  PUBLIC raygraph_bundle
  PRIVATE fmt::fmt raygraph_volk raygraph_stb Epoxy::epoxy Threads::Threads ${CMAKE_DL_LIBS})
