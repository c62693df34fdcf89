#include "profile/collect/registers.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "profile/collect/instruction_mix.h"

namespace heddle::profile {
namespace {

struct Lifetime {
  uint32_t first, last;
  unsigned definitions = 0;
  bool uniform =
      true;  // it comes from constants and parameters alone, which need no register of the thread's
};

struct Pressure {
  unsigned live = 0;   // the most 32-bit values at once
  unsigned loads = 0;  // the most words that one stretch of code loads, which the assembler starts early
};

template <class Visit>
void forEachRegister(const ptx::Operand& operand, Visit visit) {
  if (operand.isRegister()) visit(operand.variable);
  for (const ptx::Operand& part : operand.parts) forEachRegister(part, visit);
}

unsigned wordsOf(const ptx::Variable& variable) {
  return variable.type == ptx::kPred ? 0 : (variable.type.totalBits() * variable.vector + 31) / 32;
}

bool makesUniformValue(const ptx::Instruction& instruction) {
  if (instruction.opcode == "ld")
    return hasModifier(instruction, "param") || hasModifier(instruction, "const");
  if (instruction.opcode == "mov")
    return std::ranges::none_of(instruction.operands, [](const ptx::Operand& operand) {
      return operand.name.ends_with("tid") && !operand.name.ends_with("ntid");
    });
  static constexpr std::string_view kOpcodes[] = {"add", "and", "cvt", "cvta", "mad",
                                                  "mul", "or",  "shl", "shr",  "sub"};
  return std::ranges::find(kOpcodes, instruction.opcode) != std::end(kOpcodes);
}

// Lifetimes are ranges of the text, stretched to the end of each loop that they enter.
Pressure pressureOf(const ptx::Function& function, std::set<const ptx::Function*>& seen) {
  std::unordered_map<const ptx::Variable*, Lifetime> lifetimes;
  std::vector<std::pair<uint32_t, uint32_t>> loops;
  std::vector<unsigned> called(function.body.size());
  Pressure most;
  unsigned loads = 0;
  for (uint32_t at = 0; at < function.body.size(); ++at) {
    const ptx::Instruction& instruction = function.body[at];
    bool uniform = makesUniformValue(instruction);
    for (size_t i = instruction.operands.size(); i-- > 0;) {
      const ptx::Operand& operand = instruction.operands[i];
      bool defines = i == 0 && operand.kind != ptx::Operand::Kind::Address;
      forEachRegister(operand, [&](const ptx::Variable* variable) {
        Lifetime& life = lifetimes.try_emplace(variable, Lifetime{at, at}).first->second;
        life.last = at;
        if (defines) life.uniform &= uniform && ++life.definitions == 1;
        if (!defines) uniform &= life.uniform;
        if (defines && instruction.opcode == "ld" && !uniform) loads += wordsOf(*variable);
      });
      if (operand.label && operand.label->position <= at) loops.emplace_back(operand.label->position, at);
      if (operand.function && seen.insert(operand.function).second)
        called[at] = pressureOf(*operand.function, seen).live;
    }
    most.loads = std::max(most.loads, loads);
    if (instruction.opcode == "bra" || instruction.opcode.starts_with("bar")) loads = 0;
  }

  std::vector<int> change(function.body.size() + 1);
  for (auto [variable, life] : lifetimes) {
    if (life.uniform) continue;
    for (auto [head, latch] : loops)
      if (life.first < head && life.last >= head) life.last = std::max(life.last, latch);
    change[life.first] += wordsOf(*variable);
    change[life.last] -= wordsOf(*variable);
  }
  for (unsigned at = 0, live = 0; at < function.body.size(); ++at)
    most.live = std::max(most.live, (live += change[at]) + called[at]);
  return most;
}

// What launch bounds leave each thread, or the hardware's limit.
uint32_t registerLimit(const ptx::Function& kernel) {
  constexpr uint32_t kMost = 255, kFile = 65536;
  auto directive = [&](std::string_view name) -> uint32_t {
    auto found = kernel.directives.find(name);
    if (found == kernel.directives.end()) return 0;
    return found->second[0] * std::max(found->second[1], 1u) * std::max(found->second[2], 1u);
  };
  if (uint32_t limit = directive("maxnreg")) return std::min(limit, kMost);
  uint32_t threads =
      std::max(directive("maxntid"), directive("reqntid")) * std::max(directive("minnctapersm"), 1u);
  return threads ? std::clamp(kFile / threads / 8 * 8, 24u, kMost) : kMost;
}

}  // namespace

uint32_t estimateRegisters(const ptx::Function& kernel) {
  std::set<const ptx::Function*> seen{&kernel};
  Pressure pressure = pressureOf(kernel, seen);
#ifdef FEATURES
  return pressure.live * 1000 + std::min(pressure.loads, 999u) + registerLimit(kernel) * 1000000;
#endif
  return std::min(pressure.live + 8, registerLimit(kernel));
}

}  // namespace heddle::profile
