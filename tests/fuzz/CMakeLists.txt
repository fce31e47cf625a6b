# What runs under ASan and UBSan, which is not built by default.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)

# A copy of the core's sources whose paths match. It is built seldom and from nothing, so quick compiling comes first.
function(raygraph_sanitized_core name pattern)
  get_target_property(sources raygraph_core SOURCES)
  list(FILTER sources INCLUDE REGEX ${pattern})
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${sources})
  add_dependencies(${name} raygraph_node_files)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF CXX_COMPILER_LAUNCHER "")
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_options(${name} PUBLIC -O0 -g1 -ffp-contract=off ${sanitizers} ${ARGN})
  target_compile_definitions(${name} PUBLIC _GLIBCXX_ASSERTIONS)
  target_link_options(${name} PUBLIC ${sanitizers})
  target_link_libraries(${name} PUBLIC raygraph_bundle fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
  target_precompile_headers(${name} PRIVATE <algorithm> <cmath> <deque> <filesystem> <functional> <map> <memory> <numeric>
    <optional> <ranges> <set> <span> <unordered_map> <unordered_set> <fmt/format.h>)
endfunction()

# For scripts/sanitize.sh: the ordinary tests' objects, on a core that takes the place of the ordinary one.
raygraph_sanitized_core(sanitized_core .)
add_executable(sanitized_tests EXCLUDE_FROM_ALL $<TARGET_OBJECTS:graph_tests> $<TARGET_OBJECTS:plan_tests>)
target_link_libraries(sanitized_tests PRIVATE sanitized_core raygraph_verify GTest::gmock_main)

# For scripts/fuzz.sh.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  raygraph_sanitized_core(fuzzed_core "/compiler/(read/|values/|nodes/|check/|node_files)" -fsanitize=fuzzer-no-link)
  target_sources(fuzzed_core PRIVATE replay/subjects.cpp)
  foreach(subject graph expression)
    add_executable(${subject}_fuzzer EXCLUDE_FROM_ALL ${subject}_fuzzer.cpp)
    target_link_libraries(${subject}_fuzzer PRIVATE fuzzed_core -fsanitize=fuzzer)
  endforeach()
endif()

# Any compiler checks the entry points.
add_library(fuzzer_entries OBJECT graph_fuzzer.cpp expression_fuzzer.cpp)
raygraph_sources(fuzzer_entries)
