find_program(RAYGRAPH_CCACHE ccache)
if(RAYGRAPH_CCACHE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${RAYGRAPH_CCACHE})
endif()

# Compiles each folder's files as one, unless CMAKE_UNITY_BUILD is OFF: most of a file's time goes to its headers.
function(raygraph_join_folders target)
  if(DEFINED CMAKE_UNITY_BUILD AND NOT CMAKE_UNITY_BUILD)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Adds every .cpp file under the given folders to a target, with the project's warnings.
function(raygraph_sources target)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    raygraph_join_folders(${target} ${sources})
  endforeach()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${RAYGRAPH_WERROR})
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /bigobj)
  else()
    # Without contraction, baked data has the same bytes on every processor.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
    # GCC 12 sees an overlap in "text" + std::string that is not there (GCC bug 105329), and takes the files of a
    # joined folder for headers.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-subobject-linkage>)
  endif()
endfunction()

# Gives a library's users this folder's include/, in the build and once installed.
function(raygraph_public_headers target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                              $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_compile_features(${target} PUBLIC cxx_std_20)
endfunction()
