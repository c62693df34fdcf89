#include "cpu/lower/layout.h"

#include <algorithm>
#include <cstring>

#include "cpu/abi/kernel_code.h"
#include "cpu/abi/texture.h"
#include "support/error.h"
#include "support/rounding.h"

namespace heddle::cpu {
namespace {

using ptx::Space;

// Room for programs that read a little outside a variable; it also keeps every address from being null.
constexpr uint64_t kSlack = 1024;

// Far enough below 2^64 that sums of segments cannot wrap.
constexpr uint64_t kMaxSegmentBytes = uint64_t{1} << 40;

bool fits(std::span<const ptx::Operand> operands, const std::vector<const ptx::Variable*>& parameters) {
  return std::ranges::equal(operands, parameters,
                            [](const ptx::Operand& operand, const ptx::Variable* formal) {
                              return !operand.variable || operand.variable->bytes() == formal->bytes();
                            });
}

// Whether an instruction allows the CPU to flush subnormal numbers, which it does to all formats alike.
bool allowsHostFlushing(const ptx::Instruction& instruction) {
  // These scale narrow floats through subnormal ones, or do not say what they add.
  if (instruction.opcode.ends_with("mma") || instruction.has("reduce")) return false;
  constexpr std::string_view kMoves[] = {"ld", "st", "mov", "selp", "copysign", "tex", "tld4"};
  if (std::ranges::count(kMoves, instruction.opcode) ||
      !instruction.hasAny({"f32", "f64", "bf16", "bf16x2", "tf32"}))
    return true;
  if (instruction.opcode == "cvt" &&
      ptx::typeNamed(instruction.modifiers.back()).value_or(ptx::kF32).isInteger())
    return true;
  // Directed rounding is a correction that has to see the subnormal result.
  return instruction.has("ftz") && !instruction.hasAny({"rz", "rm", "rp", "f64"});
}

class KernelWalker {
 public:
  KernelWalker(const ptx::Module& module, KernelLayout& layout, uint64_t localGap)
      : module_(module), layout_(layout), localGap_(localGap) {}

  // Depth first, on a stack of its own: a chain of calls may be as long as the text allows.
  void walk(const ptx::Function& kernel) {
    std::vector<std::pair<const ptx::Function*, bool>> work = {{&kernel, false}};
    std::unordered_set<const ptx::Function*> running;
    while (!work.empty()) {
      auto [function, returns] = work.back();
      work.pop_back();
      if (returns) {
        running.erase(function);
      } else if (running.contains(function)) {
        layout_.recursive.insert(function);
      } else if (!layout_.frames.contains(function)) {
        running.insert(function);
        work.emplace_back(function, true);
        std::vector<const ptx::Function*> called = visit(*function);
        for (; !called.empty(); called.pop_back()) work.emplace_back(called.back(), false);
      }
    }
  }

  std::vector<const ptx::Variable*> dynamicShared;
  bool wantsFlushing = false, allowsFlushing = kHostCanFlush;

 private:
  // Returns what the function calls.
  std::vector<const ptx::Function*> visit(const ptx::Function& function) {
    layout_.functions.push_back(&function);
    Segment& frame = layout_.frames[&function];
    std::vector<const ptx::Function*> called;
    for (const ptx::Instruction& instruction : function.body) {
      // A parameter whose address is taken lives in local memory.
      bool addressTaken = !function.kernel && (instruction.opcode == "mov" || instruction.opcode == "cvta");
      for (const ptx::Operand& operand : instruction.operands) {
        place(operand, frame, addressTaken);
        for (const ptx::Operand& part : operand.parts) place(part, frame, false);
      }
      wantsFlushing |= instruction.has("ftz");
      allowsFlushing &= allowsHostFlushing(instruction);
      if (instruction.opcode == "alloca") layout_.growsStack = true;
      if (instruction.opcode != "call") continue;
      for (const ptx::Function* callee : callees(module_, instruction))
        if (callee->defined && !callee->kernel) called.push_back(callee);
    }
    return called;
  }

  void place(const ptx::Operand& operand, Segment& frame, bool addressTaken) {
    const ptx::Variable* variable = operand.variable;
    if (!variable) return;
    if (variable->space == Space::Shared && !variable->defined) {
      dynamicShared.push_back(variable);
    } else if (variable->space == Space::Shared) {
      if (!layout_.shared.contains(*variable)) layout_.shared.add(*variable);
    } else if (variable->space == Space::Local || (variable->space == Space::Parameter && addressTaken)) {
      if (frame.offsets().empty()) frame = Segment(0, localGap_);
      if (!frame.contains(*variable)) frame.add(*variable);
      layout_.frameAlignment = std::max<uint64_t>(layout_.frameAlignment, variable->alignment);
    }
  }

