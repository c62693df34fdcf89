#include "compiler/messages.h"

#include <clang/Basic/SourceManager.h>

#include "compiler/hints.h"
#include "support/encoding.h"
#include "support/format.h"

namespace heddle::compiler {
namespace {

constexpr unsigned kMostErrors = 20;

llvm::StringRef lineAt(const clang::SourceManager& sources, clang::SourceLocation location) {
  auto [file, offset] = sources.getDecomposedExpansionLoc(location);
  llvm::StringRef text = sources.getBufferData(file);
  return text.slice(text.rfind('\n', offset) + 1, text.find('\n', offset));
}

}  // namespace

void MessageCollector::BeginSourceFile(const clang::LangOptions& language,
                                       const clang::Preprocessor* preprocessor) {
  stream_.enable_colors(true);
  printer_.BeginSourceFile(language, preprocessor);
}

void MessageCollector::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                        const clang::Diagnostic& diagnostic) {
  DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
  metWideHeader_ = metWideHeader_ || reportWideHeader(diagnostic);
  if (metWideHeader_) return;
  if (level != clang::DiagnosticsEngine::Note) inError_ = level >= clang::DiagnosticsEngine::Error;
  if (inError_) dialect_.observe(diagnostic);
  if (getNumErrors() > kMostErrors) return;
  if (level != clang::DiagnosticsEngine::Note) {
    finishMessage();
    llvm::SmallString<128> headline;
    diagnostic.FormatDiagnostic(headline);
    identity_ = headline.str();
    if (diagnostic.hasSourceManager() && diagnostic.getLocation().isValid()) {
      const clang::SourceManager& sources = diagnostic.getSourceManager();
      // The passes word one fault differently, so an error is known by its place alone.
      identity_ =
          sources.getFileLoc(diagnostic.getLocation()).printToString(sources) + (inError_ ? "" : identity_);
      if (inError_) help_ = hintForCudaError(lineAt(sources, diagnostic.getLocation()), headline.str());
    }
  }
  printer_.HandleDiagnostic(level, diagnostic);
}

// clang knows UTF-16 only by its byte-order mark. Without one it complains of every character, and of all
// that the header should have declared.
bool MessageCollector::reportWideHeader(const clang::Diagnostic& diagnostic) {
  if (!diagnostic.hasSourceManager() || diagnostic.getLocation().isInvalid()) return false;
  const clang::SourceManager& sources = diagnostic.getSourceManager();
  const clang::SourceLocation place = sources.getExpansionLoc(diagnostic.getLocation());
  if (!isWideText(sources.getBufferData(sources.getFileID(place)))) return false;
  finishMessage();
  ++NumErrors;  // its complaint may have been a mere warning
  const std::string name = sources.getFilename(place).str();
  messages_.push_back({name, render({.headline = describeWideText(name)})});
  return true;
}

void MessageCollector::finishMessage() {
  if (!help_.empty()) {
    // The slip is the one cause of whatever else is wrong on its line.
    identity_ = identity_.substr(0, identity_.rfind(':'));
    text_ += format("  help: {}\n", help_);
  }
  if (!text_.empty()) messages_.push_back({identity_, text_});
  text_.clear();
  help_.clear();
}

std::vector<Message> MessageCollector::takeMessages() {
  finishMessage();
  if (getNumErrors() > kMostErrors && !metWideHeader_)
    messages_.push_back({"", "note: further errors are not shown\n"});
  return std::move(messages_);
}

}  // namespace heddle::compiler
