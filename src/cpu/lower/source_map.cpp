#include "cpu/lower/source_map.h"

#include <llvm/IR/Module.h>

namespace heddle::cpu {

SourceMap::SourceMap(llvm::Module& module, bool linesOnly) : builder_(module) {
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  ptxFile_ = builder_.createFile("PTX", "");
  compileUnit_ = builder_.createCompileUnit(
      llvm::dwarf::DW_LANG_C_plus_plus, ptxFile_, "Heddle", linesOnly, "", 0, "",
      linesOnly ? llvm::DICompileUnit::LineTablesOnly : llvm::DICompileUnit::FullDebug);
}

void SourceMap::describe(llvm::Function& target) {
  target.setSubprogram(builder_.createFunction(ptxFile_, target.getName(), "", ptxFile_, 0,
                                               builder_.createSubroutineType({}), 0, llvm::DINode::FlagZero,
                                               llvm::DISubprogram::SPFlagDefinition));
}

llvm::DIFile* SourceMap::fileOf(const ptx::Unit& unit, uint64_t number) {
  auto file = unit.files.find(number);
  return file == unit.files.end() ? ptxFile_ : builder_.createFile(file->second, "");
}

void SourceMap::locateIn(Statement& s, llvm::DIScope* scope, llvm::DILocation* inlinedAt) {
  ptx::Origin origin = s.instruction.origin;
  const ptx::Unit& unit = *s.scope.function.unit;
  if (!unit.files.contains(origin.file)) origin = {origin.file, s.instruction.line, 0};
  llvm::DIScope*& inFile = scopesInFiles_[{scope, origin.file}];
  if (!inFile) inFile = builder_.createLexicalBlockFile(scope, fileOf(unit, origin.file));
  s.b.SetCurrentDebugLocation(
      llvm::DILocation::get(s.b.getContext(), origin.line, origin.column, inFile, inlinedAt));
}

}  // namespace heddle::cpu
