// Follows loaded values through a function's registers, to tell reading data from merely moving it.
#pragma once

#include <unordered_map>

#include "ptx/module.h"

namespace heddle::cpu {

class ValueFlow {
 public:
  struct Fate {
    bool wanted = false, computed = false, compared = false;
    bool keptLocally = false;                     // stored to a local variable, or passed to a function
    std::vector<const ptx::Instruction*> stores;  // those elsewhere that it reaches unchanged
    std::vector<const ptx::Instruction*> changedStores;  // and after masks or shifts
    bool shifted = false;
  };

  explicit ValueFlow(const ptx::Function& function);

  Fate fateOf(const ptx::Operand& destination) const;

  // If the value only enters a warp's scan, the stores of that; each lane's result depends on no later lane.
  std::vector<const ptx::Instruction*> storesOfScan(const ptx::Operand& destination) const;

 private:
  struct Reader {
    const ptx::Instruction* instruction;
    size_t operand;
  };

  void addReader(const ptx::Operand& operand, Reader reader);

  std::unordered_map<const ptx::Variable*, std::vector<Reader>> readers_;
};

// Whether the address is a fixed place in the frame of unoptimised code.
bool isFrameSlot(const ptx::Operand& address);

}  // namespace heddle::cpu