  const ptx::Module& module_;
  KernelLayout& layout_;
  uint64_t localGap_;
};

// A wgmma updates up to 128 registers. Were they values, each one would be copied out and back at every
// instruction and saved at every pause; so they live in memory, in the order in which it wants them.
Segment layOutAccumulators(const KernelLayout& layout) {
  constexpr uint64_t kMostRegisters = 128;
  Segment accumulators;
  for (const ptx::Function* function : layout.functions)
    for (const ptx::Instruction& instruction : function->body) {
      if (instruction.opcode != "wgmma" || instruction.operands.empty()) continue;
      if (!accumulators.end()) accumulators = Segment(kMostRegisters * kRegisterBytes);
      if (!layout.recursive.empty()) continue;  // each call has registers of its own
      for (const ptx::Operand& member : instruction.operands[0].parts)
        if (member.isRegister() && member.variable->bytes() == 4 && member.variable->vector == 1 &&
            !accumulators.contains(*member.variable))
          accumulators.add(*member.variable, kRegisterBytes, kRegisterBytes);
    }
  return accumulators;
}

}  // namespace

void Segment::add(const ptx::Variable& variable, uint64_t bytes, uint64_t alignment) {
  end_ = (offsets_[&variable] = roundUp(end_, alignment)) + (bytes ? bytes + gap_ : 0);
  if (end_ > kMaxSegmentBytes)
    throw Error("the variables up to `{}` fit in no device's memory", variable.name);
}

Segment layOutData(const ptx::Module& module, bool apart) {
  constexpr uint64_t kGap = 64 << 10, kPageBytes = 4096;
  Segment data(kSlack, apart ? kGap : 0);
  for (Space space : {Space::Constant, Space::Global})
    for (const ptx::Variable& variable : module.variables) {
      if (variable.space != space || !variable.defined) continue;
      if (variable.type.isReference())
        data.add(variable, sizeof(Texture), alignof(Texture));
      else
        data.add(variable, variable.bytes(), std::max<uint64_t>(variable.alignment, apart ? kPageBytes : 16));
      if (space == Space::Constant && data.end() > INT32_MAX)
        throw Error("the constants up to `{}` take more than 2 GiB", variable.name);
    }
  return data;
}

void initializeData(const ptx::Module& module, const Segment& layout, std::byte* data) {
  for (const ptx::Variable& variable : module.variables) {
    if (!layout.contains(variable)) continue;
    std::byte* start = data + layout.offset(variable);
    if (variable.type.isReference()) {
      new (start) Texture;
      continue;
    }
    for (const ptx::InitialRun& run : variable.initial)
      std::memcpy(start + run.offset, run.bytes.data(), run.bytes.size());
    for (const ptx::Relocation& relocation : variable.relocations) {
      uint64_t address = relocation.addend;
      if (relocation.function) {
        address += functionAddress(*relocation.function);
      } else if (layout.contains(*relocation.variable)) {
        address += layout.offset(*relocation.variable);
        if (relocation.generic || relocation.variable->space == Space::Global)
          address += reinterpret_cast<uintptr_t>(data);
      }
      address >>= relocation.shift;
      std::memcpy(start + relocation.offset, &address, relocation.bytes);
    }
  }
}

Segment layOutParameters(const ptx::Function& kernel) {
  Segment parameters;
  for (const ptx::Variable* parameter : kernel.parameters) parameters.add(*parameter);
  return parameters;
}

uint64_t functionAddress(const ptx::Function& function) {
  return (uint64_t{(function.alias ? *function.alias : function).index} + 16) * 16;
}

KernelLayout layOutKernel(const ptx::Module& module, const ptx::Function& kernel, Spacing spacing) {
  KernelLayout layout{.shared = Segment(kFirstSharedAddress, spacing.shared)};
  KernelWalker walker(module, layout, spacing.local);
  walker.walk(kernel);
  layout.hostFlushes = walker.wantsFlushing && walker.allowsFlushing;
  layout.growsStack |= !layout.recursive.empty();
  layout.accumulators = layOutAccumulators(layout);

  layout.staticSharedBytes = layout.shared.end() - kFirstSharedAddress;
  uint64_t alignment = 16;
  for (const ptx::Variable* variable : walker.dynamicShared)
    alignment = std::max<uint64_t>(alignment, variable->alignment);
  layout.dynamicSharedAddress = roundUp(layout.shared.end(), alignment);
  for (const ptx::Variable* variable : walker.dynamicShared) layout.shared.add(*variable, 0, alignment);

  // Without recursion no function is on the stack twice, so the sum of all frames is enough.
  for (const ptx::Function* function : layout.functions) {
    if (spacing.local) layout.fixedFrames[function] = layout.localBytes;
    layout.localBytes += roundUp(layout.frames.at(function).end(), layout.frameAlignment);
  }
  return layout;
}

CallOperands callOperands(const ptx::Instruction& call) {
  CallOperands result;
  for (const ptx::Operand& operand : call.operands) {
    if (operand.kind == ptx::Operand::Kind::List)
      (result.target ? result.arguments : result.results) = operand.parts;
    else if (!result.target)
      result.target = &operand;
  }
  return result;
}

std::vector<const ptx::Function*> callees(const ptx::Module& module, const ptx::Instruction& call) {
  CallOperands operands = callOperands(call);
  if (!operands.target) return {};
  if (const ptx::Function* direct = operands.target->function)
    return {direct->alias ? direct->alias : direct};
  std::vector<const ptx::Function*> candidates;
  std::unordered_set<const ptx::Function*> seen;
  for (const ptx::Function& named : module.functions) {
    const ptx::Function& function = named.alias ? *named.alias : named;
    if (named.addressTaken && function.defined && !function.kernel &&
        fits(operands.arguments, function.parameters) && fits(operands.results, function.results) &&
        seen.insert(&function).second)
      candidates.push_back(&function);
  }
  return candidates;
}

}  // namespace heddle::cpu
