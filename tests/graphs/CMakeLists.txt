# One program for the tests that start from a graph's text, since each program takes long to link.
raygraph_test(graph_tests . raygraph_verify nlohmann_json::nlohmann_json)
raygraph_sources(graph_tests ../read ../check ../values ../nodes ../fuzz/replay)
