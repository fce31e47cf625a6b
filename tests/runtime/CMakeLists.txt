find_package(Shaderc REQUIRED)
raygraph_test(runtime_tests . raygraph_runtime Shaderc::shaderc raygraph_volk Epoxy::epoxy)
target_include_directories(runtime_tests SYSTEM PRIVATE ${RAYGRAPH_STB_DIR})
