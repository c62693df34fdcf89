// The checker's journals and the profiler's traces, cut short and garbled.
#include <gtest/gtest.h>

#include "check/findings/journal.h"
#include "profile/report/findings.h"
#include "profile/report/summary.h"
#include "profile/trace/trace_file.h"
#include "support/files.h"
#include "support/scratch_folder.h"

namespace heddle {
namespace {

check::Journal readJournal(const std::string& bytes) {
  ScratchFolder folder;
  check::beginJournals(folder.path());
  writeFile(folder.path() / "1", bytes);
  return check::readJournals(folder.path());
}

std::string entry(size_t number, const std::string& headline) {
  return check::journalEntry(number,
                             {{.kind = "race", .headline = headline, .location = {"\xb0\xa1.cu", 3, 4}}});
}

TEST(Journal, KeepsWhatCameBeforeACut) {
  const std::string first = entry(0, "a"), second = entry(1, "b");
  for (size_t kept = 0; kept < second.size(); kept += 7) {
    check::Journal journal = readJournal(first + second.substr(0, kept));
    ASSERT_EQ(journal.findings.size(), 1);
    EXPECT_EQ(journal.findings[0].diagnostic.location.file, "\xb0\xa1.cu");
    EXPECT_TRUE(journal.isComplete);
  }
}

TEST(Journal, SaysThatAnEntryIsDamaged) {
  std::string shortLocation = entry(0, "a");
  shortLocation.erase(shortLocation.find(",3,4"), 4);
  for (const std::string& line :
       {shortLocation, std::string("{\"number\":0}\n"), std::string("[1]\n"),
        std::string("{\"number\":\"x\",\xff\n"), std::string(100'000, '[') + '\n'}) {
    check::Journal journal = readJournal(line + entry(1, "b"));
    EXPECT_FALSE(journal.isComplete);
    EXPECT_EQ(journal.findings.size(), 1);
  }
}

using profile::CallRecord;
using profile::LineRecord;
using profile::WorkRecord;

std::string encode(std::initializer_list<profile::Record> records) {
  std::string bytes;
  for (const profile::Record& record : records) appendRecord(bytes, record);
  return bytes;
}

WorkRecord launch() { return {.grid = {1, 1, 1}, .block = {32, 1, 1}}; }

// Of a trace with one launch, and then `rest`.
std::string summaryWith(const std::string& rest) {
  ScratchFolder folder;
  writeFile(folder.path() / "1.trace",
            encode({profile::KernelRecord{"first"}, CallRecord{}, launch()}) + rest);
  profile::Profile read;
  readTraces(folder.path(), read, {});
  read.findings = findProblems(read);
  EXPECT_EQ(read.kernels.at(0).total.count, 1);
  return summarize(read);
}

TEST(Trace, KeepsWhatCameBeforeACut) {
  const std::string whole = summaryWith(""), next = encode({launch()});
  for (size_t kept = 0; kept < next.size(); ++kept) EXPECT_EQ(summaryWith(next.substr(0, kept)), whole);
  // A name of 2^62 bytes.
  EXPECT_EQ(summaryWith("\x01\x80\x80\x80\x80\x80\x80\x80\x80\x40name"), whole);
}

TEST(Trace, EndsAtARecordThatMakesNoSense) {
  using profile::AccessKind;
  WorkRecord unknown = launch();
  unknown.kernel = 1;
  for (const std::string& damaged :
       {std::string("\x7f"), encode({unknown}), encode({WorkRecord{}}),
        encode({WorkRecord{.kind = WorkRecord::Kind{9}}}), encode({CallRecord{.kind = CallRecord::Kind{99}}}),
        encode({LineRecord{.kernel = 1}}),
        encode({LineRecord{.line = {.samples = {{.cost = 2, .ideal = 0}}}}}),
        encode({LineRecord{.line = {.samples = {{.kind = AccessKind{200}, .cost = 1, .ideal = 1}}}}})})
    EXPECT_NE(summaryWith(damaged + encode({launch()})).find("is damaged"), std::string::npos);
}

}  // namespace
}  // namespace heddle
