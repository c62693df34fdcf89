#include "profile/collect/registers.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "support/rounding.h"

namespace heddle::profile {
namespace {

struct Value {
  std::vector<uint32_t> definitions, uses;  // positions in the body
  unsigned words = 0;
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
  return variable.type == ptx::kPred ? 0 : ceilDivide(variable.type.totalBits() * variable.vector, 32);
}

bool makesUniformValue(const ptx::Instruction& instruction) {
  if (instruction.opcode == "ld") return instruction.has("param") || instruction.has("const");
  if (instruction.opcode == "mov")
    return std::ranges::none_of(instruction.operands, [](const ptx::Operand& operand) {
      return operand.name.ends_with("tid") && !operand.name.ends_with("ntid");
    });
  static constexpr std::string_view kOpcodes[] = {"add", "and", "cvt", "cvta", "mad",
                                                  "mul", "or",  "shl", "shr",  "sub"};
  return std::ranges::find(kOpcodes, instruction.opcode) != std::end(kOpcodes);
}

// For each position, those that may run just before it.
std::vector<std::vector<uint32_t>> findPredecessors(const ptx::Function& function) {
  std::vector<std::vector<uint32_t>> before(function.body.size() + 1);
  for (uint32_t at = 0; at < function.body.size(); ++at) {
    const ptx::Instruction& instruction = function.body[at];
    if (instruction.guard || (instruction.opcode != "bra" && instruction.opcode != "ret"))
      before[at + 1].push_back(at);
    for (const ptx::Operand& operand : instruction.operands) {
      if (!operand.label) continue;
      if (operand.label->targets.empty()) before[operand.label->position].push_back(at);
      for (const ptx::Label* target : operand.label->targets) before[target->position].push_back(at);
    }
  }
  return before;
}

Pressure pressureOf(const ptx::Function& function, std::set<const ptx::Function*>& seen) {
  std::deque<Value> values;
  std::unordered_map<const ptx::Variable*, Value*> valueOf;
  std::vector<unsigned> live(function.body.size());
  Pressure most;
  for (uint32_t at = 0, loads = 0; at < function.body.size(); ++at) {
    const ptx::Instruction& instruction = function.body[at];
    bool uniform = makesUniformValue(instruction);
    for (size_t i = instruction.operands.size(); i-- > 0;) {
      const ptx::Operand& operand = instruction.operands[i];
      bool defines = i == 0 && operand.kind != ptx::Operand::Kind::Address;
      forEachRegister(operand, [&](const ptx::Variable* variable) {
        Value*& known = valueOf[variable];
        if (!known) known = &values.emplace_back(Value{.words = wordsOf(*variable)});
        Value& value = *known;
        (defines ? value.definitions : value.uses).push_back(at);
        if (defines) value.uniform &= uniform && value.definitions.size() == 1;
        if (!defines) uniform &= value.uniform && !value.definitions.empty();
        if (defines && instruction.opcode == "ld" && !uniform) loads += value.words;
      });
      if (operand.function && seen.insert(operand.function).second)
        live[at] = pressureOf(*operand.function, seen).live;
    }
    most.loads = std::max(most.loads, loads);
    if (instruction.opcode == "bra" || instruction.opcode.starts_with("bar")) loads = 0;
  }

  // A value is live on the way back from each use to a definition.
  auto before = findPredecessors(function);
  std::vector<const Value*> reached(function.body.size());
  for (Value& value : values) {
    if (value.uniform || value.definitions.empty() || !value.words) continue;
    for (std::vector<uint32_t>& open = value.uses; !open.empty();) {
      uint32_t at = open.back();
      open.pop_back();
      if (std::exchange(reached[at], &value) == &value) continue;
      live[at] += value.words;
      for (uint32_t earlier : before[at])
        if (!std::ranges::binary_search(value.definitions, earlier)) open.push_back(earlier);
    }
  }
  for (unsigned count : live) most.live = std::max(most.live, count);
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
  // Fitted to the assembler's choices. Up to 32 registers cost no occupancy, so it spends those freely on
  // unrolling and early loads. A call takes 24.
  uint32_t needed = 7 * pressure.live / 8, least = seen.size() > 1 ? 24 : 0;
  auto spent = std::min<size_t>(6 + needed + pressure.loads / 2 + kernel.body.size() / 32, 32);
  return std::min(std::max<uint32_t>({needed + 4, static_cast<uint32_t>(spent), least}),
                  registerLimit(kernel));
}

}  // namespace heddle::profile
