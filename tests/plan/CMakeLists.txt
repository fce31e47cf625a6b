raygraph_test(plan_tests . raygraph_verify)
# The longest starts first.
set_tests_properties(plan_tests PROPERTIES COST 100)
