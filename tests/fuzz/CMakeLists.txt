# What runs under ASan and UBSan, which is not built by default.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)

# A copy of the compiler's sources whose paths match. It is built seldom and from nothing, so quick compiling comes first.
function(raygraph_sanitized_copy name pattern)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL)
  foreach(original raygraph_bundle raygraph_core raygraph_compiler)
    get_target_property(sources ${original} SOURCES)
    list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/compiler/ REGEX "^[^/]+$")
    list(FILTER sources INCLUDE REGEX "${pattern}.*\\.cpp$")
    target_sources(${name} PRIVATE ${sources})
    raygraph_join_folders(${name} ${sources})
    target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:${original},INCLUDE_DIRECTORIES>)
  endforeach()
  add_dependencies(${name} raygraph_node_files)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_options(${name} PUBLIC -O0 -g1 -ffp-contract=off ${sanitizers} ${ARGN})
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  target_compile_definitions(${name} PUBLIC _GLIBCXX_ASSERTIONS)
  target_link_options(${name} PUBLIC ${sanitizers})
  target_link_libraries(${name} PUBLIC raygraph_bundle fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
endfunction()

# For scripts/sanitize.sh. The copy's objects take the place of the libraries' own.
raygraph_sanitized_copy(sanitized_compiler "")
target_link_libraries(sanitized_compiler PRIVATE raygraph_compiler)
# Debian's glslang has no run-time type information.
set_source_files_properties(${PROJECT_SOURCE_DIR}/compiler/spirv/front_end.cpp
  ${PROJECT_SOURCE_DIR}/compiler/transpile/sources.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)

file(CONFIGURE OUTPUT sanitizer_settings.c CONTENT [[
// The usual status is 1, which tests expect of a bad input.
const char* __asan_default_options(void) { return "exitcode=99"; }
const char* __ubsan_default_options(void) { return "exitcode=99:print_stacktrace=1"; }
// Mesa 22.3's lavapipe loses a few bytes, and so does glibc 2.36 when it reads LOCPATH.
const char* __lsan_default_suppressions(void) { return "leak:libvulkan_lvp.so\nleak:argz_add_sep\n"; }
const char* __lsan_default_options(void) { return "print_suppressions=0"; }
// What a driver's globals hold would look leaked once it was unloaded.
int dlclose(void* library) { return 0; }
]])
target_sources(sanitized_compiler INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/sanitizer_settings.c)

add_executable(sanitized_raygraph EXCLUDE_FROM_ALL $<TARGET_OBJECTS:raygraph>)
target_link_libraries(sanitized_raygraph PRIVATE sanitized_compiler raygraph_cli)

# The front ends for hand-written shaders are tested through the program, whose path is compiled in.
file(GLOB program_tests CONFIGURE_DEPENDS ../transpile/*.cpp ../cli/shadertoy*.cpp)
add_library(sanitized_program_tests OBJECT EXCLUDE_FROM_ALL ${program_tests})
set_target_properties(sanitized_program_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(sanitized_program_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(sanitized_program_tests PRIVATE -O0)
target_compile_definitions(sanitized_program_tests PRIVATE
  RAYGRAPH_PROGRAM="$<TARGET_FILE:sanitized_raygraph>" RAYGRAPH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(sanitized_program_tests PRIVATE raygraph_cli GTest::gmock fmt::fmt nlohmann_json::nlohmann_json)

add_executable(sanitized_tests EXCLUDE_FROM_ALL $<TARGET_OBJECTS:graph_tests> $<TARGET_OBJECTS:plan_tests>
  $<TARGET_OBJECTS:targets_tests> "$<FILTER:$<TARGET_OBJECTS:effects_tests>,EXCLUDE,/graphs/graphs\\.cpp>")
target_link_libraries(sanitized_tests PRIVATE sanitized_compiler sanitized_program_tests raygraph_cli GTest::gmock_main)
add_dependencies(sanitized_tests sanitized_raygraph)

# For scripts/fuzz.sh.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  raygraph_sanitized_copy(fuzzed_core "/compiler/(read/|values/|nodes/|check/|node_files)" -fsanitize=fuzzer-no-link)
  target_sources(fuzzed_core PRIVATE replay/subjects.cpp)
  foreach(subject graph expression)
    add_executable(${subject}_fuzzer EXCLUDE_FROM_ALL ${subject}_fuzzer.cpp)
    target_link_libraries(${subject}_fuzzer PRIVATE fuzzed_core -fsanitize=fuzzer)
  endforeach()
endif()

# Any compiler checks the entry points.
add_library(fuzzer_entries OBJECT graph_fuzzer.cpp expression_fuzzer.cpp)
raygraph_sources(fuzzer_entries)
