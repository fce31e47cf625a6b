add_subdirectory(${PROJECT_SOURCE_DIR}/samples/host host)
raygraph_sources(host)
target_compile_options(host PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

raygraph_test(package_tests library raygraph::compiler raygraph::runtime Threads::Threads)
target_compile_definitions(package_tests PRIVATE RAYGRAPH_HOST="$<TARGET_FILE:host>")
add_dependencies(package_tests host)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(part add_shaders shell)
  add_test(NAME package_${part}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${part}_test.py $<TARGET_FILE:raygraph>)
endforeach()

# What other systems get in place of linux.cpp must at least compile.
add_library(vulkan_only OBJECT ${PROJECT_SOURCE_DIR}/runtime/platform/vulkan_only.cpp)
raygraph_sources(vulkan_only)
target_link_libraries(vulkan_only PRIVATE raygraph::runtime)
