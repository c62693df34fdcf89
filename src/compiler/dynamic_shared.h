#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>

#include <memory>

namespace heddle::compiler {

// clang's debug information leaves out variables that are only declared, as `extern __shared__` arrays are.
// This consumer, placed before code generation, has it describe those that the program uses.
std::unique_ptr<clang::ASTConsumer> makeDynamicSharedDescriber(clang::CompilerInstance& compiler);

}  // namespace heddle::compiler
