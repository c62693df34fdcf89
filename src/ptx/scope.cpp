#include "ptx/scope.h"

#include <charconv>

namespace heddle::ptx {

Symbol Scope::find(std::string_view name) {
  for (Scope* scope = this; scope; scope = scope->parent_) {
    if (auto found = scope->symbols_.find(name); found != scope->symbols_.end()) return found->second;
    if (Symbol symbol = scope->findInRanges(name)) return symbol;
  }
  return {};
}

Symbol Scope::findInRanges(std::string_view name) {
  constexpr size_t kMostDigits = 10;
  size_t first =
      std::max(name.find_last_not_of("0123456789") + 1, name.size() - std::min(name.size(), kMostDigits));
  // The prefix may itself end in digits.
  for (size_t split = first; split < name.size(); ++split) {
    auto range = ranges_.find(name.substr(0, split));
    if (range == ranges_.end()) continue;
    uint32_t index = 0;
    auto parsed = std::from_chars(name.data() + split, name.data() + name.size(), index);
    if (parsed.ec != std::errc() || index >= range->second.count) continue;
    Variable& variable = function_->variables.emplace_back(range->second.model);
    variable.name = name;
    return symbols_[name] = {.variable = &variable};
  }
  return {};
}

}  // namespace heddle::ptx
