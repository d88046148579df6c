// Huge-page allocation. One page fault per 4 KiB would be a quarter of a large scene's load time.
#pragma once

#include <memory_resource>
#include <vector>

namespace orrery {

/// Advises the kernel to use huge pages for memory that is about to be written.
void preferHugePages(void* start, std::size_t bytes);

/// Allocates large blocks on huge pages, and small ones with `new`.
[[nodiscard]] std::pmr::memory_resource* getLargeMemoryResource();

/// For arrays that grow with the scene.
template <class Item>
struct LargeVector : std::pmr::vector<Item> {
  LargeVector() : std::pmr::vector<Item>(getLargeMemoryResource()) {}
  using std::pmr::vector<Item>::operator=;
};

}  // namespace orrery
