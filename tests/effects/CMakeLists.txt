raygraph_test(effects_tests . raygraph_verify)
target_sources(effects_tests PRIVATE ../graphs/graphs.cpp)
raygraph_sources(effects_tests ../emit)
