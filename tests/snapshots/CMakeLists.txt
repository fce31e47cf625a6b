# The samples' source on every target, compared by the product's own `compile --check`.
set(graphs orbit.json melt.json still_life.json)
set(expected ${CMAKE_CURRENT_SOURCE_DIR}/expected)
set(compile raygraph compile ${graphs} -t glsl,essl,hlsl,msl,shadertoy -o ${expected})

add_test(NAME snapshots COMMAND ${compile} --check WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/samples)
add_custom_target(update_snapshots
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${expected}
  COMMAND ${compile}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/samples VERBATIM)
