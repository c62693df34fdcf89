// GPU architectures, and which of those that a command lists are worth compiling.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::compiler {

struct Target {
  uint32_t architecture = 0;  // 75 for sm_75
  bool specific = false;      // the `a` of sm_90a

  std::string name() const;
  auto operator<=>(const Target&) const = default;
};

constexpr Target kDefaultTarget{75};

// Every architecture that code can be compiled for, oldest first.
std::vector<uint32_t> supportedArchitectures();

// Takes sm_NN, compute_NN, lto_NN, `all` and `all-major`.
std::vector<Target> parseTargets(std::string_view name);

// PTX runs on later architectures too, so a few images serve every listed GPU: the lowest, the highest that
// the CPU device runs, and each specific one. They are sorted, and there is at least one.
std::vector<Target> chooseTargets(std::span<const Target> listed);

// 80 for PTX 8.0, which driver 525 reads. Later architectures need later versions.
uint32_t oldestPtxVersion(Target target);

}  // namespace heddle::compiler
