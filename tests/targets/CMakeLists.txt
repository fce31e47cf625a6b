raygraph_test(targets_tests . raygraph_compiler raygraph_runtime spirv-cross-core Shaderc::shaderc)

# A locale with a decimal comma, whichever ones the machine has.
find_program(RAYGRAPH_LOCALEDEF localedef)
if(RAYGRAPH_LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE)
  add_custom_command(OUTPUT de_DE/LC_NUMERIC COMMAND ${RAYGRAPH_LOCALEDEF} -i de_DE -f ISO-8859-1 ./de_DE VERBATIM)
  target_sources(targets_tests PRIVATE de_DE/LC_NUMERIC)
endif()
target_compile_definitions(targets_tests PRIVATE RAYGRAPH_LOCALE_DIR="${CMAKE_CURRENT_BINARY_DIR}")
