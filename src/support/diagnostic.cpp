#include "support/diagnostic.h"

#include <fstream>
#include <optional>

#include "support/format.h"

namespace heddle {
namespace {

std::optional<std::string> sourceLine(const SourceLocation& location) {
  std::ifstream file(location.file);
  std::string text;
  for (uint32_t line = 0; line < location.line; ++line)
    if (!std::getline(file, text)) return std::nullopt;
  if (text.ends_with('\r')) text.pop_back();
  return text;
}

// Keeps tabs and counts a UTF-8 sequence once, so that the caret lands under its column.
std::string indentTo(std::string_view text, uint32_t column) {
  std::string indent;
  for (char c : text.substr(0, column - 1))
    if ((c & 0xc0) != 0x80) indent += c == '\t' ? '\t' : ' ';
  return indent;
}

std::string painted(const std::string& text, const char* colour) {
  return colour ? format("\033[{}m{}\033[0m", colour, text) : text;
}

std::string excerpt(const SourceLocation& at, const std::string& label, const char* colour) {
  std::string text = format("  --> {}:{}", printable(at.file), at.line);
  text += at.column ? format(":{}\n", at.column) : "\n";
  auto line = sourceLine(at);
  if (!line) return text;
  std::string number = format("{:2}", at.line);
  text += format("{} | {}\n", number, printable(*line));
  if (at.column)
    text += format("{:{}} | {}{}\n", "", number.size(), indentTo(*line, at.column),
                   painted(label.empty() ? "^" : "^ " + label, colour));
  return text;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  for (size_t i = 0; i < text.size(); ++i) {
    auto c = static_cast<unsigned char>(text[i]);
    bool isWideControl = c == 0xc2 && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80;
    safe += (c < ' ' && c != '\t') || c == 0x7f || isWideControl ? '?' : text[i];
    i += isWideControl;
  }
  return safe;
}

std::string render(const Diagnostic& diagnostic, bool coloured) {
  const bool isError = diagnostic.severity == Diagnostic::Severity::Error;
  const char* colour = !coloured ? nullptr : isError ? "1;31" : "1;33";
  std::string text = isError ? "error" : "warning";
  if (!diagnostic.kind.empty()) text += format("[{}]", diagnostic.kind);
  text = format("{}: {}\n", painted(text, colour), painted(diagnostic.headline, coloured ? "1" : nullptr));
  if (!diagnostic.location.file.empty() && diagnostic.location.line)
    text += excerpt(diagnostic.location, diagnostic.label, colour);
  for (const std::string& note : diagnostic.notes) text += format("  note: {}\n", note);
  if (!diagnostic.help.empty()) text += format("  help: {}\n", diagnostic.help);
  return text;
}

}  // namespace heddle
