#pragma once

#include <algorithm>
#include <vector>

namespace orrery {

template <class Item>
void sortAndRemoveDuplicates(std::vector<Item>& items) {
  if (!std::ranges::is_sorted(items)) std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

}  // namespace orrery
