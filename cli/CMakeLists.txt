find_package(CLI11 REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(glm REQUIRED)

# ImGui with its GLFW and OpenGL back ends. They open no display and no driver until `view` runs.
add_library(raygraph_imgui INTERFACE)
find_package(imgui CONFIG QUIET)
if(TARGET imgui::imgui)
  target_link_libraries(raygraph_imgui INTERFACE imgui::imgui)
  # vcpkg puts these headers beside imgui.h.
  foreach(header imgui_impl_glfw.h imgui_impl_opengl3.h)
    file(CONFIGURE OUTPUT imgui/backends/${header} CONTENT "#include <${header}>\n")
  endforeach()
  target_include_directories(raygraph_imgui SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/imgui)
else()
  find_path(RAYGRAPH_IMGUI_DIR imgui.h PATH_SUFFIXES imgui REQUIRED)
  find_library(RAYGRAPH_IMGUI imgui REQUIRED)
  find_library(RAYGRAPH_STB NAMES libstb.a stb REQUIRED) # Debian's ImGui leaves its font code to this.
  target_include_directories(raygraph_imgui SYSTEM INTERFACE ${RAYGRAPH_IMGUI_DIR})
  target_link_libraries(raygraph_imgui INTERFACE ${RAYGRAPH_IMGUI} ${RAYGRAPH_STB})
endif()
target_compile_definitions(raygraph_imgui INTERFACE GLFW_INCLUDE_NONE)
target_link_libraries(raygraph_imgui INTERFACE glfw ${CMAKE_DL_LIBS})

# Draws every variant of a subject and compares the pictures.
add_library(raygraph_verify STATIC)
raygraph_sources(raygraph_verify verify)
target_link_libraries(raygraph_verify PUBLIC raygraph_compiler raygraph_runtime PRIVATE fmt::fmt Threads::Threads)

# Everything else but `main`, so that tests can link it.
add_library(raygraph_cli STATIC)
raygraph_sources(raygraph_cli commands support viewer)
target_link_libraries(raygraph_cli
  PUBLIC raygraph_verify
  PRIVATE CLI11::CLI11 fmt::fmt glm::glm nlohmann_json::nlohmann_json raygraph_imgui raygraph_volk Threads::Threads)

add_executable(raygraph main.cpp)
add_executable(raygraph::raygraph ALIAS raygraph)
raygraph_sources(raygraph)
target_compile_definitions(raygraph PRIVATE RAYGRAPH_VERSION="${PROJECT_VERSION}")
target_link_libraries(raygraph PRIVATE raygraph_cli)

# The shaders of the viewer's Vulkan window, as lists of words.
foreach(shader interface.vert interface.frag)
  add_custom_command(OUTPUT ${shader}.inc DEPENDS viewer/${shader}
    COMMAND ${Shaderc_GLSLC} -mfmt=c ${CMAKE_CURRENT_SOURCE_DIR}/viewer/${shader} -o ${shader}.inc)
  target_sources(raygraph_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${shader}.inc)
endforeach()
set_source_files_properties(viewer/vulkan_presenter.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
