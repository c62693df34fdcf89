#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <fstream>
#include <list>

#include "cli/commands.h"
#include "cli/program.h"
#include "profile/report/findings.h"
#include "profile/report/reports.h"
#include "profile/report/summary.h"
#include "profile/report/text.h"
#include "support/error.h"
#include "support/settings.h"
#include "support/toolkit.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

struct ProfileOptions {
  std::optional<std::string> json, html, trace, gpu, registers;
  Command program;
};

ProfileOptions parseProfileOptions(const Command& arguments) {
  ProfileOptions options;
  const std::pair<std::string_view, std::optional<std::string>*> flags[] = {
      {"--json", &options.json},
      {"--html", &options.html},
      {"--trace", &options.trace},
      {"--gpu", &options.gpu},
      {"--registers", &options.registers}};
  auto word = arguments.begin();
  for (; word != arguments.end() && *word != "--"; ++word) {
    size_t equals = word->find('=');
    std::optional<std::string>* value = nullptr;
    for (auto [name, target] : flags)
      if (name == word->substr(0, equals)) value = target;
    if (!value)
      options.program.push_back(*word);
    else if (equals != std::string::npos)
      *value = word->substr(equals + 1);
    else if (word + 1 == arguments.end() || word[1].starts_with("--"))
      throw Error("{} needs a value", *word);
    else
      *value = *++word;
  }
  options.program.insert(options.program.end(), word, arguments.end());
  return options;
}

uint32_t parseRegisters(const std::string& text) {
  uint32_t count = 0;
  auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (*end || count < 1 || count > 255)
    throw Error("--registers takes a number from 1 to 255, not '{}'", text);
  return count;
}

// Before the run, which may be long, and without touching the file.
void checkReportPaths(const ProfileOptions& options) {
  std::vector<fs::path> taken;
  for (const auto& name : {options.json, options.html, options.trace}) {
    if (!name) continue;
    if (name->empty()) throw Error("a report's file name is empty");
    std::error_code ignored;
    fs::path path = fs::absolute(*name);
    for (std::string_view extension : {".cu", ".cuh", ".c", ".cc", ".cpp", ".h", ".hpp", ".ptx", ".py"})
      if (name->ends_with(extension))
        throw Error("{} is named like a source file; give the report another name", *name);
    for (const std::string& word : options.program)
      if (fs::equivalent(word, path, ignored)) throw Error("the report would overwrite {}", word);
    if (std::ranges::count(taken, path.lexically_normal())) throw Error("two reports are named {}", *name);
    if (fs::is_directory(path, ignored)) throw Error("cannot write {}: it is a folder", *name);
    if (::access((fs::exists(path, ignored) ? path : path.parent_path()).c_str(), W_OK) != 0)
      throw Error("cannot write {}: {}", *name, std::strerror(errno));
    taken.push_back(path.lexically_normal());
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

Ending runProfiled(const Command& command, const fs::path& folder, bool onCpu) {
  const std::string libraries = toolkitRoot() / "lib64", library = libraries + "/libheddle_profile.so.1";
  std::vector<std::string> settings = {format("{}={}", profile::kFolderVariable, folder.string()),
                                       "HEDDLE_OBSERVER=" + library, "NVTX_INJECTION64_PATH=" + library,
                                       "HEDDLE_SCHEDULE=wide"};
  if (onCpu) settings.emplace_back("HEDDLE_DEVICE=cpu");
  return superviseProgram(command, settings);
}

void writeReports(const ProfileOptions& options, const fs::path& folder, profile::Profile& profile) {
  std::list<std::pair<std::string, std::ofstream>> files;
  auto open = [&](const std::string& path) -> std::ostream& {
    std::ofstream& file = files.emplace_back(path, std::ofstream(path, std::ios::binary)).second;
    if (!file) throw Error("cannot write {}: {}", path, std::strerror(errno));
    return file;
  };
  std::vector<std::unique_ptr<profile::Report>> reports;
  if (options.json) reports.push_back(makeJsonReport(profile, open(*options.json), folder));
  if (options.html) reports.push_back(makeHtmlReport(profile, open(*options.html)));
  if (options.trace) reports.push_back(makePerfettoTrace(profile, open(*options.trace)));

  std::vector<profile::Listener*> listeners;
  for (const auto& report : reports) listeners.push_back(report.get());
  readTraces(folder, profile, listeners);
  profile.findings = findProblems(profile);
  std::fputs(format("{}\n{}", ::isatty(STDERR_FILENO) ? "\033[K" : "", summarize(profile)).c_str(), stderr);
  for (const auto& report : reports) report->finish();
  for (auto& [path, file] : files)
    if (!file.flush()) throw Error("cannot write {}: {}", path, std::strerror(errno));
}

}  // namespace

int profile(const Command& arguments) {
  ProfileOptions options = parseProfileOptions(arguments);
  profile::Profile profile;
  if (options.gpu) profile.card = &cardNamed(*options.gpu);
  if (options.registers) profile.registers = parseRegisters(*options.registers);
  checkReportPaths(options);
  std::optional<Program> program = prepareProgram(options.program);
  if (!program) return 1;
  profile.program = nameOfProgram(options.program);

  ScratchFolder folder;
  Ending ending = runProfiled(program->command, folder.path(), options.gpu || options.registers);
  writeReports(options, folder.path(), profile);
  if (ending.kind == Ending::Kind::Exited) return ending.code;
  std::fputs(
      format("\nThe program ended abnormally ({}), so the profile stops there.\n", ::strsignal(ending.code))
          .c_str(),
      stderr);
  return 128 + ending.code;
}

}  // namespace heddle::cli
