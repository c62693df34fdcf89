// The instruction forms that the CPU device runs: a table for each family.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <span>

#include "cpu/lower/statement.h"

namespace heddle::cpu {

// The syntax is the ISA manual's: "add{.sat}.s32|u32 d,a,b{,c}". Braces mark what is optional, bars
// separate alternatives, $name stands for a set of them (see forms.cpp), and a final * for any ending.
// Modifiers match in any order, as they do for NVIDIA's assembler, except that types keep theirs.
struct Form {
  std::string_view syntax;
  void (*lower)(Statement& s);
};

std::span<const Form> approximateForms();
std::span<const Form> atomicForms();
std::span<const Form> bitForms();
std::span<const Form> bulkCopyForms();
std::span<const Form> clusterForms();
std::span<const Form> compareForms();
std::span<const Form> controlForms();
std::span<const Form> convertForms();
std::span<const Form> floatingForms();
std::span<const Form> integerForms();
std::span<const Form> matrixForms();
std::span<const Form> memoryForms();
std::span<const Form> moveForms();
std::span<const Form> synchronizeForms();
std::span<const Form> textureForms();
std::span<const Form> videoForms();

// A form's syntax, taken apart.
struct ParsedForm {
  struct Group {
    llvm::SmallVector<llvm::StringRef, 4> choices;
    bool optional;
  };

  std::vector<Group> groups;
  size_t leastOperands = 0, mostOperands = 0;
  const Form* form;
};

const llvm::StringMap<std::vector<ParsedForm>>& formsByOpcode();

// Fails the statement if no form matches.
const Form& formOf(const Statement& s);

// For an instruction that is only a hint, or that orders what the CPU device does in order anyway.
inline void lowerNothing(Statement&) {}

}  // namespace heddle::cpu
