// The one form in which Heddle explains a problem to the user.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace heddle {

struct SourceLocation {
  std::string file;  // empty if unknown
  uint32_t line = 0;
  uint32_t column = 0;
};

struct Diagnostic {
  enum class Severity { Error, Warning };

  Severity severity = Severity::Error;
  std::string kind;      // as in error[out-of-bounds]; may be empty
  std::string headline;  // stands alone
  SourceLocation location;
  std::string label;               // beside the caret
  std::vector<std::string> notes;  // facts
  std::string help;                // the remedy
};

// Quotes the source line if its file can be read. The text ends with a newline.
std::string render(const Diagnostic& diagnostic, bool coloured = false);

// Without the control characters by which a user's text could steer a terminal.
std::string printable(std::string_view text);

}  // namespace heddle
