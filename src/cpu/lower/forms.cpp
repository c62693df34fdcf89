#include "cpu/lower/forms.h"

#include <llvm/ADT/StringExtras.h>

namespace heddle::cpu {
namespace {

using llvm::StringRef;

constexpr std::span<const Form> (*kFamilies[])() = {
    approximateForms, atomicForms,      bitForms,      bulkCopyForms, clusterForms, compareForms,
    controlForms,     convertForms,     floatingForms, integerForms,  matrixForms,  memoryForms,
    moveForms,        synchronizeForms, textureForms,  videoForms,
};

constexpr std::pair<StringRef, StringRef> kModifierSets[] = {
    {"$bits", "b16|b32|b64"},
    {"$int", "u16|u32|u64|s16|s32|s64"},
    {"$anyint", "u8|s8|$int"},
    {"$word", "u32|u64|s32|s64"},
    {"$half", "f16|f16x2|bf16|bf16x2"},
    {"$scalar", "$bits|$int|f32|f64"},
    {"$stored", "b8|b128|$anyint|$bits|f32|f64"},
    {"$rnd", "rn|rz|rm|rp"},
    {"$irnd", "rni|rzi|rmi|rpi"},
    {"$cmp", "eq|ne|lt|le|gt|ge|lo|ls|hi|hs|equ|neu|ltu|leu|gtu|geu|num|nan"},
    {"$bool", "and|or|xor"},
    {"$shared", "shared|shared::cta|shared::cluster"},
    {"$space", "global|const|local|param|param::entry|param::func|$shared"},
    {"$scope", "cta|cluster|gpu|sys"},
    {"$sem", "relaxed|acquire|release|acq_rel"},
    {"$vec", "v2|v4|v8"},
    {"$evict", "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate"},
    {"$evict2", "L2::evict_normal|L2::evict_unchanged|L2::evict_first|L2::evict_last"},
    {"$image", "1d|2d|3d|a1d|a2d"},
    {"$rank", "1d|2d|3d|4d|5d"},
    {"$prefetch", "L2::64B|L2::128B|L2::256B"},
};

// The opcodes of PTX 8 that have no form here.
constexpr StringRef kOpcodesLacked[] = {
    "multimem", "sured", "istypep", "wmma", "tcgen05", "clusterlaunchcontrol",
};

bool accepts(const ParsedForm::Group& group, StringRef word) {
  return llvm::any_of(group.choices, [&](StringRef choice) {
    return choice.consume_back("*") ? word.starts_with(choice) : word == choice;
  });
}

bool matches(const ParsedForm& form, const ptx::Instruction& instruction) {
  size_t operands = instruction.operands.size();
  if (operands < form.leastOperands || operands > form.mostOperands) return false;
  auto isType = [](StringRef word) { return ptx::typeNamed(word).has_value(); };
  llvm::SmallVector<StringRef, 8> left(instruction.modifiers.begin(), instruction.modifiers.end());
  for (const ParsedForm::Group& group : form.groups) {
    auto* found = llvm::find_if(left, [&](StringRef word) { return accepts(group, word); });
    if (found == left.end() && group.optional) continue;
    if (found == left.end() || (std::any_of(left.begin(), found, isType) && isType(*found))) return false;
    left.erase(found);
  }
  return left.empty();
}

void addChoices(StringRef text, llvm::SmallVectorImpl<StringRef>& choices) {
  for (StringRef choice : llvm::split(text, '|')) {
    const auto* set = llvm::find_if(kModifierSets, [&](const auto& entry) { return entry.first == choice; });
    if (set == std::end(kModifierSets))
      choices.push_back(choice);
    else
      addChoices(set->second, choices);
  }
}

llvm::StringMap<std::vector<ParsedForm>> parseForms() {
  llvm::StringMap<std::vector<ParsedForm>> byOpcode;
  for (auto family : kFamilies)
    for (const Form& form : family()) {
      auto [name, operands] = StringRef(form.syntax).split(' ');
      ParsedForm parsed{.form = &form};
      if (!operands.empty()) parsed.mostOperands = operands.count(',') + 1;
      parsed.leastOperands = parsed.mostOperands - operands.count('{');
      StringRef opcodes = name.take_front(name.find_first_of(".{"));
      for (StringRef rest = name.drop_front(opcodes.size()); !rest.empty(); rest.consume_front("}")) {
        bool optional = rest.consume_front("{");
        StringRef group = rest.slice(1, rest.find_first_of(".{}", 1));
        addChoices(group, parsed.groups.emplace_back(ParsedForm::Group{{}, optional}).choices);
        rest = rest.drop_front(group.size() + 1);
      }
      for (StringRef opcode : llvm::split(opcodes, '|')) byOpcode[opcode].push_back(parsed);
    }
  return byOpcode;
}

std::span<const ParsedForm> formsOf(std::string_view opcode) {
  auto found = formsByOpcode().find(opcode);
  return found == formsByOpcode().end() ? std::span<const ParsedForm>() : found->second;
}

}  // namespace

const llvm::StringMap<std::vector<ParsedForm>>& formsByOpcode() {
  // Never destroyed: kernels may be launched from static destructors.
  static const auto& forms = *new auto(parseForms());
  return forms;
}

const Form& formOf(const Statement& s) {
  for (const ParsedForm& parsed : formsOf(s.instruction.opcode))
    if (matches(parsed, s.instruction)) return *parsed.form;
  s.fail("this form of the instruction is not supported");
}

void checkOpcodes(const ptx::Module& module) {
  for (const ptx::Function& function : module.functions)
    for (const ptx::Instruction& instruction : function.body)
      if (formsOf(instruction.opcode).empty() &&
          !llvm::is_contained(kOpcodesLacked, StringRef(instruction.opcode)))
        throw Error("PTX line {}: `{}` is not an instruction", instruction.line, instruction.opcode);
}

}  // namespace heddle::cpu
