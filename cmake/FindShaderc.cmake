# Defines Shaderc::shaderc, which brings glslang and SPIRV-Tools with it. The component glslc is Shaderc_GLSLC.
include(FindPackageHandleStandardArgs)
find_program(Shaderc_GLSLC glslc HINTS ENV VULKAN_SDK PATH_SUFFIXES bin shaderc)
if(Shaderc_GLSLC)
  set(Shaderc_glslc_FOUND TRUE)
endif()

# As vcpkg has it.
find_package(unofficial-shaderc CONFIG QUIET)
if(unofficial-shaderc_FOUND)
  find_package(glslang CONFIG QUIET)
  find_package_handle_standard_args(Shaderc REQUIRED_VARS unofficial-shaderc_DIR glslang_FOUND HANDLE_COMPONENTS)
  if(Shaderc_FOUND AND NOT TARGET Shaderc::shaderc)
    add_library(Shaderc::shaderc INTERFACE IMPORTED)
    target_link_libraries(Shaderc::shaderc
      INTERFACE unofficial::shaderc::shaderc glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)
  endif()
  return()
endif()

find_path(Shaderc_INCLUDE_DIR shaderc/shaderc.hpp HINTS ENV VULKAN_SDK PATH_SUFFIXES include)
find_library(Shaderc_LIBRARY shaderc_combined HINTS ENV VULKAN_SDK PATH_SUFFIXES lib)
find_package_handle_standard_args(Shaderc REQUIRED_VARS Shaderc_LIBRARY Shaderc_INCLUDE_DIR HANDLE_COMPONENTS)

if(Shaderc_FOUND AND NOT TARGET Shaderc::shaderc)
  add_library(Shaderc::shaderc STATIC IMPORTED)
  set_target_properties(Shaderc::shaderc PROPERTIES IMPORTED_LOCATION ${Shaderc_LIBRARY})
  target_include_directories(Shaderc::shaderc INTERFACE ${Shaderc_INCLUDE_DIR})

  # Debian's "combined" library lacks its dependencies, and its pkg-config file does not name them.
  foreach(part glslang-default-resource-limits SPIRV glslang MachineIndependent GenericCodeGen OGLCompiler OSDependent
               SPIRV-Tools-opt SPIRV-Tools)
    find_library(Shaderc_${part}_LIBRARY ${part} HINTS ENV VULKAN_SDK PATH_SUFFIXES lib)
    if(Shaderc_${part}_LIBRARY)
      target_link_libraries(Shaderc::shaderc INTERFACE ${Shaderc_${part}_LIBRARY})
    endif()
  endforeach()
  target_link_libraries(Shaderc::shaderc INTERFACE Threads::Threads)
endif()
