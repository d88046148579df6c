# Clang 22 with the standard library of the default g++. Clang would otherwise select the
# distribution's GCC, which may be older.
set(CMAKE_C_COMPILER clang-22)
set(CMAKE_CXX_COMPILER clang++-22)
execute_process(COMMAND g++ -print-libgcc-file-name
  OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET libgcc PARENT_PATH gcc_directory)
cmake_path(NORMAL_PATH gcc_directory)
set(CMAKE_CXX_FLAGS_INIT "--gcc-install-dir=${gcc_directory}")
