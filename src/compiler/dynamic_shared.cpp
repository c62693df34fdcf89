#include "compiler/dynamic_shared.h"

#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/Attr.h>

namespace heddle::compiler {
namespace {

class DynamicSharedDescriber : public clang::ASTConsumer, clang::ASTMutationListener {
 public:
  explicit DynamicSharedDescriber(clang::CompilerInstance& compiler) : compiler_(compiler) {}

  clang::ASTMutationListener* GetASTMutationListener() override { return this; }

  void DeclarationMarkedUsed(const clang::Decl* declaration) override {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (variable && variable->hasExternalStorage() && variable->hasAttr<clang::CUDASharedAttr>() &&
        !variable->isTemplated())
      used_.push_back(const_cast<clang::VarDecl*>(variable));
  }

  void HandleTranslationUnit(clang::ASTContext&) override {
    if (compiler_.getDiagnostics().hasErrorOccurred()) return;
    for (clang::VarDecl* variable : used_) compiler_.getASTConsumer().CompleteExternalDeclaration(variable);
  }

 private:
  clang::CompilerInstance& compiler_;
  std::vector<clang::VarDecl*> used_;
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> makeDynamicSharedDescriber(clang::CompilerInstance& compiler) {
  return std::make_unique<DynamicSharedDescriber>(compiler);
}

}  // namespace heddle::compiler
