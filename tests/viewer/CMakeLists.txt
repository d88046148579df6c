# These require chromium, firefox-esr (or firefox) and xvfb-run on the PATH.
include(NodeTests.cmake)
orrery_add_node_test(player_chromium chromium.test.ts)
# Even headless, Firefox requires an X server for WebGL.
orrery_add_node_test(player_firefox firefox.test.ts xvfb-run --auto-servernum)

if(ORRERY_BUILD_VIEWER)
  # tsc and eslint resolve packages from the source tree, so this target installs them there.
  add_custom_target(orrery_lint_scripts
    COMMAND ${ORRERY_NPM} ci --ignore-scripts --no-audit --no-fund --prefer-offline
    COMMAND ${ORRERY_NPM} run lint
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
  add_dependencies(orrery_lint_scripts orrery_player_page)
endif()
