# cli/verify, for tests that compare pictures. It is built as part of raygraph_cli.
add_library(raygraph_verify ALIAS raygraph_cli)

raygraph_test(verify_tests . raygraph_verify nlohmann_json::nlohmann_json)
target_compile_definitions(verify_tests PRIVATE RAYGRAPH_PROGRAM="$<TARGET_FILE:raygraph>")
add_dependencies(verify_tests raygraph)
