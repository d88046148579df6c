orrery_add_tests(compare
  compare_test.cpp coverage_test.cpp diff_command_test.cpp example_test.cpp golden_test.cpp
  interaction_test.cpp matchers_test.cpp mutation_test.cpp)

set(goldens ${PROJECT_SOURCE_DIR}/tests/compare/goldens)
file(GLOB example_scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*.x3d)
foreach(scene IN LISTS example_scenes)
  cmake_path(GET scene STEM stem)
  orrery_add_scene_test(${scene} ${goldens}/${stem}.golden)

  # Dumps that the first release wrote must stay valid, so they are never updated.
  if(EXISTS ${goldens}/${stem}.csv)
    cmake_path(REPLACE_EXTENSION scene events OUTPUT_VARIABLE events)
    set(options)
    if(EXISTS ${events})
      set(options --events ${events})
    endif()
    add_test(NAME released_dump.${stem}
      COMMAND orrery::cli diff ${scene} ${goldens}/${stem}.csv ${options})
  endif()
endforeach()

set(samples ${PROJECT_SOURCE_DIR}/tests/dump/samples)
foreach(sample IN ITEMS sample.csv sample.jsonl sample.npy sample_digits.csv)
  add_test(NAME released_dump.${sample}
    COMMAND orrery::cli diff ${samples}/sample.x3d ${samples}/${sample})
endforeach()
