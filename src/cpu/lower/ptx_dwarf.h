// The DWARF that a PTX text holds when it was compiled with -G.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/DebugInfo/DWARF/DWARFDie.h>

#include "ptx/module.h"

namespace heddle::cpu {

class PtxDwarf {
 public:
  // Where a source variable is.
  struct Place {
    const ptx::Variable* variable = nullptr;  // null if that is unknown. Never a register.
    uint64_t offset = 0;
  };

  PtxDwarf(const ptx::Module& module, const ptx::Unit& unit);

  // Null if the function has none.
  llvm::DWARFDie entryOf(const ptx::Function& function) const;

  // The variables outside any function.
  const std::vector<llvm::DWARFDie>& globals() const { return globals_; }

  // The positions in the function's body that a block or an inlined call covers.
  std::pair<uint32_t, uint32_t> rangeOf(llvm::DWARFDie scope, const ptx::Function& function) const;

  Place placeOf(llvm::DWARFDie variable, const ptx::Function& function) const;

 private:
  std::string assemble(std::string_view section);
  void index(llvm::DWARFDie parent, bool inFunction, unsigned depth);
  std::string_view symbolAt(uint64_t address) const;
  const ptx::Variable* variableNamed(std::string_view name, const ptx::Function& function) const;

  const ptx::Module& module_;
  std::vector<std::string_view> symbols_;  // an address in the DWARF is an index here
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> sections_;
  std::unique_ptr<llvm::DWARFContext> context_;
  llvm::StringMap<llvm::DWARFDie> functions_;  // by their first label
  std::vector<llvm::DWARFDie> globals_;
};

// These look through declarations and abstract instances too.
uint64_t numberIn(llvm::DWARFDie entry, llvm::dwarf::Attribute attribute);
llvm::DWARFDie referenceIn(llvm::DWARFDie entry, llvm::dwarf::Attribute attribute);
inline llvm::StringRef nameIn(llvm::DWARFDie entry) { return entry.getShortName(); }

inline bool isArray(llvm::DWARFDie type) { return type && type.getTag() == llvm::dwarf::DW_TAG_array_type; }

// Zero if it is unknown. The type of an array is its element's.
uint64_t bytesOfTypeOf(llvm::DWARFDie entry);

// The bytes of a DWARF expression; none if the attribute is something else.
llvm::ArrayRef<uint8_t> expressionIn(llvm::DWARFDie entry, llvm::dwarf::Attribute attribute);

}  // namespace heddle::cpu
