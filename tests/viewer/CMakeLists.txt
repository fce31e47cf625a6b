raygraph_test(viewer_tests . raygraph_cli raygraph_imgui)
add_dependencies(viewer_tests raygraph)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME viewer_window
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/window_test.py $<TARGET_FILE:raygraph>)
