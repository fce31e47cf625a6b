raygraph_test(cli_tests . raygraph_cli nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE RAYGRAPH_PROGRAM="$<TARGET_FILE:raygraph>")
add_dependencies(cli_tests raygraph)
