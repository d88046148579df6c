// Lazy loading of SpiderMonkey, whose 900 KB of relocations would otherwise delay every process.
//
// Each function in symbols.inc is defined here as a jump through a table that
// `loadSpiderMonkey` fills. The definitions are local to each object file, so they cannot collide
// with those of a program that links SpiderMonkey itself.
#pragma once

#include <dlfcn.h>

#include <array>
#include <string>

#include "orrery/diagnostic.hpp"

#if defined(__x86_64__)
#define ORRERY_JUMP_THROUGH_TABLE "jmp *orrerySpiderMonkeyTable+.Lorrery_offset(%rip)\n"
#elif defined(__aarch64__)
#define ORRERY_JUMP_THROUGH_TABLE                                   \
  "adrp x16, orrerySpiderMonkeyTable+.Lorrery_offset\n"             \
  "ldr x16, [x16, :lo12:orrerySpiderMonkeyTable+.Lorrery_offset]\n" \
  "br x16\n"
#endif

// On other processors, CMake links the library in the ordinary way.
#ifdef ORRERY_JUMP_THROUGH_TABLE
#define ORRERY_SYMBOL(name) \
  ".balign 4\n" #name ":\n" ORRERY_JUMP_THROUGH_TABLE ".set .Lorrery_offset, .Lorrery_offset+8\n"
// NOLINTNEXTLINE(portability-no-assembler,hicpp-no-assembler)
asm(".pushsection .text\n.set .Lorrery_offset, 0\n"
#include "script/engine/spidermonkey/symbols.inc"
    ".popsection\n");
#undef ORRERY_SYMBOL
#endif

namespace orrery::script {

#define ORRERY_SYMBOL(name) #name,
inline constexpr auto spiderMonkeySymbols = std::to_array<const char*>({
#include "script/engine/spidermonkey/symbols.inc"
});
#undef ORRERY_SYMBOL

extern "C" {
[[gnu::used,
  gnu::visibility(
      "hidden")]] inline std::array<void*, spiderMonkeySymbols.size()> orrerySpiderMonkeyTable{};
}

inline void loadSpiderMonkey() {
  void* library = dlopen("libmozjs-102.so.0", RTLD_LAZY | RTLD_LOCAL);
  for (std::size_t index = 0; index < spiderMonkeySymbols.size(); ++index) {
    void* address = library != nullptr ? dlsym(library, spiderMonkeySymbols[index]) : nullptr;
    if (address == nullptr) {
      // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread.
      throw Error("script-engine", std::string("cannot load the JavaScript engine: ") + dlerror(),
                  {}, "Scripts require SpiderMonkey 102 (Debian package libmozjs-102-0)");
    }
    orrerySpiderMonkeyTable[index] = address;
  }
}

}  // namespace orrery::script
