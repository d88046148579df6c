# Scanning for C++ modules would exclude every source from unity builds.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# A unity build takes a third of the time.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()

# The build type for sanitizers compiles quickly, and gives line numbers in reports.
set(CMAKE_CXX_FLAGS_SANITIZED "-Og -g1 -D_GLIBCXX_ASSERTIONS")
set(CMAKE_C_FLAGS_SANITIZED "-O1")

# Applies the compile options that every target of the project uses.
function(orrery_set_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_23)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF UNITY_BUILD_MODE GROUP)
  # Only explicit fused operations, so that every instruction set gives the same bits.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno
    -Wall -Wextra -Wpedantic $<$<BOOL:${ORRERY_WARNINGS_AS_ERRORS}>:-Werror>)
  # At -O3, GCC 16 reports this falsely inside std::vector and nlohmann/json.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  # A parent project without a build type would otherwise get an unoptimised orrery.
  target_compile_options(${target} PRIVATE "$<$<CONFIG:>:-O3;-DNDEBUG>")
  if(ORRERY_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${ORRERY_SANITIZE}
      -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${ORRERY_SANITIZE})
  endif()
endfunction()

# orrery_add_sources(TARGET SOURCE... [STANDALONE SOURCE...])
#
# In a unity build, the sources of one directory form one translation unit, so file-local names
# must be unique within a directory. STANDALONE sources are always compiled separately.
function(orrery_add_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" STANDALONE)
  target_sources(${target} PRIVATE ${arg_UNPARSED_ARGUMENTS} ${arg_STANDALONE})
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(GET source PARENT_PATH directory)
    string(MAKE_C_IDENTIFIER "${target}_${directory}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
