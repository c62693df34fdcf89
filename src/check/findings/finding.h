// What the checker finds, and how that travels from the program to `heddle check`: each process appends to a
// journal of its own, so nothing is lost when it crashes.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostic.h"

namespace heddle::check {

// The setting that names the folder of the journals.
constexpr const char* kJournalsSetting = "HEDDLE_CHECK_JOURNALS";

struct Finding {
  Diagnostic diagnostic;
  std::string kernel;                   // empty if none is involved
  std::vector<SourceLocation> related;  // beyond the diagnostic's own
};

struct Journal {
  std::vector<Finding> findings;  // errors first, each in the order in which they were seen
  bool usedDevice = false;        // some process began a journal
  bool sawOptimizedCode = false;
};

// A later entry with the same number replaces an earlier one; one with no kind withdraws it.
std::string journalEntry(size_t number, const Finding& finding);
std::string journalEntryForOptimizedCode();

// All the journals in the folder. Findings that several processes share appear once.
Journal readJournals(const std::filesystem::path& folder);

// The report of --json.
std::string toJson(const std::vector<Finding>& findings, std::string_view outcome);

}  // namespace heddle::check
