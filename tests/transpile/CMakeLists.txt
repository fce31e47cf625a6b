raygraph_test(transpile_tests . raygraph_cli nlohmann_json::nlohmann_json Shaderc::shaderc)
target_compile_definitions(transpile_tests PRIVATE RAYGRAPH_PROGRAM="$<TARGET_FILE:raygraph>")
add_dependencies(transpile_tests raygraph)
