#include "check/findings/journal.h"

#include <unistd.h>

#include <chrono>
#include <cstring>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "support/files.h"
#include "support/format.h"
#include "support/log.h"
#include "support/settings.h"

namespace heddle::check {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr const char* kFolderSetting = "HEDDLE_CHECK_JOURNALS";
// A process that cannot write removes this file, which takes neither space nor a descriptor.
constexpr const char* kSeal = "complete";

// Paths need not be UTF-8, and must arrive as they are.
Json fromText(const std::string& text) { return std::vector<uint8_t>(text.begin(), text.end()); }

std::string toText(const Json& bytes) {
  auto list = bytes.get<std::vector<uint8_t>>();
  return {list.begin(), list.end()};
}

Json fromLocation(const SourceLocation& at) { return {fromText(at.file), at.line, at.column}; }
SourceLocation toLocation(const Json& at) { return {toText(at.at(0)), at.at(1), at.at(2)}; }

Finding toFinding(const Json& entry) {
  using enum Diagnostic::Severity;
  Finding finding{{entry.at("error") ? Error : Warning,
                   entry.at("kind"),
                   toText(entry.at("headline")),
                   toLocation(entry.at("location")),
                   toText(entry.at("label")),
                   {},
                   toText(entry.at("help"))},
                  toText(entry.at("kernel"))};
  for (const Json& note : entry.at("notes")) finding.diagnostic.notes.push_back(toText(note));
  for (const Json& location : entry.at("related")) finding.related.push_back(toLocation(location));
  return finding;
}

// Returns one process's findings by number.
std::map<size_t, Finding> readJournal(const fs::path& path, Journal& all) {
  std::map<size_t, Finding> own;
  std::ifstream lines(path);
  // A process that was killed may have left half a line at the end.
  for (std::string line; std::getline(lines, line) && !lines.eof();) {
    if (line.empty()) continue;
    try {
      const Json entry = Json::parse(line);
      if (entry.contains("optimized"))
        all.sawOptimizedCode = true;
      else
        own.insert_or_assign(entry.at("number"), toFinding(entry));
    } catch (const Json::exception&) {
      all.isComplete = false;
    }
  }
  std::erase_if(own, [](const auto& numbered) { return numbered.second.diagnostic.kind.empty(); });
  return own;
}

}  // namespace

std::string journalEntry(size_t number, const Finding& finding) {
  const Diagnostic& diagnostic = finding.diagnostic;
  Json notes = Json::array(), related = Json::array();
  for (const std::string& note : diagnostic.notes) notes.push_back(fromText(note));
  for (const SourceLocation& location : finding.related) related.push_back(fromLocation(location));
  Json entry{{"number", number},
             {"error", finding.isError()},
             {"kind", diagnostic.kind},
             {"headline", fromText(diagnostic.headline)},
             {"location", fromLocation(diagnostic.location)},
             {"label", fromText(diagnostic.label)},
             {"notes", notes},
             {"help", fromText(diagnostic.help)},
             {"kernel", fromText(finding.kernel)},
             {"related", related}};
  return entry.dump() + '\n';
}

std::string journalEntryForOptimizedCode() { return Json{{"optimized", true}}.dump() + '\n'; }

JournalWriter::JournalWriter(fs::path folder)
    : folder_(std::move(folder)), started_(std::chrono::steady_clock::now().time_since_epoch().count()) {}

std::optional<JournalWriter> JournalWriter::fromSettings() {
  auto folder = setting(kFolderSetting);
  return folder ? std::optional(JournalWriter(*folder)) : std::nullopt;
}

void JournalWriter::append(std::string_view entries) const {
  const fs::path path = folder_ / format("{}-{}", ::getpid(), started_);
  if (std::ofstream(path, std::ios::app) << entries << std::flush) return;
  const char* cause = std::strerror(errno);
  if (::unlink((folder_ / kSeal).c_str()) == 0)
    log(Log::Problems, format("cannot write {}: {}", path.string(), cause));
}

std::string beginJournals(const fs::path& folder) {
  writeFile(folder / kSeal, "");
  return format("{}={}", kFolderSetting, folder.string());
}

Journal readJournals(const fs::path& folder) {
  Journal all{.isComplete = fs::exists(folder / kSeal)};
  std::set<std::vector<std::string>> processes;  // so that the order does not depend on their ids
  std::map<std::string, Finding> described;
  for (const auto& file : fs::directory_iterator(folder)) {
    if (file.path().filename() == kSeal) continue;
    all.usedDevice = true;
    std::vector<std::string> descriptions;
    for (const auto& [number, finding] : readJournal(file.path(), all))
      described.try_emplace(descriptions.emplace_back(toJson({&finding, 1}, "")), finding);
    processes.insert(descriptions);
  }
  for (bool errors : {true, false})
    for (const auto& descriptions : processes)
      for (const std::string& description : descriptions)
        if (auto first = described.find(description);
            first != described.end() && first->second.isError() == errors)
          all.findings.push_back(described.extract(first).mapped());
  return all;
}

}  // namespace heddle::check
