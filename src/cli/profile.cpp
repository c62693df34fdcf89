#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <list>
#include <set>

#include "cli/commands.h"
#include "cli/options.h"
#include "cli/program.h"
#include "cli/report_file.h"
#include "profile/report/findings.h"
#include "profile/report/reports.h"
#include "profile/report/summary.h"
#include "support/error.h"
#include "support/toolkit.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

struct ReportPaths {
  std::optional<std::string> json, html, trace;
};

uint32_t parseRegisters(const std::string& text) {
  uint32_t count = 0;
  auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (problem != std::errc() || *end || count < 1 || count > 255)
    throw Error("--registers takes a number from 1 to 255, not '{}'", text);
  return count;
}

void checkReportPaths(const ReportPaths& paths, const Command& words) {
  std::set<fs::path> taken;
  for (const auto& name : {paths.json, paths.html, paths.trace}) {
    if (!name) continue;
    checkReportPath(*name, words);
    if (!taken.insert(fs::absolute(*name).lexically_normal()).second)
      throw Error("two reports are named {}", *name);
  }
}

std::string nameOfProgram(const Command& words) {
  auto isFile = [](const std::string& word) {
    std::error_code ignored;
    return fs::is_regular_file(word, ignored);
  };
  auto found = std::ranges::find_if(words, isFile);
  return fs::path(found == words.end() ? words[0] : *found).filename();
}

Command profilingSettings(const fs::path& folder, bool onCpu) {
  const std::string library = toolkitRoot() / "lib64/libheddle_profile.so.1";
  Command settings = {format("{}={}", profile::kFolderVariable, folder.string()),
                      "HEDDLE_OBSERVER=" + library, "NVTX_INJECTION64_PATH=" + library,
                      "HEDDLE_SCHEDULE=wide"};
  if (onCpu) settings.emplace_back("HEDDLE_DEVICE=cpu");
  return settings;
}

void writeReports(const ReportPaths& paths, const fs::path& folder, profile::Profile& profile) {
  std::list<ReportFile> files;
  auto open = [&](const std::string& path) -> std::ostream& { return files.emplace_back(path).stream(); };
  std::vector<std::unique_ptr<profile::Report>> reports;
  if (paths.json) reports.push_back(makeJsonReport(profile, open(*paths.json), folder));
  if (paths.html) reports.push_back(makeHtmlReport(profile, open(*paths.html)));
  if (paths.trace) reports.push_back(makePerfettoTrace(profile, open(*paths.trace)));

  std::vector<profile::Listener*> listeners;
  for (const auto& report : reports) listeners.push_back(report.get());
  readTraces(folder, profile, listeners);
  profile.findings = findProblems(profile);
  std::fputs(format("{}\n{}", ::isatty(STDERR_FILENO) ? "\033[K" : "", summarize(profile)).c_str(), stderr);
  for (const auto& report : reports) report->finish();
  for (ReportFile& file : files) file.commit();
}

}  // namespace

int profile(const Command& arguments) {
  Command words = arguments;
  const ReportPaths paths{takeOption(words, "--json"), takeOption(words, "--html"),
                          takeOption(words, "--trace")};
  const std::optional<std::string> gpu = takeOption(words, "--gpu"),
                                   registers = takeOption(words, "--registers");
  const std::optional<double> timeout = takeTimeout(words);
  profile::Profile profile;
  if (gpu) profile.card = &cardNamed(*gpu);
  if (registers) profile.registers = parseRegisters(*registers);
  checkReportPaths(paths, words);
  std::optional<Program> program = prepareProgram(words);
  if (!program) return 1;
  profile.program = nameOfProgram(words);

  ScratchFolder folder;
  Ending ending =
      superviseProgram(program->command, profilingSettings(folder.path(), gpu || registers), timeout);
  writeReports(paths, folder.path(), profile);
  if (ending.kind == Ending::Kind::Exited) return ending.code;
  std::fputs(format("\nheddle profile: {}, so the profile ends there\n", describe(ending, timeout)).c_str(),
             stderr);
  return ending.kind == Ending::Kind::Killed ? 128 + ending.code : kTimedOut;
}

}  // namespace heddle::cli
