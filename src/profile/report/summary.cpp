#include "profile/report/summary.h"

#include <algorithm>

#include "profile/report/findings.h"
#include "profile/report/text.h"
#include "support/diagnostic.h"
#include "support/format.h"

namespace heddle::profile {
namespace {

constexpr size_t kShownKernels = 8, kShownTransfers = 6, kShownFindings = 3, kNameColumns = 40;

using Row = std::vector<std::string>;

std::string clipped(std::string_view text, size_t most) {
  if (text.size() <= most) return printable(text);
  size_t end = most - 3;
  while (end > 0 && (text[end] & 0xc0) == 0x80) --end;
  return printable(text.substr(0, end)) + "...";
}

// `alignment` has a < or a > for each column.
std::string tabulate(const std::vector<Row>& rows, std::string_view alignment) {
  if (rows.size() < 2) return "";
  std::vector<size_t> widths(rows[0].size());
  for (const Row& row : rows)
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  std::string text = "\n";
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      text +=
          alignment[i] == '<' ? format("  {:<{}}", row[i], widths[i]) : format("  {:>{}}", row[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

// How many times the fewest possible sectors or wavefronts.
std::string wasteOf(uint64_t cost, uint64_t ideal) {
  return ideal ? format("{:.1f}x", 1.0 * cost / ideal) : "-";
}

std::string describeKernels(const Profile& profile) {
  std::vector<Row> rows = {profile.isMeasured() ? Row{"kernel", "launches", "time", "each", "registers"}
                                                : Row{"kernel", "launches", "~time", "sectors", "wavefronts",
                                                      "lanes", "~occupancy", "~bound by"}};
  std::vector<const Kernel*> kernels = rankKernels(profile);
  std::string notes;
  for (const Kernel* kernel : std::span(kernels).first(std::min(kernels.size(), kShownKernels))) {
    const Counters& counters = kernel->counters;
    const Occupancy& occupancy = kernel->estimate.occupancy;
    Row row = {clipped(kernel->name, kNameColumns), std::to_string(kernel->total.count),
               timeText(kernel->total.seconds)};
    if (profile.isMeasured())
      row.insert(row.end(), {timeText(kernel->total.seconds / kernel->total.count),
                             std::to_string(kernel->record.registers)});
    else
      row.insert(row.end(), {wasteOf(counters[GlobalLoadSectors] + counters[GlobalStoreSectors],
                                     counters[GlobalLoadIdeal] + counters[GlobalStoreIdeal]),
                             wasteOf(wavefrontsOf(counters), wavefrontsOf(counters, true)),
                             format("{:.1f}", 1.0 * counters[ActiveLanes] /
                                                  std::max<uint64_t>(counters[Instructions], 1)),
                             format("{:.0f}% ({})", 100 * occupancyOf(*profile.card, occupancy),
                                    kResourceNames[occupancy.limiter]),
                             Demands::kNames[kernel->demands.busiest()]});
    if (counters[LoneInstructions])
      notes += format(
          "  note: `{}` calls recursive or very large functions, whose counts are of threads and not of "
          "warps\n",
          row[0]);
    rows.push_back(std::move(row));
  }
  if (kernels.size() > kShownKernels) notes += format("  and {} more\n", kernels.size() - kShownKernels);
  if (!kernels.empty() && !profile.isMeasured())
    notes += "  (sectors and wavefronts against the fewest possible; active lanes of 32)\n";
  return tabulate(rows, profile.isMeasured() ? "<>>>>" : "<>>>>><<") + notes;
}

std::string describeTransfers(const Profile& profile) {
  std::multimap<double, Row, std::greater<>> byTime;
  for (const auto& [kind, total] : profile.transfers) {
    bool isGuess = !profile.isMeasured() && kind.kind >= WorkRecord::Kind::Migration;
    byTime.emplace(total.seconds, Row{clipped(kind.title(), kNameColumns), std::to_string(total.count),
                                      total.bytes ? (isGuess ? "~" : "") + sizeText(total.bytes) : "-",
                                      timeText(total.seconds)});
  }
  std::vector<Row> rows = {{"other work", "count", "size", profile.isMeasured() ? "time" : "~time"}};
  for (auto& [seconds, row] : byTime)
    if (rows.size() <= kShownTransfers) rows.push_back(std::move(row));
  return tabulate(rows, "<>>>");
}

std::string describeFinding(const Finding& finding, size_t rank) {
  const auto& [file, line] = finding.place;
  std::string text = format("\n{}. ", rank);
  if (!file.empty())
    text += format("{}, line {}: ", printable(std::filesystem::path(file).filename().string()), line);
  text += finding.headline;
  if (finding.kernel) text += format(" (in `{}`)", clipped(finding.kernel->name, kNameColumns));
  if (auto source = readSourceLines(file); line > 0 && line <= source.size()) {
    std::string_view code = source[line - 1];
    code.remove_prefix(std::min(code.find_first_not_of(" \t"), code.size()));
    text += format("\n   {} | {}", line, clipped(code, 200));
  }
  return text + format("\n   try: {}\n", finding.advice);
}

std::string describeRun(const Profile& profile) {
  if (rankKernels(profile).empty() && profile.transfers.empty())
    return format("heddle profile: {} completed no kernel and no copy\n", printable(profile.program));
  std::string text =
      profile.isMeasured()
          ? format("heddle profile: {}, measured on {}. With --gpu, it is counted line by line on the CPU.\n",
                   printable(profile.program), printable(profile.gpu))
          : format("heddle profile: {} as it would run on {}. Counts are exact; ~ marks an estimate.\n",
                   printable(profile.program), profile.card->title);
  text += describeKernels(profile) + describeTransfers(profile);
  for (size_t i = 0; i < std::min(profile.findings.size(), kShownFindings); ++i)
    text += describeFinding(profile.findings[i], i + 1);
  if (profile.findings.size() > kShownFindings)
    text += format("\n{} more in the --html and --json reports.\n", profile.findings.size() - kShownFindings);
  if (profile.findings.empty() && !profile.isMeasured()) text += "\nNothing stands out.\n";
  return text;
}

}  // namespace

std::string summarize(const Profile& profile) {
  return describeRun(profile) + (profile.isDamaged ? "\nheddle profile: the program's trace is damaged, so "
                                                     "the profile ends early. `heddle check` may show why.\n"
                                                   : "");
}

}  // namespace heddle::profile
