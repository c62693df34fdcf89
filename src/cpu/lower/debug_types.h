// The types and namespaces of a PTX text's DWARF, as LLVM's metadata.
#pragma once

#include <llvm/IR/DIBuilder.h>

#include "cpu/lower/ptx_dwarf.h"

namespace heddle::cpu {

class DebugTypes {
 public:
  explicit DebugTypes(llvm::DIBuilder& builder) : builder_(builder) {}

  // Of a variable, a member or a function's result. Null is void.
  llvm::DIType* typeOf(llvm::DWARFDie entry) {
    return translate(referenceIn(entry, llvm::dwarf::DW_AT_type));
  }

  // The namespace or class that declares it, if any.
  llvm::DIScope* scopeOf(llvm::DWARFDie entry);

 private:
  llvm::DIType* translate(llvm::DWARFDie type);
  llvm::DIType* create(llvm::DWARFDie type);
  llvm::DIType* createArray(llvm::DWARFDie type);
  llvm::DIType* createEnumeration(llvm::DWARFDie type);
  llvm::DIType* createRecord(llvm::DWARFDie type);
  llvm::DIType* createMember(llvm::DWARFDie member, llvm::DIType* record);

  llvm::DIBuilder& builder_;
  llvm::DenseMap<const llvm::DWARFDebugInfoEntry*, llvm::DIType*> types_;
  unsigned depth_ = 0;
};

}  // namespace heddle::cpu
