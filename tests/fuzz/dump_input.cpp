#include "fuzzing.hpp"
#include "tools/dump/dump_reader.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace orrery;
  try {
    const DumpSummary summary =
        summarizeDump(ByteStream::fromFile(test::writeMemoryFile(data, size)));
    if (summary.timeline.size() == 0) std::abort();
  } catch (const Error& error) {
    if (error.diagnostics().empty()) std::abort();
  }
  return 0;
}
