// How findings travel from the program to `heddle check`: each process appends lines of JSON to a journal of
// its own, so nothing is lost when it crashes. The journals last for one run, so they have no version.
#pragma once

#include <filesystem>
#include <optional>

#include "check/findings/finding.h"

namespace heddle::check {

// A later entry with the same number replaces an earlier one; one with no kind withdraws it.
std::string journalEntry(size_t number, const Finding& finding);
std::string journalEntryForOptimizedCode();

class JournalWriter {
 public:
  // Nothing unless `heddle check` started the program.
  static std::optional<JournalWriter> fromSettings();

  // If that fails, readJournals() will know.
  void append(std::string_view entries) const;

 private:
  explicit JournalWriter(std::filesystem::path folder);

  std::filesystem::path folder_;
  int64_t started_;  // tells apart the programs that have had one process id
};

// Prepares an empty folder, and returns the NAME=value that makes programs keep their journals there.
std::string beginJournals(const std::filesystem::path& folder);

struct Journal {
  std::vector<Finding> findings;  // errors first, each in the order in which they were seen
  bool usedDevice = false;        // some process began a journal
  bool sawOptimizedCode = false;
  bool isComplete = true;  // no entry failed to be written, or is damaged
};

// All the journals in the folder. Findings that several processes share appear once.
Journal readJournals(const std::filesystem::path& folder);

}  // namespace heddle::check
