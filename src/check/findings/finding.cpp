#include "check/findings/finding.h"

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

namespace heddle::check {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kReportVersion = 1;

// Paths need not be UTF-8, and must arrive as they are.
Json fromText(const std::string& text) { return std::vector<uint8_t>(text.begin(), text.end()); }

std::string toText(const Json& bytes) {
  auto list = bytes.get<std::vector<uint8_t>>();
  return {list.begin(), list.end()};
}

Json fromLocation(const SourceLocation& at) { return {fromText(at.file), at.line, at.column}; }
SourceLocation toLocation(const Json& at) { return {toText(at[0]), at[1], at[2]}; }

Finding toFinding(const Json& entry) {
  using enum Diagnostic::Severity;
  Finding finding{{entry["error"] ? Error : Warning,
                   entry["kind"],
                   toText(entry["headline"]),
                   toLocation(entry["location"]),
                   toText(entry["label"]),
                   {},
                   toText(entry["help"])},
                  toText(entry["kernel"])};
  for (const Json& note : entry["notes"]) finding.diagnostic.notes.push_back(toText(note));
  for (const Json& location : entry["related"]) finding.related.push_back(toLocation(location));
  return finding;
}

Json describe(const Finding& finding) {
  const Diagnostic& diagnostic = finding.diagnostic;
  Json locations = Json::array();
  std::set<std::pair<std::string, uint32_t>> listed;
  auto list = [&](const SourceLocation& at) {
    if (at.line && listed.emplace(at.file, at.line).second)
      locations.push_back({{"file", at.file}, {"line", at.line}});
  };
  list(diagnostic.location);
  for (const SourceLocation& location : finding.related) list(location);
  return {{"kind", diagnostic.kind},
          {"severity", diagnostic.severity == Diagnostic::Severity::Error ? "error" : "warning"},
          {"message", diagnostic.headline},
          {"kernel", finding.kernel.empty() ? Json() : Json(finding.kernel)},
          {"locations", locations}};
}

std::string spell(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string journalEntry(size_t number, const Finding& finding) {
  const Diagnostic& diagnostic = finding.diagnostic;
  Json notes = Json::array(), related = Json::array();
  for (const std::string& note : diagnostic.notes) notes.push_back(fromText(note));
  for (const SourceLocation& location : finding.related) related.push_back(fromLocation(location));
  return spell({{"number", number},
                {"error", diagnostic.severity == Diagnostic::Severity::Error},
                {"kind", diagnostic.kind},
                {"headline", fromText(diagnostic.headline)},
                {"location", fromLocation(diagnostic.location)},
                {"label", fromText(diagnostic.label)},
                {"notes", notes},
                {"help", fromText(diagnostic.help)},
                {"kernel", fromText(finding.kernel)},
                {"related", related}},
               -1);
}

std::string journalEntryForOptimizedCode() { return spell({{"optimized", true}}, -1); }

Journal readJournals(const std::filesystem::path& folder) {
  Journal all;
  std::set<std::vector<std::string>> processes;  // so that the order does not depend on their ids
  std::map<std::string, Finding> described;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    all.usedDevice = true;
    std::map<size_t, Finding> own;
    std::ifstream lines(file.path());
    for (std::string line; std::getline(lines, line);) {
      // A process that was killed may have left half a line.
      Json entry = Json::parse(line, nullptr, false);
      all.sawOptimizedCode |= entry.contains("optimized");
      if (entry.contains("number")) own[entry["number"]] = toFinding(entry);
    }
    std::vector<std::string> descriptions;
    for (const auto& [number, finding] : own)
      if (!finding.diagnostic.kind.empty())
        described.try_emplace(descriptions.emplace_back(spell(describe(finding), -1)), finding);
    processes.insert(descriptions);
  }
  for (auto severity : {Diagnostic::Severity::Error, Diagnostic::Severity::Warning})
    for (const auto& descriptions : processes)
      for (const std::string& description : descriptions)
        if (auto first = described.find(description);
            first != described.end() && first->second.diagnostic.severity == severity)
          all.findings.push_back(described.extract(first).mapped());
  return all;
}

std::string toJson(const std::vector<Finding>& findings, std::string_view outcome) {
  Json list = Json::array();
  for (const Finding& finding : findings) list.push_back(describe(finding));
  return spell({{"version", kReportVersion}, {"outcome", outcome}, {"findings", list}}, 2);
}

}  // namespace heddle::check
