#include "base/large_memory.hpp"

#include <sys/mman.h>

#include <cstdint>

namespace orrery {
namespace {

constexpr std::size_t hugePageBytes = std::size_t{2} << 20U;

class LargeMemoryResource final : public std::pmr::memory_resource {
  /// Zeroing a huge page takes about as long as the page faults for this many bytes.
  static constexpr std::size_t minLargeBytes = hugePageBytes / 6;

  static std::size_t roundUpToHugePages(std::size_t bytes) {
    return (bytes + hugePageBytes - 1) / hugePageBytes * hugePageBytes;
  }

  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    if (bytes < minLargeBytes) return std::pmr::new_delete_resource()->allocate(bytes, alignment);
    void* block =
        std::pmr::new_delete_resource()->allocate(roundUpToHugePages(bytes), hugePageBytes);
    preferHugePages(block, roundUpToHugePages(bytes));
    return block;
  }

  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
    const bool isLarge = bytes >= minLargeBytes;
    // Otherwise the allocator keeps the old buffers of a growing array resident.
    if (bytes > 2 * hugePageBytes) madvise(block, roundUpToHugePages(bytes), MADV_DONTNEED);
    std::pmr::new_delete_resource()->deallocate(block, isLarge ? roundUpToHugePages(bytes) : bytes,
                                                isLarge ? hugePageBytes : alignment);
  }

  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

}  // namespace

void preferHugePages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  const std::size_t paddingBytes = -reinterpret_cast<std::uintptr_t>(start) % hugePageBytes;
  if (bytes < paddingBytes + hugePageBytes) return;
  madvise(static_cast<char*>(start) + paddingBytes,
          (bytes - paddingBytes) / hugePageBytes * hugePageBytes, MADV_HUGEPAGE);
#endif
}

std::pmr::memory_resource* getLargeMemoryResource() {
  // Never destroyed, since a static Scene may outlive any other static.
  static auto* const memory = new LargeMemoryResource;
  return memory;
}

}  // namespace orrery
