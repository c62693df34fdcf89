#include "cpu/lower/value_flow.h"

#include <algorithm>
#include <set>

namespace heddle::cpu {
namespace {

bool isOneOf(std::string_view opcode, std::initializer_list<std::string_view> choices) {
  return std::ranges::count(choices, opcode) > 0;
}

bool writesFirstOperand(const ptx::Instruction& instruction) {
  if (instruction.operands.empty() || instruction.operands[0].kind == ptx::Operand::Kind::Address)
    return false;
  return !isOneOf(instruction.opcode, {"bar", "barrier", "brx", "nanosleep", "stackrestore"}) ||
         instruction.has("red");
}

// Packing, unpacking and choosing, which is also how bit fields are set and narrow fields copied.
bool onlyRearranges(const ptx::Instruction& instruction) {
  if (instruction.opcode == "cvt") return !instruction.hasAny({"f16", "bf16", "f32", "f64"});
  return isOneOf(instruction.opcode, {"mov", "selp", "prmt", "bfi", "bfe", "and", "or", "shl", "shr"});
}

}  // namespace

bool isFrameSlot(const ptx::Operand& address) {
  return !address.parts.empty() && address.parts[0].variable &&
         isOneOf(address.parts[0].variable->name, {"%SP", "%SPL"});
}

ValueFlow::ValueFlow(const ptx::Function& function) {
  for (const ptx::Instruction& instruction : function.body)
    for (size_t i = writesFirstOperand(instruction); i < instruction.operands.size(); ++i)
      addReader(instruction.operands[i], {&instruction, i});
}

void ValueFlow::addReader(const ptx::Operand& operand, Reader reader) {
  if (operand.isRegister()) readers_[operand.variable].push_back(reader);
  for (const ptx::Operand& part : operand.parts) addReader(part, reader);
}

std::vector<const ptx::Instruction*> ValueFlow::storesOfScan(const ptx::Operand& destination) const {
  constexpr size_t kLongest = 200;
  std::vector<const ptx::Instruction*> stores;
  std::set<const ptx::Variable*> seen;
  bool scans = false;
  for (std::vector work = {&destination}; !work.empty();) {
    const ptx::Operand& holder = *work.back();
    work.pop_back();
    if (!holder.parts.empty()) work.push_back(holder.parts.data());
    auto found = readers_.find(holder.variable);
    if (found == readers_.end() || !seen.insert(holder.variable).second) continue;
    for (auto [instruction, operand] : found->second) {
      bool shufflesUp = instruction->opcode == "shfl" && instruction->has("up");
      scans |= shufflesUp;
      if (instruction->opcode == "st" && operand == 1 && instruction->has("shared"))
        stores.push_back(instruction);
      else if (seen.size() < kLongest &&
               (shufflesUp || isOneOf(instruction->opcode, {"add", "mov", "selp", "max", "min"})))
        work.push_back(instruction->operands.data());
      else
        return {};
    }
  }
  return scans ? stores : decltype(stores)();
}

ValueFlow::Fate ValueFlow::fateOf(const ptx::Operand& destination) const {
  enum class Form { Whole, Rearranged, Changed };
  Fate fate;
  std::set<const ptx::Variable*> seen;
  std::vector<std::pair<const ptx::Operand*, Form>> work = {{&destination, Form::Whole}};
  while (!work.empty()) {
    auto [holder, form] = work.back();
    work.pop_back();
    for (const ptx::Operand& part : holder->parts) work.emplace_back(&part, std::max(form, Form::Rearranged));
    auto found = readers_.find(holder->variable);
    if (found == readers_.end() || !seen.insert(holder->variable).second) continue;
    for (auto [instruction, operand] : found->second) {
      fate.wanted = true;
      const auto& operands = instruction->operands;
      if (instruction->opcode == "st" && operand == 1) {
        if (instruction->hasAny({"local", "param", "param::func"}) || isFrameSlot(operands[0]))
          fate.keptLocally = true;
        else if (form != Form::Rearranged)
          (form == Form::Whole ? fate.stores : fate.changedStores).push_back(instruction);
      } else if (onlyRearranges(*instruction)) {
        bool moves = isOneOf(instruction->opcode, {"mov", "cvt"}) && operands[operand].parts.empty();
        bool shifts = isOneOf(instruction->opcode, {"shl", "shr"});
        fate.shifted |= shifts;
        Form next = moves                                                   ? Form::Whole
                    : shifts || isOneOf(instruction->opcode, {"and", "or"}) ? Form::Changed
                                                                            : Form::Rearranged;
        work.emplace_back(operands.data(), std::max(form, next));
      } else {
        fate.computed = true;
        fate.compared |= instruction->opcode == "atom" && operand == 2 && instruction->has("cas");
      }
    }
  }
  return fate;
}

}  // namespace heddle::cpu
