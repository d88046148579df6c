#pragma once

#include <algorithm>
#include <memory_resource>
#include <vector>

namespace orrery {

/// A queue with indexed access. Unlike std::deque, it does not allocate in a steady state.
template <class Item>
class RingBuffer {
 public:
  explicit RingBuffer(std::pmr::memory_resource& memory) : items_(&memory) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  /// Index 0 is the oldest item.
  [[nodiscard]] const Item& operator[](std::size_t index) const { return items_[wrapIndex(index)]; }

  void pushBack(const Item& item) {
    if (size_ > mask_ || items_.empty()) grow();
    items_[wrapIndex(size_++)] = item;
  }
  void popFront() {
    head_ = wrapIndex(1);
    --size_;
  }
  void clear() { size_ = 0; }

  /// Prefetches the items that the next `popFront` and `pushBack` use.
  void prefetchEnds() const {
    __builtin_prefetch(items_.data() + head_);
    __builtin_prefetch(items_.data() + wrapIndex(1));
    __builtin_prefetch(items_.data() + wrapIndex(size_));
    __builtin_prefetch(items_.data() + wrapIndex(size_ + 1));
  }

 private:
  [[nodiscard]] std::size_t wrapIndex(std::size_t index) const { return (head_ + index) & mask_; }

  void grow() {
    std::ranges::rotate(items_, items_.begin() + static_cast<std::ptrdiff_t>(head_));
    head_ = 0;
    items_.resize(std::max<std::size_t>(2 * items_.size(), 4));
    mask_ = items_.size() - 1;
  }

  std::pmr::vector<Item> items_;  ///< Its size is 0 or a power of two.
  std::size_t mask_ = 0;
  std::size_t head_ = 0;
  std::size_t size_ = 0;
};

}  // namespace orrery
