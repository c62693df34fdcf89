#include "check/findings/finding.h"

#include <nlohmann/json.hpp>
#include <set>

namespace heddle::check {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kReportVersion = 1;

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
          {"severity", finding.isError() ? "error" : "warning"},
          {"message", diagnostic.headline},
          {"kernel", finding.kernel.empty() ? Json() : Json(finding.kernel)},
          {"locations", locations}};
}

}  // namespace

std::string toJson(std::span<const Finding> findings, std::string_view outcome) {
  Json list = Json::array();
  for (const Finding& finding : findings) list.push_back(describe(finding));
  Json report{{"version", kReportVersion}, {"outcome", outcome}, {"findings", list}};
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace heddle::check
