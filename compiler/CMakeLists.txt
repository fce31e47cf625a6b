include(${CMAKE_CURRENT_SOURCE_DIR}/bundle/bundle.cmake)
include(${CMAKE_CURRENT_SOURCE_DIR}/emit/core.cmake)
include(${CMAKE_CURRENT_SOURCE_DIR}/targets/targets.cmake)
