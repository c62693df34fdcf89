// Where a module's variables and a kernel's parameters live.
#pragma once

#include <cstddef>
#include <unordered_map>
#include <unordered_set>

#include "ptx/module.h"

namespace heddle::cpu {

// Variables one after another, with a gap before each.
class Segment {
 public:
  Segment() = default;
  explicit Segment(uint64_t start, uint64_t gap = 0) : end_(start + gap), gap_(gap) {}

  void add(const ptx::Variable& variable, uint64_t bytes, uint64_t alignment);
  void add(const ptx::Variable& variable) { add(variable, variable.bytes(), variable.alignment); }
  bool contains(const ptx::Variable& variable) const { return offsets_.contains(&variable); }
  uint64_t offset(const ptx::Variable& variable) const { return offsets_.at(&variable); }
  uint64_t end() const { return end_; }
  const auto& offsets() const { return offsets_; }

 private:
  std::unordered_map<const ptx::Variable*, uint64_t> offsets_;
  uint64_t end_ = 0, gap_ = 0;
};

// Constants come first, so that a constant address, which is an offset in this segment, fits 32 bits.
// If `apart`, each variable has pages of its own.
Segment layOutData(const ptx::Module& module, bool apart);
void initializeData(const ptx::Module& module, const Segment& layout, std::byte* data);

Segment layOutParameters(const ptx::Function& kernel);

// What device code gets by taking a function's address. It is a number rather than a code address, so it
// means the same in every kernel, however each was compiled.
uint64_t functionAddress(const ptx::Function& function);

// The gaps that keep a wrong index from landing in another variable.
struct Spacing {
  uint64_t shared = 0, local = 0;
};

// Everything that a kernel can reach, and the memory that takes.
struct KernelLayout {
  std::vector<const ptx::Function*> functions;                     // the kernel first
  std::unordered_set<const ptx::Function*> recursive;              // at least one of every cycle
  std::unordered_map<const ptx::Function*, Segment> frames;        // local variables
  std::unordered_map<const ptx::Function*, uint64_t> fixedFrames;  // where they start, if they are spaced
  Segment shared;
  Segment accumulators;  // for a warp: room for any one wgmma's, then the registers that stay there
  uint64_t staticSharedBytes = 0;
  uint64_t dynamicSharedAddress = 0;
  uint64_t frameAlignment = 16;
  uint64_t localBytes = 0;
  bool growsStack = false;
  bool hostFlushes = false;  // all its arithmetic is .ftz, so the CPU's own mode can do that
};

KernelLayout layOutKernel(const ptx::Module& module, const ptx::Function& kernel, Spacing spacing = {});

// The functions that a `call` may reach: for an indirect one, all that fit and have their address taken.
std::vector<const ptx::Function*> callees(const ptx::Module& module, const ptx::Instruction& call);

struct CallOperands {
  std::span<const ptx::Operand> results, arguments;
  const ptx::Operand* target = nullptr;
};
CallOperands callOperands(const ptx::Instruction& call);

}  // namespace heddle::cpu
