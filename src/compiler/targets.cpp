#include "compiler/targets.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "support/error.h"

namespace heddle::compiler {
namespace {

constexpr uint32_t kCpuArchitecture = 90;
constexpr uint32_t kOldestArchitecture = 10;

struct Architecture {
  uint32_t number;
  uint32_t ptxVersion;
  std::string_view suffixes;
};

constexpr auto kArchitectures = std::to_array<Architecture>({
    {75, 80, ""},
    {80, 80, ""},
    {86, 80, ""},
    {87, 80, ""},
    {88, 90, ""},
    {89, 80, ""},
    {90, 80, "a"},
    {100, 86, "af"},
    {101, 86, "af"},
    {103, 88, "af"},
    {110, 90, "af"},
    {120, 87, "af"},
    {121, 88, "af"},
});

const Architecture* find(uint32_t number) {
  auto found = std::ranges::find(kArchitectures, number, &Architecture::number);
  return found == kArchitectures.end() ? nullptr : &*found;
}

}  // namespace

std::string Target::name() const { return format("sm_{}{}", architecture, specific ? "a" : ""); }

std::vector<uint32_t> supportedArchitectures() {
  std::vector<uint32_t> numbers;
  for (const Architecture& architecture : kArchitectures) numbers.push_back(architecture.number);
  return numbers;
}

std::vector<Target> parseTargets(std::string_view name) {
  if (name == "all" || name == "all-major") return {kDefaultTarget, {kCpuArchitecture}};
  for (std::string_view prefix : {"sm_", "compute_", "lto_"}) {
    if (!name.starts_with(prefix)) continue;
    Target target;
    std::string_view suffix(std::from_chars(name.data() + prefix.size(), name.end(), target.architecture).ptr,
                            name.end());
    const Architecture* known = find(target.architecture);
    bool old = target.architecture >= kOldestArchitecture && target < kDefaultTarget;
    if (suffix.empty() && (known || old)) return {target};
    // clang has no family targets, and sm_100a offers all that sm_100f does.
    if (known && suffix.size() == 1 && known->suffixes.find(suffix) != suffix.npos)
      return {{target.architecture, true}};
  }
  throw Error("unknown GPU architecture '{}'; expected a name such as sm_75 or compute_90", name);
}

std::vector<Target> chooseTargets(std::span<const Target> listed) {
  std::set<Target> chosen;
  std::set<Target> portable;
  for (Target target : listed) (target.specific ? chosen : portable).insert(std::max(target, kDefaultTarget));
  if (!portable.empty()) {
    chosen.insert(*portable.begin());
    auto later = portable.upper_bound({kCpuArchitecture});
    if (later != portable.begin()) chosen.insert(*std::prev(later));
  }
  if (chosen.empty()) return {kDefaultTarget};
  if (chosen.begin()->architecture > kCpuArchitecture) chosen.insert({kCpuArchitecture});
  return {chosen.begin(), chosen.end()};
}

uint32_t oldestPtxVersion(Target target) { return find(target.architecture)->ptxVersion; }

}  // namespace heddle::compiler
