#include "check/failed_calls.h"

#include <algorithm>
#include <cstring>

#include "support/format.h"

namespace heddle::check {
namespace {

// Statuses that are answers, and that correct programs ask for: compared without case or underscores.
constexpr std::string_view kAnswers[] = {"notready",
                                         "alreadyenabled",
                                         "peeraccessnotenabled",
                                         "peeraccessunsupported",
                                         "alreadyregistered",
                                         "unloading",
                                         "deinitialized",
                                         "graphexecupdatefailure",
                                         "setonactiveprocess",
                                         "primarycontextactive",
                                         "unsupportedlimit"};

// Calls whose purpose is to find out whether something exists or is supported.
constexpr std::string_view kQuestions[] = {"pointergetattribute", "ctxgetdevice",    "devicecanaccesspeer",
                                           "devicegetattribute",  "getp2pattribute", "getdevicecount",
                                           "memgetaddressrange",  "hostgetflags",    "getprocaddress",
                                           "getdriverentrypoint", "cumoduleget",     "culibraryget",
                                           "ctxpopcurrent",       "geterror",        "ctxgetapiversion",
                                           "getheuristic",        "workspacesize"};

// Whatever fails after a kernel's fault only repeats it.
constexpr std::string_view kFaults[] = {"illegaladdress", "misalignedaddress", "illegalinstruction", "assert",
                                        "launchtimeout",  "launchfailed",      "launchfailure"};

bool namesAny(std::string_view name, std::span<const std::string_view> words) {
  std::string plain;
  for (char c : name)
    if (c != '_') plain += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return std::ranges::any_of(words,
                             [&](std::string_view word) { return plain.find(word) != std::string::npos; });
}

bool isLaunch(std::string_view function) {
  return function == "a launch" || (function.find("Launch") != std::string_view::npos &&
                                    function.find("Host") == std::string_view::npos);
}

}  // namespace

std::string withoutAddresses(std::string_view reason) {
  constexpr size_t kShortest = 10;
  std::string text(reason);
  for (size_t at = 0; (at = text.find("0x", at)) != std::string::npos; ++at) {
    size_t end = std::min(text.find_first_not_of("0123456789abcdef", at + 2), text.size());
    if (end - at < kShortest) continue;
    bool isAside =
        at >= 2 && end < text.size() &&
        (text.substr(at - 2, 2) + text[end] == " ()" || text.substr(at - 2, 2) + text[end] == ", ,");
    isAside ? text.erase(at - 2, end - at + 3) : text.replace(at, end - at, "the pointer");
  }
  return text;
}

void checkFailedCall(State& state, const FailedCall& call, const CallSite& site,
                     std::optional<Refusal> refusal) {
  if (namesAny(call.status, kAnswers) || namesAny(call.status, kFaults) ||
      namesAny(call.function, kQuestions))
    return;
  RegionPtr region = refusal ? state.regions.nearest(refusal->start) : nullptr;
  Kind kind = isLaunch(call.function) ? Kind::BadLaunch : Kind::ApiError;
  if (call.reason.find("do not fit") != std::string_view::npos) kind = Kind::OutOfBounds;
  if (refusal) {
    BadAddress bad(region.get(), refusal->start, refusal->bytes, refusal->written);
    if (region || bad.kind == Kind::HostPointer) kind = bad.kind;
  }
  Report* report = state.reports.add({kind, site.key(), 1});
  if (!report) return;
  report->headline = format("{} failed: {}", call.function,
                            call.reason.empty() ? std::string(call.status) : withoutAddresses(call.reason));
  if (kind == Kind::UseAfterFree)
    report->headline = format("{} was given {} that had been freed", call.function, region->describe());
  report->place = site;
  report->label = format("returns {}", call.status);
  report->help = call.help;
  if (region) region->mentionIn(*report);
  if (size_t name = call.reason.find("kernel `"); kind == Kind::BadLaunch && name != std::string_view::npos) {
    std::string_view rest = call.reason.substr(name + std::strlen("kernel `"));
    report->kernel = rest.substr(0, rest.find('`'));
  }
}

}  // namespace heddle::check
