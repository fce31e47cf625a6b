raygraph_test(plan_tests . raygraph_verify)
