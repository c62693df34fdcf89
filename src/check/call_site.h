// Where the program's host code is. Taking one is cheap; finding its line is left for reports.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "support/diagnostic.h"

namespace heddle::check {

class CallSite {
 public:
  enum class Caller : uint8_t { Program, Runtime, Library };  // who called the driver

  // In a signal's handler, `code` is the instruction that faulted. The caller holds the checker's lock.
  static CallSite here(const void* code = nullptr);

  // The innermost line that is the program's own. Empty without line tables.
  SourceLocation locate() const;

  // Tells apart the places in the program.
  uint64_t key() const { return frames_[0] * 31 + frames_[1]; }

  Caller caller = Caller::Program;

 private:
  std::array<uintptr_t, 12> frames_{};
};

// A path as reports print it: from the folder in which the program started, if it is inside.
std::string shownPath(const std::string& path);

// "scale.cu:7"
std::string spell(const SourceLocation& location);

// Whether the file is a header of the toolkit or the system.
bool isLibraryFile(const std::string& path);

}  // namespace heddle::check
