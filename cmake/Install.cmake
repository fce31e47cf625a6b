# Two components: `program`, and `development` for the libraries and their CMake package.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/raygraph)

# Installs raygraph_PART and its helpers as raygraph::PART and so on, with the headers of the folder PART.
function(raygraph_install_library part)
  foreach(name ${part} ${ARGN})
    set_target_properties(raygraph_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS raygraph_${name} EXPORT raygraph-${part} ARCHIVE COMPONENT development)
  endforeach()
  install(DIRECTORY ${part}/include/ TYPE INCLUDE COMPONENT development)
  install(EXPORT raygraph-${part} NAMESPACE raygraph:: DESTINATION ${package_folder} COMPONENT development)
endfunction()

raygraph_install_library(compiler core bundle stb)
if(RAYGRAPH_RUNTIME)
  raygraph_install_library(runtime volk)
endif()

# Not in the build folder's root, where find_package would take it for a usable package.
set(config ${PROJECT_BINARY_DIR}/package/raygraphConfig)
configure_package_config_file(cmake/raygraphConfig.cmake.in ${config}.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(${config}Version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${config}.cmake ${config}Version.cmake cmake/FindEpoxy.cmake cmake/FindShaderc.cmake
              cmake/RaygraphAddShaders.cmake
        DESTINATION ${package_folder} COMPONENT development)

if(NOT RAYGRAPH_PROGRAM)
  return()
endif()
install(TARGETS raygraph RUNTIME COMPONENT program)
install(FILES README.md CHANGELOG.md TYPE DOC COMPONENT program)
install(DIRECTORY docs samples TYPE DOC COMPONENT program PATTERN node_modules EXCLUDE PATTERN .gitignore EXCLUDE)

# The program prints its own completion scripts, so they are made when it is installed.
function(raygraph_install_completion shell folder name)
  set(script ${PROJECT_BINARY_DIR}/package/${name})
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:raygraph>\" completion ${shell}
                                OUTPUT_FILE \"${script}\" COMMAND_ERROR_IS_FATAL ANY)" COMPONENT program)
  install(FILES ${script} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} COMPONENT program)
endfunction()

if(UNIX AND NOT CMAKE_CROSSCOMPILING)
  raygraph_install_completion(bash bash-completion/completions raygraph)
  raygraph_install_completion(fish fish/vendor_completions.d raygraph.fish)
  if(EXISTS /etc/debian_version)
    raygraph_install_completion(zsh zsh/vendor-completions _raygraph)
  else()
    raygraph_install_completion(zsh zsh/site-functions _raygraph)
  endif()
endif()
