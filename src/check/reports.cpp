#include "check/reports.h"

#include <unistd.h>

#include <fstream>
#include <utility>

#include "support/format.h"
#include "support/log.h"
#include "support/settings.h"

namespace heddle::check {
namespace {

// In the order of Kind.
constexpr const char* kKindNames[] = {"out-of-bounds", "misaligned",     "use-after-free",     "leak",
                                      "uninitialized", "race",           "barrier-divergence", "bad-mask",
                                      "host-pointer",  "device-pointer", "bad-launch",         "api-error",
                                      "timeout"};

// The program may change its environment.
const auto& journals = *new std::optional(setting(kJournalsSetting));

}  // namespace

Reports::Entry& Reports::change(size_t number) {
  if (!std::exchange(entries_[number].changed, true)) changed_.push_back(number);
  return entries_[number];
}

Report* Reports::add(Cause cause, unsigned rank) {
  auto [found, fresh] = numbers_.try_emplace(cause, entries_.size());
  if (fresh) entries_.push_back({cause.kind});
  if (const Entry& known = entries_[found->second]; known.withdrawn || rank < known.rank) return nullptr;
  Entry& entry = change(found->second);
  if (!fresh && rank == entry.rank) {
    ++entry.repeats;
    return nullptr;
  }
  entry.rank = rank;
  entry.repeats = 0;
  return &(entry.report = {});
}

void Reports::withdraw(Cause cause) {
  add(cause);
  if (size_t number = numbers_[cause]; !entries_[number].withdrawn) change(number).withdrawn = true;
}

void Reports::noteOptimizedCode() {
  if (!std::exchange(sawOptimizedCode_, true)) unwritten_ += journalEntryForOptimizedCode();
}

Finding Reports::finish(const Entry& entry) {
  if (entry.withdrawn) return {};
  const Report& report = entry.report;
  Finding finding{{report.severity, kKindNames[static_cast<int>(entry.kind)], report.headline,
                   report.place.locate(), report.label, report.notes, report.help},
                  report.kernel,
                  report.related};
  // A library's own kernel is shown at the call that launched it.
  if (SourceLocation& place = finding.diagnostic.location; isLibraryFile(place.file))
    if (SourceLocation call = report.launched.locate(); call.line)
      finding.related.push_back(std::exchange(place, call));
  std::vector<std::string>& notes = finding.diagnostic.notes;
  if (!report.who.empty())
    notes.insert(notes.begin(),
                 report.who + (entry.repeats ? format(", and {} more at this line", entry.repeats) : ""));
  else if (entry.repeats)
    notes.push_back(format("it happened {} at this line", counted(entry.repeats + 1, "time")));
  std::string mentioned;
  auto mentions = report.mentions;
  mentions.emplace_back("launched", report.launched);
  for (const auto& [what, where] : mentions) {
    SourceLocation location = where.locate();
    if (!location.line) continue;
    mentioned += format("{}{} at {}", mentioned.empty() ? "" : ", ", what, spell(location));
    finding.related.push_back(location);
  }
  if (!mentioned.empty()) notes.push_back(mentioned);
  return finding;
}

void Reports::flush() {
  for (size_t number : std::exchange(changed_, {})) {
    entries_[number].changed = false;
    Finding finding = finish(entries_[number]);
    if (journals)
      unwritten_ += journalEntry(number, finding);
    else if (!entries_[number].withdrawn)
      report(finding.diagnostic);
  }
  if (journals && !unwritten_.empty())
    std::ofstream(format("{}/{}", *journals, getpid()), std::ios::app) << std::exchange(unwritten_, {});
}

std::string counted(uint64_t count, std::string_view noun) {
  return format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace heddle::check
