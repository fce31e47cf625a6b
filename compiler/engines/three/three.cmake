# Embeds the JavaScript that every three.js module carries. A file follows those that it imports.
set(three_runtime "")
foreach(part textures parameters cage solid capture host effects mesh)
  set(file ${CMAKE_CURRENT_LIST_DIR}/runtime/${part}.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  string(APPEND three_runtime "R\"js(${text})js\",\n")
endforeach()
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/three_runtime.inc CONTENT "@three_runtime@" @ONLY)
