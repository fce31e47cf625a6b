# Neither library links to a driver or its loader: volk and libepoxy open those when a device is first asked for.
find_path(RAYGRAPH_VOLK_DIR volk.c REQUIRED)
add_library(raygraph_volk STATIC ${RAYGRAPH_VOLK_DIR}/volk.c)
target_include_directories(raygraph_volk SYSTEM PUBLIC ${RAYGRAPH_VOLK_DIR})
target_link_libraries(raygraph_volk PRIVATE ${CMAKE_DL_LIBS})
# volk's function pointers have the names of the loader's functions, and must not stand in for them.
set_target_properties(raygraph_volk PROPERTIES C_VISIBILITY_PRESET hidden)

find_library(RAYGRAPH_EPOXY epoxy REQUIRED)
find_path(RAYGRAPH_EPOXY_DIR epoxy/egl.h REQUIRED)

add_library(raygraph_runtime STATIC)
raygraph_sources(raygraph_runtime device gl picture platform temporal vulkan)
target_include_directories(raygraph_runtime PUBLIC include)
target_include_directories(raygraph_runtime SYSTEM PRIVATE ${RAYGRAPH_EPOXY_DIR} ${RAYGRAPH_STB_DIR})
target_link_libraries(raygraph_runtime
  PUBLIC raygraph_bundle
  PRIVATE fmt::fmt raygraph_volk ${RAYGRAPH_EPOXY} ${RAYGRAPH_STB} ${CMAKE_DL_LIBS})
