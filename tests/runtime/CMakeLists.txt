find_package(Shaderc REQUIRED)
raygraph_test(runtime_tests . raygraph_runtime Shaderc::shaderc)
