// The findings so far, one for each cause.
#pragma once

#include <deque>
#include <map>

#include "check/call_site.h"
#include "check/findings/journal.h"

namespace heddle::check {

enum class Kind : uint8_t {
  OutOfBounds,
  Misaligned,
  UseAfterFree,
  Leak,
  Uninitialized,
  Race,
  BarrierDivergence,
  BadMask,
  HostPointer,
  DevicePointer,
  BadLaunch,
  ApiError,
  Timeout,
};

// What makes two findings the same: usually their lines.
struct Cause {
  Kind kind;
  uint64_t first = 0, second = 0;

  auto operator<=>(const Cause&) const = default;
};

// A line of device code, or a call of the host's whose line is looked up late.
struct Place {
  Place() = default;
  Place(SourceLocation location) : line(std::move(location)) {}
  Place(const CallSite& site) : call(site) {}

  SourceLocation locate() const { return line.line ? line : call.locate(); }

  SourceLocation line;
  CallSite call;
};

struct Report {
  // "allocated at main.cu:21". Those whose line is unknown are left out.
  void mention(std::string what, Place where) { mentions.emplace_back(std::move(what), std::move(where)); }
  void setWarning(bool warning) {
    severity = warning ? Diagnostic::Severity::Warning : Diagnostic::Severity::Error;
  }

  Diagnostic::Severity severity = Diagnostic::Severity::Error;
  std::string headline, label, help, kernel;
  Place place;
  CallSite launched;
  std::string who;  // the first note, to which the count of repeats is added
  std::vector<std::string> notes;
  std::vector<SourceLocation> related;
  std::vector<std::pair<std::string, Place>> mentions;
};

class Reports {
 public:
  // A blank report to fill in, or null if the cause already has one that tells as much: `rank` says how much.
  Report* add(Cause cause, unsigned rank = 0);

  // The cause is a mere effect of another, so it gets no report, now or later.
  void withdraw(Cause cause);

  void noteOptimizedCode();

  // Writes what has changed to the journal, but for the counts of findings that keep recurring.
  void flush();
  // Those too.
  void flushCounts();
  // For a running kernel, which may never end: it saves new findings, and needs little of the caller's stack.
  void flushNews() {
    if (hasNews_) [[unlikely]]
      flushOnOtherStack();
  }

  size_t count() const { return entries_.size(); }

 private:
  struct Entry {
    Kind kind;
    unsigned rank = 0;
    uint64_t repeats = 0, writtenRepeats = 0;
    unsigned writes = 0;
    bool changed = false, withdrawn = false;
    Report report;
  };

  Entry& change(size_t number);
  void flushOnOtherStack();
  static Finding finish(const Entry& entry);

  std::map<Cause, size_t> numbers_;
  std::deque<Entry> entries_;
  std::vector<size_t> changed_;
  std::string unwritten_ = "\n";  // so that a journal exists
  bool sawOptimizedCode_ = false, hasNews_ = false;
};

// "1 byte", "4 bytes"
std::string counted(uint64_t count, std::string_view noun);

}  // namespace heddle::check
