#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "check/findings/journal.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/program.h"
#include "cli/report_file.h"
#include "support/cards.h"
#include "support/error.h"
#include "support/settings.h"
#include "support/toolkit.h"

namespace heddle::cli {
namespace {

struct Outcome {
  std::string_view name;
  int status;
};

constexpr Outcome kClean{"clean", 0}, kNotCompiled{"compile-failed", 1}, kErrors{"errors", 2},
    kProgramFailed{"program-failed", 3}, kOutOfTime{"timeout", kTimedOut};

void print(const std::string& text) { std::fputs(text.c_str(), stderr); }

std::string tally(size_t count, std::string_view noun) {
  return format("{} {}{}", count ? std::to_string(count) : "no", noun, count == 1 ? "" : "s");
}

void printReport(const check::Journal& journal, Ending ending, std::optional<double> timeout) {
  bool coloured = ::isatty(STDERR_FILENO) && !setting("NO_COLOR") && setting("TERM") != "dumb";
  for (const check::Finding& finding : journal.findings) print("\n" + render(finding.diagnostic, coloured));
  size_t errors = std::ranges::count_if(journal.findings, &check::Finding::isError),
         warnings = journal.findings.size() - errors;
  if (!journal.findings.empty()) print("\n");
  if (ending.kind != Ending::Kind::Exited || ending.code)
    print(format("heddle check: {}\n", describe(ending, timeout)));
  if (!journal.isComplete)
    throw Error(
        "findings were lost on their way through a temporary file, so this check is incomplete; set TMPDIR "
        "to a folder with room");
  if (!journal.usedDevice)
    print("heddle check: the program never used Heddle's CPU device, so nothing was checked\n");
  print(format("heddle check: {}{}\n", tally(errors, "error"),
               warnings ? ", " + tally(warnings, "warning") : ""));
  if (journal.sawOptimizedCode)
    print(
        "heddle check: the device code was optimised, which removes some bugs; give the sources, or build "
        "with -G, to find more\n");
}

Outcome judge(const std::vector<check::Finding>& findings, Ending ending) {
  if (ending.kind == Ending::Kind::TimedOut) return kOutOfTime;
  if (std::ranges::any_of(findings, &check::Finding::isError)) return kErrors;
  return ending.kind == Ending::Kind::Exited && !ending.code ? kClean : kProgramFailed;
}

}  // namespace

int check(const Command& arguments) {
  Command words = arguments;
  const std::optional<std::string> json = takeOption(words, "--json"), gpu = takeOption(words, "--gpu");
  const std::optional<double> timeout = takeTimeout(words);
  const bool strict = takeFlag(words, "--strict");
  if (json) checkReportPath(*json, words);
  Command settings = {"HEDDLE_DEVICE=cpu",
                      "HEDDLE_OBSERVER=" + (toolkitRoot() / "lib64/libheddle_check.so.1").string()};
  if (gpu) settings.push_back(format("HEDDLE_CPU_LIMITS={}", cardNamed(*gpu).name));

  check::Journal journal;
  Outcome outcome = kNotCompiled;
  if (std::optional<Program> program = prepareProgram(words, {"--checkable"})) {
    ScratchFolder journals;
    settings.push_back(check::beginJournals(journals.path()));
    Ending ending = superviseProgram(program->command, settings, timeout);
    journal = check::readJournals(journals.path());
    if (strict)
      for (check::Finding& finding : journal.findings)
        finding.diagnostic.severity = Diagnostic::Severity::Error;

    printReport(journal, ending, timeout);
    outcome = judge(journal.findings, ending);
  }
  if (json) {
    ReportFile file(*json);
    file.stream() << check::toJson(journal.findings, outcome.name);
    file.commit();
  }
  return outcome.status;
}

}  // namespace heddle::cli
