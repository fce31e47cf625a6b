raygraph_test(verify_tests . raygraph_verify)
