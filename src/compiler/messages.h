#pragma once

#include <clang/Basic/Diagnostic.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/Support/raw_ostream.h>

#include "compiler/dialect/dialect.h"
#include "compiler/pass.h"

namespace heddle::compiler {

// Keeps clang's diagnostics as text instead of printing them, since every pass meets the same ones.
class MessageCollector : public clang::DiagnosticConsumer {
 public:
  MessageCollector(clang::DiagnosticOptions& options, Dialect& dialect)
      : printer_(stream_, options), dialect_(dialect) {}

  void BeginSourceFile(const clang::LangOptions& language, const clang::Preprocessor* preprocessor) override;
  void EndSourceFile() override { printer_.EndSourceFile(); }
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override;

  std::vector<Message> takeMessages();

 private:
  bool reportWideHeader(const clang::Diagnostic& diagnostic);
  void finishMessage();

  std::string text_;
  llvm::raw_string_ostream stream_{text_};
  clang::TextDiagnosticPrinter printer_;
  Dialect& dialect_;
  bool inError_ = false;
  bool metWideHeader_ = false;
  std::string identity_;
  std::string help_;
  std::vector<Message> messages_;
};

}  // namespace heddle::compiler
