// Which of a kernel's instructions get probes. It depends on the PTX alone, so it also serves cached code.
#pragma once

#include "cpu/abi/observer.h"
#include "cpu/lower/layout.h"

namespace heddle::cpu {

struct ProbePlan {
  ProbePlan(const ptx::Module& module, const ptx::Function& kernel, Wishes wanted, bool clustered);

  std::span<const ProbeSite> sitesAt(const ptx::Instruction& instruction) const;

  Wishes wishes;
  Spacing spacing;
  KernelProbes probes;

 private:
  std::unordered_map<const ptx::Instruction*, uint32_t> firstSites_;
};

}  // namespace heddle::cpu
