find_path(MOZJS_INCLUDE_DIR jsapi.h PATH_SUFFIXES mozjs-102 REQUIRED
  DOC "Directory of SpiderMonkey 102's jsapi.h (Debian package libmozjs-102-dev)")
# On these processors, spidermonkey/loader.hpp loads the library on demand.
set(engine_libraries ${CMAKE_DL_LIBS})
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
  find_library(MOZJS_LIBRARY mozjs-102 REQUIRED)
  list(APPEND engine_libraries ${MOZJS_LIBRARY})
endif()

orrery_add_module(script_engine
  SOURCES spidermonkey/budgets.cpp spidermonkey/engine.cpp spidermonkey/globals.cpp
    spidermonkey/host_call.cpp spidermonkey/realm.cpp spidermonkey/text.cpp
  STANDALONE engine_thread.cpp
  DEPENDS base
  LIBRARIES ${engine_libraries})
target_include_directories(orrery_script_engine SYSTEM PRIVATE ${MOZJS_INCLUDE_DIR})
# Link-time optimisation could separate the loader's local symbols from their callers.
target_compile_options(orrery_script_engine PRIVATE -fno-lto)
# JS::Rooted links itself into a list, and its destructor unlinks it.
target_compile_options(orrery_script_engine PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-dangling-pointer>)
