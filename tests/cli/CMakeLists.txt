raygraph_test(cli_tests . raygraph_cli nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE RAYGRAPH_PROGRAM="$<TARGET_FILE:raygraph>")
add_dependencies(cli_tests raygraph)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME cli_safety COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/safety_test.py $<TARGET_FILE:raygraph>)
