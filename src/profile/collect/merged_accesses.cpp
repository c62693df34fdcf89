#include "profile/collect/merged_accesses.h"

#include <algorithm>
#include <bit>
#include <set>

namespace heddle::profile {
namespace {

using ptx::Instruction;
using ptx::Operand;

constexpr unsigned kWidest = 16, kWidestBits = 4;

// The lowest `bits` bits of a number.
struct LowBits {
  LowBits() = default;
  LowBits(unsigned count, uint64_t number)
      : bits(std::min(count, kWidestBits)), value(number & ((1u << bits) - 1)) {}

  unsigned zeros() const { return std::min<unsigned>(bits, std::countr_zero(value)); }
  bool operator==(const LowBits&) const = default;

  unsigned bits = 0, value = 0;
};

LowBits operator+(LowBits a, LowBits b) { return {std::min(a.bits, b.bits), a.value + b.value}; }
LowBits operator*(LowBits a, LowBits b) {
  return {std::min(a.bits + b.zeros(), b.bits + a.zeros()), a.value * b.value};
}

LowBits either(LowBits a, LowBits b) {
  return {std::min<unsigned>({a.bits, b.bits, static_cast<unsigned>(std::countr_zero(a.value ^ b.value))}),
          a.value};
}

// What holds of each register wherever it is used. Variables are taken to be aligned, which the addresses
// later confirm or deny.
class Alignments {
 public:
  explicit Alignments(const ptx::Function& function) {
    for (bool changed = true; changed;) {
      changed = false;
      for (const Instruction& instruction : function.body) {
        if (instruction.operands.empty() || !instruction.operands[0].isRegister()) continue;
        LowBits result = evaluate(instruction);
        auto [known, isNew] = known_.try_emplace(instruction.operands[0].variable, result);
        result = either(result, known->second);
        changed |= isNew || result != known->second;
        known->second = result;
      }
    }
  }

  LowBits of(const Operand& operand) const {
    if (operand.kind == Operand::Kind::Integer) return LowBits(kWidestBits, operand.value);
    if (operand.kind != Operand::Kind::Variable) return {};
    if (!operand.isRegister())
      return LowBits(operand.variable->space == ptx::Space::Shared ? kWidestBits : 0, operand.value);
    auto found = known_.find(operand.variable);
    return found == known_.end() ? LowBits() : found->second;
  }

 private:
  LowBits evaluate(const Instruction& instruction) const {
    std::string_view opcode = instruction.opcode;
    auto at = [&](size_t i) {
      return i < instruction.operands.size() ? of(instruction.operands[i]) : LowBits();
    };
    bool multiplies = instruction.has("lo") || instruction.has("wide");
    if (opcode == "mov" || opcode == "cvt" || opcode == "cvta") return at(1);
    if (opcode == "add") return at(1) + at(2);
    if (opcode == "sub") return at(1) + at(2) * LowBits(kWidestBits, -1);
    if (opcode == "mul" && multiplies) return at(1) * at(2);
    if (opcode == "mad" && multiplies) return at(1) * at(2) + at(3);
    if (opcode == "selp") return either(at(1), at(2));
    if (opcode == "and") return {std::max(at(1).zeros(), at(2).zeros()), 0};
    if (opcode == "or") return {std::min(at(1).bits, at(2).bits), at(1).value | at(2).value};
    if (opcode == "xor") return {std::min(at(1).bits, at(2).bits), at(1).value ^ at(2).value};
    if (opcode == "shl" && instruction.operands.back().kind == Operand::Kind::Integer)
      return at(1) *
             LowBits(kWidestBits, 1 << std::min<uint64_t>(instruction.operands.back().value, kWidestBits));
    return {};
  }

  std::unordered_map<const ptx::Variable*, LowBits> known_;
};

// Collects the accesses of a stretch of code within which they may move.
class Merger {
 public:
  explicit Merger(const ptx::Function& function) : alignments_(function) {}

  void add(const Instruction& instruction) {
    bool stores = instruction.opcode == "st";
    bool isShared = instruction.has("shared") || instruction.has("shared::cta");
    if ((stores || instruction.opcode == "ld") && isShared && !instruction.guard && isPlain(instruction)) {
      addAccess(instruction, stores);
    } else if (isShared || mayOrderAccesses(instruction.opcode)) {
      endStretch();
    }
    if (!instruction.operands.empty() && instruction.operands[0].isRegister() &&
        groups_.contains(instruction.operands[0].variable))
      endStretch();
  }

  void endStretch() {
    for (auto& [base, group] : groups_)
      for (unsigned width = kWidest; width > 4; width /= 2) merge(group, width);
    groups_.clear();
  }

  std::unordered_map<const Instruction*, MergedAccess> merged;

 private:
  struct Part {
    const Instruction* instruction;
    unsigned bytes;
  };
  struct Group {
    LowBits base;
    std::map<int64_t, Part> parts;  // by offset
  };

  static bool isPlain(const Instruction& access) {
    return !access.has("volatile") && !access.has("cta") && !access.has("gpu");
  }

  static bool mayOrderAccesses(std::string_view opcode) {
    static constexpr std::string_view kOpcodes[] = {"bar",  "barrier", "bra",    "brx",
                                                    "call", "fence",   "membar", "ret"};
    return std::ranges::find(kOpcodes, opcode) != std::end(kOpcodes);
  }

  void addAccess(const Instruction& access, bool stores) {
    const Operand& address = access.operands[!stores];
    auto type = ptx::typeNamed(access.modifiers.back());
    if (address.parts.empty() || !address.parts[0].variable || !type) return;
    if (stores != storing_) endStretch();
    storing_ = stores;
    unsigned bytes = type->bytes() * access.vectorLength();
    if (bytes < 4) return;
    Operand base = address.parts[0];
    int64_t offset = address.value + std::exchange(base.value, 0);
    Group& group = groups_[base.variable];
    group.base = alignments_.of(base);
    group.parts.try_emplace(offset, Part{&access, bytes});
  }

  // A load may take in a word that nothing asked for.
  void merge(Group& group, unsigned width) {
    if ((1u << group.base.bits) < width) return;
    for (auto first = group.parts.begin(); first != group.parts.end();) {
      int64_t start = first->first - ((group.base.value + first->first) & (width - 1));
      auto last = group.parts.lower_bound(start + width);
      unsigned covered = 0;
      for (auto part = first; part != last; ++part) covered += part->second.bytes;
      if (std::next(first) != last && 4 * covered >= (storing_ ? 4 : 3) * width) {
        for (auto part = first; part != last; ++part)
          merged[part->second.instruction] = {static_cast<uint8_t>(width),
                                              static_cast<uint8_t>(part->first - start), part == first};
        group.parts.erase(first, last);
      }
      first = last;
    }
  }

  Alignments alignments_;
  std::map<const ptx::Variable*, Group> groups_;
  bool storing_ = false;
};

}  // namespace

std::unordered_map<const Instruction*, MergedAccess> findMergedAccesses(const ptx::Function& function) {
  std::set<uint32_t> targets;
  for (const Instruction& instruction : function.body)
    for (const Operand& operand : instruction.operands)
      if (operand.label) targets.insert(operand.label->position);
  Merger merger(function);
  for (uint32_t i = 0; i < function.body.size(); ++i) {
    if (targets.contains(i)) merger.endStretch();
    merger.add(function.body[i]);
  }
  merger.endStretch();
  return std::move(merger.merged);
}

}  // namespace heddle::profile
