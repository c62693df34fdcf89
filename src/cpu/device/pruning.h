#pragma once

#include <vector>

namespace heddle::cpu {

// Appends to a list whose items expire. They are dropped only when it is full, so the cost for each is
// constant.
template <class T, class Expired>
void appendPruning(std::vector<T>& list, std::type_identity_t<T> item, Expired expired) {
  if (list.size() == list.capacity()) {
    std::erase_if(list, expired);
    list.reserve(2 * list.size());
  }
  list.push_back(std::move(item));
}

}  // namespace heddle::cpu
