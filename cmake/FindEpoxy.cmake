# Defines Epoxy::epoxy. libepoxy has no CMake package, on Debian or in vcpkg.
find_path(Epoxy_INCLUDE_DIR epoxy/gl.h)
find_library(Epoxy_LIBRARY epoxy)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Epoxy REQUIRED_VARS Epoxy_LIBRARY Epoxy_INCLUDE_DIR)

if(Epoxy_FOUND AND NOT TARGET Epoxy::epoxy)
  add_library(Epoxy::epoxy UNKNOWN IMPORTED)
  set_target_properties(Epoxy::epoxy PROPERTIES IMPORTED_LOCATION ${Epoxy_LIBRARY})
  target_include_directories(Epoxy::epoxy INTERFACE ${Epoxy_INCLUDE_DIR})
  target_link_libraries(Epoxy::epoxy INTERFACE ${CMAKE_DL_LIBS})
endif()
