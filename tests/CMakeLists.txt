find_package(GTest REQUIRED)

# One test program for a folder of tests.
function(raygraph_test name folder)
  add_executable(${name})
  raygraph_sources(${name} ${folder})
  target_link_libraries(${name} PRIVATE GTest::gmock_main fmt::fmt ${ARGN})
  target_compile_definitions(${name} PRIVATE RAYGRAPH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Tests spend their time in the libraries and the drivers, so their own code is built for quick compiling.
  target_compile_options(${name} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
