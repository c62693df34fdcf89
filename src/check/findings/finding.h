// What the checker finds.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostic.h"

namespace heddle::check {

struct Finding {
  bool isError() const { return diagnostic.severity == Diagnostic::Severity::Error; }

  Diagnostic diagnostic;
  std::string kernel;                   // empty if none is involved
  std::vector<SourceLocation> related;  // beyond the diagnostic's own
};

// The report of --json.
std::string toJson(std::span<const Finding> findings, std::string_view outcome);

}  // namespace heddle::check
