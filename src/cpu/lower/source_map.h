// The debug information of a compiled kernel, which leads from its machine code back to the user's source.
#pragma once

#include <llvm/IR/DIBuilder.h>

#include "cpu/lower/statement.h"

namespace heddle::cpu {

// Line tables, which are enough to say where a fault was.
class SourceMap {
 public:
  explicit SourceMap(llvm::Module& module, bool linesOnly = true);
  virtual ~SourceMap() { builder_.finalize(); }

  virtual void describe(llvm::Function& target);
  // Called once a function's frame exists.
  virtual void declareVariables(Statement&) {}
  // Gives the builder the statement's location.
  virtual void locate(Statement& s) { locateIn(s, s.scope.target.getSubprogram(), nullptr); }

 protected:
  llvm::DIFile* fileOf(const ptx::Unit& unit, uint64_t number);
  void locateIn(Statement& s, llvm::DIScope* scope, llvm::DILocation* inlinedAt);

  llvm::DIBuilder builder_;
  llvm::DIFile* ptxFile_;
  llvm::DICompileUnit* compileUnit_;

 private:
  llvm::DenseMap<std::pair<llvm::DIScope*, uint32_t>, llvm::DIScope*> scopesInFiles_;
};

// Also functions, scopes, variables and types, for gdb.
std::unique_ptr<SourceMap> makeDebuggerMap(llvm::Module& module);

}  // namespace heddle::cpu
