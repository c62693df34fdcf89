// A profiled process's trace, through to every report. The first byte chooses the card.
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "profile/report/findings.h"
#include "profile/report/reports.h"
#include "profile/report/summary.h"
#include "support/files.h"
#include "support/scratch_folder.h"

namespace heddle::profile {
namespace {

// The reports read the sources that a trace names. Here the input is the only one.
void confineSources(Profile& profile, const std::string& source) {
  for (Kernel& kernel : profile.kernels)
    for (auto& [place, line] : std::exchange(kernel.lines, {}))
      kernel.lines[{place.first.empty() ? "" : source, place.second}] = line;
}

std::string_view dataOf(std::string_view page) {
  constexpr std::string_view kStart = R"(id="profile">)";
  page.remove_prefix(page.find(kStart) + kStart.size());
  return page.substr(0, page.find('<'));
}

void report(const Card& card, std::string_view trace) {
  static const ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "input.trace";
  writeFile(file, trace);

  Profile profile{.card = &card};
  std::ostringstream json, page, timeline;
  std::unique_ptr<Report> reports[] = {makeJsonReport(profile, json, folder.path()),
                                       makeHtmlReport(profile, page), makePerfettoTrace(profile, timeline)};
  Listener* listeners[] = {reports[0].get(), reports[1].get(), reports[2].get()};
  readTraces(folder.path(), profile, listeners);
  confineSources(profile, file);
  profile.findings = findProblems(profile);
  for (const auto& each : reports) each->finish();

  if (summarize(profile).find('\033') != std::string::npos) std::abort();
  for (std::string_view text : {json.view(), dataOf(page.view()), timeline.view()})
    if (!nlohmann::json::accept(text)) std::abort();
}

}  // namespace
}  // namespace heddle::profile

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace heddle;
  if (size)
    profile::report(*kCards[data[0] % std::size(kCards)],
                    {reinterpret_cast<const char*>(data) + 1, size - 1});
  return 0;
}
