option(ORRERY_BUILD_VIEWER "Build the player of `orrery view`, which requires Node.js and npm" ON)
if(NOT ORRERY_BUILD_VIEWER)
  return()
endif()

find_program(ORRERY_NODE node DOC "Node.js 26 or later")
find_program(ORRERY_NPM npm DOC "The npm client")
set(node_version "none")
if(ORRERY_NODE AND ORRERY_NPM)
  execute_process(COMMAND ${ORRERY_NODE} --print process.versions.node
    OUTPUT_VARIABLE node_version OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(NOT node_version VERSION_GREATER_EQUAL 26)
  message(FATAL_ERROR "The player of `orrery view` requires Node.js 26 or later with npm "
    "(found: ${node_version}). Install them, or configure with -DORRERY_BUILD_VIEWER=OFF.")
endif()

add_custom_command(OUTPUT npm.stamp
  COMMAND ${CMAKE_COMMAND} -DNPM=${ORRERY_NPM} -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}
    -DDESTINATION=${CMAKE_CURRENT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/InstallNpmPackages.cmake
  COMMAND ${CMAKE_COMMAND} -E touch npm.stamp
  DEPENDS package.json package-lock.json
  COMMENT "Installing three.js and esbuild" VERBATIM)

set(sources
  array_store.ts bounds.ts camera_rig.ts chart.ts colors.ts deformation.ts details_panel.ts dom.ts
  keyboard.ts main.ts markers.ts name_tags.ts node_list.ts number_format.ts number_table.ts
  page.css page.html page_data.ts playback.ts player.ts recording.ts scene_view.ts shapes.ts
  trails.ts)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(bundler ${CMAKE_CURRENT_SOURCE_DIR}/bundle/bundle.ts)
add_custom_command(OUTPUT player.html
  COMMAND ${ORRERY_NODE} ${bundler} ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS ${sources} ${bundler} npm.stamp
  COMMENT "Bundling the player" VERBATIM)
add_custom_target(orrery_player_page DEPENDS player.html)
