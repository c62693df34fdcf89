#include "support/diagnostic.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>

#include "support/encoding.h"
#include "support/format.h"

namespace heddle {
namespace {

// Of a longer line, such as generated PTX has, only the part around the caret is quoted.
constexpr size_t kMostQuotedBytes = 400;

// As for a compiler, a line ends with LF, CRLF or CR.
std::optional<std::string> sourceLine(const SourceLocation& location) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(location.file, ignored)) return std::nullopt;
  std::ifstream file(location.file);
  uint32_t number = 0;
  for (std::string text; std::getline(file, text);) {
    if (!text.ends_with('\r')) text += '\r';
    for (size_t start = 0, end; (end = text.find('\r', start)) != text.npos; start = end + 1)
      if (++number == location.line) return text.substr(start, end - start);
  }
  return std::nullopt;
}

bool continuesCharacter(char c) { return (c & 0xc0) == 0x80; }

// The length of the UTF-8 character that `text` starts with, or zero if it starts with none.
size_t characterLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const size_t length = lead < 0xc2 || lead > 0xf4 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (!length || length > text.size() || !std::ranges::all_of(text.substr(1, length - 1), continuesCharacter))
    return 0;
  // The second byte tells overlong forms, surrogates and what is past Unicode's end.
  const auto second = static_cast<unsigned char>(text[1]);
  const unsigned least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  const unsigned most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  return second >= least && second <= most ? length : 0;
}

bool isControl(std::string_view character) {
  return (character < " " && character != "\t") || (character >= "\x7f" && character < "\xc2\xa0");
}

std::string printableLines(std::string_view text) {
  std::string safe;
  for (size_t end; (end = text.find('\n')) != text.npos; text.remove_prefix(end + 1))
    safe += printable(text.substr(0, end)) + '\n';
  return safe + printable(text);
}

// White space that is as wide on a terminal as the UTF-8 `text`.
std::string blanksFor(std::string_view text) {
  std::string blanks;
  for (size_t length; !text.empty(); text.remove_prefix(length)) {
    length = characterLength(text);
    // fmt knows which characters, such as Hangul, take two columns: it pads them less.
    const size_t padding = format("{:2}", text.substr(0, length)).size() - length;
    blanks += text[0] == '\t' ? "\t" : padding ? " " : "  ";
  }
  return blanks;
}

std::string painted(const std::string& text, const char* colour) {
  return colour ? format("\033[{}m{}\033[0m", colour, text) : text;
}

// The line as it is quoted, in the two parts that its column divides.
std::pair<std::string, std::string> divideLine(std::string_view line, uint32_t column) {
  const size_t caret = std::min<size_t>(column ? column - 1 : 0, line.size());
  std::string_view before = line.substr(0, caret), after = line.substr(caret);
  std::string_view& first = before.empty() ? after : before;
  first = withoutByteOrderMark(first);
  if (line.size() <= kMostQuotedBytes) return {printable(before), printable(after)};
  size_t start = before.size() - std::min(before.size(), kMostQuotedBytes / 4);
  size_t end = std::min(after.size(), kMostQuotedBytes / 4);
  while (start < before.size() && continuesCharacter(before[start])) ++start;
  while (end > 0 && end < after.size() && continuesCharacter(after[end])) --end;
  return {(start ? "..." : "") + printable(before.substr(start)),
          printable(after.substr(0, end)) + (end < after.size() ? "..." : "")};
}

std::string excerpt(const SourceLocation& at, const std::string& label, const char* colour) {
  std::string text = format("  --> {}:{}", printable(at.file), at.line);
  text += at.column ? format(":{}\n", at.column) : "\n";
  auto line = sourceLine(at);
  if (!line) return text;
  const auto [before, after] = divideLine(*line, at.column);
  std::string number = format("{:2}", at.line);
  text += format("{} | {}{}\n", number, before, after);
  if (at.column)
    text += format("{:{}} | {}{}\n", "", number.size(), blanksFor(before),
                   painted(label.empty() ? "^" : "^ " + printable(label), colour));
  return text;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    std::string_view character = text.substr(0, characterLength(text));
    // A byte of another encoding, such as CP949, may be a control character to a terminal too.
    safe += character.empty() ? "\xef\xbf\xbd" : isControl(character) ? "?" : character;
    text.remove_prefix(std::max<size_t>(character.size(), 1));
  }
  return safe;
}

std::string render(const Diagnostic& diagnostic, bool coloured) {
  const bool isError = diagnostic.severity == Diagnostic::Severity::Error;
  const char* colour = !coloured ? nullptr : isError ? "1;31" : "1;33";
  std::string text = isError ? "error" : "warning";
  if (!diagnostic.kind.empty()) text += format("[{}]", diagnostic.kind);
  text = format("{}: {}\n", painted(text, colour),
                painted(printableLines(diagnostic.headline), coloured ? "1" : nullptr));
  if (!diagnostic.location.file.empty() && diagnostic.location.line)
    text += excerpt(diagnostic.location, diagnostic.label, colour);
  for (const std::string& note : diagnostic.notes) text += format("  note: {}\n", printableLines(note));
  if (!diagnostic.help.empty()) text += format("  help: {}\n", printableLines(diagnostic.help));
  return text;
}

}  // namespace heddle
