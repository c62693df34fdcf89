#include "check/reports.h"

#include <thread>
#include <utility>

#include "support/format.h"
#include "support/log.h"

namespace heddle::check {
namespace {

// In the order of Kind.
constexpr const char* kKindNames[] = {"out-of-bounds", "misaligned",     "use-after-free",     "leak",
                                      "uninitialized", "race",           "barrier-divergence", "bad-mask",
                                      "host-pointer",  "device-pointer", "bad-launch",         "api-error",
                                      "timeout"};

// The program may change its environment.
const auto& journal = *new std::optional(JournalWriter::fromSettings());

}  // namespace

Reports::Entry& Reports::change(size_t number) {
  if (!std::exchange(entries_[number].changed, true)) changed_.push_back(number);
  return entries_[number];
}

Report* Reports::add(Cause cause, unsigned rank) {
  auto [found, fresh] = numbers_.try_emplace(cause, entries_.size());
  if (fresh) entries_.push_back({cause.kind});
  Entry& entry = entries_[found->second];
  if (entry.withdrawn || rank < entry.rank) return nullptr;
  if (!fresh && rank == entry.rank) {
    // A million launches with one fault must not fill the journal.
    constexpr unsigned kExactWrites = 16;
    if (++entry.repeats >= 2 * entry.writtenRepeats || entry.writes < kExactWrites) change(found->second);
    return nullptr;
  }
  change(found->second);
  hasNews_ = journal.has_value();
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
  hasNews_ = false;
  for (size_t number : std::exchange(changed_, {})) {
    Entry& entry = entries_[number];
    entry.changed = false;
    entry.writtenRepeats = entry.repeats;
    ++entry.writes;
    if (journal)
      unwritten_ += journalEntry(number, finish(entry));
    else if (!entry.withdrawn)
      report(finish(entry).diagnostic);
  }
  if (journal && !unwritten_.empty()) journal->append(std::exchange(unwritten_, {}));
}

void Reports::flushCounts() {
  for (size_t number = 0; number < entries_.size(); ++number)
    if (entries_[number].repeats != entries_[number].writtenRepeats) change(number);
  flush();
}

void Reports::flushOnOtherStack() {
  hasNews_ = false;
  try {
    std::thread([this] { flush(); }).join();
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the kernel's end flushes too
  }
}

std::string counted(uint64_t count, std::string_view noun) {
  return format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace heddle::check
