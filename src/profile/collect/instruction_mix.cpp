#include "profile/collect/instruction_mix.h"

#include <algorithm>
#include <charconv>

namespace heddle::profile {
namespace {

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::optional<ptx::Type> lastType(const ptx::Instruction& instruction) {
  for (size_t i = instruction.modifiers.size(); i-- > 0;)
    if (auto type = ptx::typeNamed(instruction.modifiers[i])) return type;
  return std::nullopt;
}

// A warp's share of the multiplications and additions.
uint64_t tensorOperations(const ptx::Instruction& instruction) {
  for (std::string_view modifier : instruction.modifiers) {
    uint64_t products = 1;
    const char *next = modifier.data(), *end = next + modifier.size();
    for (char letter : {'m', 'n', 'k'}) {
      unsigned extent = 0;
      if (next != end && *next == letter) next = std::from_chars(next + 1, end, extent).ptr;
      products *= extent;
    }
    if (products == 0) continue;
    if (instruction.opcode == "wgmma") return 2 * products / 4;
    // This shape makes four products of halves at once.
    bool isFourfold = modifier == "m8n8k4" && !instruction.has("f64");
    return 2 * products * (isFourfold ? 4 : 1);
  }
  return 0;
}

// Roughly how many machine instructions it becomes.
unsigned issueSlots(const ptx::Instruction& instruction, ptx::Type type) {
  std::string_view opcode = instruction.opcode;
  if (isOneOf(opcode, {"mov", "cvta", "neg", "abs"}) || instruction.has("param")) return 0;
  bool exact = !instruction.has("approx") && !instruction.has("full");
  if (isOneOf(opcode, {"div", "rem"}) && type.isInteger()) return type.bits == 64 ? 40 : 18;
  if (isOneOf(opcode, {"div", "sqrt", "rcp"}) && exact) return type.bits == 64 ? 16 : 8;
  if (isOneOf(opcode, {"mul", "mad"}) && type.isInteger() && type.bits == 64) return 3;
  return 1;
}

}  // namespace

void InstructionMix::add(const ptx::Instruction& instruction) {
  std::string_view opcode = instruction.opcode;
  ptx::Type type = lastType(instruction).value_or(ptx::kB32);
  perWarp[Instructions] += 1;
  perLane[ActiveLanes] += 1;
  perWarp[IssueSlots] += issueSlots(instruction, type);

  if (opcode == "mma" || (opcode == "wmma" && instruction.has("mma")) ||
      (opcode == "wgmma" && instruction.has("mma_async"))) {
    perWarp[TensorInstructions] += 1;
    perWarp[Tensor] += tensorOperations(instruction);
  } else if (type.kind == ptx::Type::Kind::Float || type.kind == ptx::Type::Kind::BFloat) {
    Counter precision = type.bits == 64 ? Fp64 : type.bits == 32 ? Fp32 : Fp16;
    if (isOneOf(opcode, {"add", "sub", "mul", "div"})) perLane[precision] += type.packed;
    if (isOneOf(opcode, {"fma", "mad"})) perLane[precision] += 2 * type.packed;
    if (isOneOf(opcode, {"div", "rcp", "sqrt", "rsqrt", "sin", "cos", "ex2", "lg2", "tanh"}))
      perLane[SpecialFunctions] += type.packed;
  }
}

}  // namespace heddle::profile
