#include "ptx/module.h"

namespace heddle::ptx {

std::string Instruction::spelling() const {
  std::string text(opcode);
  for (std::string_view modifier : modifiers) text.append(".").append(modifier);
  return text;
}

std::optional<Type> Instruction::type(unsigned index) const {
  for (std::string_view modifier : modifiers)
    if (auto named = typeNamed(modifier); named && index-- == 0) return named;
  return std::nullopt;
}

Space Instruction::space(unsigned index) const {
  for (std::string_view modifier : modifiers)
    if (auto named = spaceNamed(modifier); named && index-- == 0) return *named;
  return Space::Generic;
}

SourceLocation Function::locate(const Instruction& instruction) const {
  auto file = unit->files.find(instruction.origin.file);
  if (file == unit->files.end() || !instruction.origin.line) return {};
  return {file->second, instruction.origin.line, instruction.origin.column};
}

}  // namespace heddle::ptx
