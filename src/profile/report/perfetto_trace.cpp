// The timeline in the Trace Event format, which Perfetto opens. Each process of the run is two there: its
// device and its host.
#include <cmath>
#include <set>

#include "profile/report/json.h"
#include "profile/report/reports.h"
#include "support/format.h"

namespace heddle::profile {
namespace {

class PerfettoTrace final : public Report {
 public:
  PerfettoTrace(const Profile& profile, std::ostream& out) : profile_(profile), out_(out) {
    out_ << R"({"displayTimeUnit":"ns","traceEvents":[)";
  }

  void add(const Span& span) override {
    bool onDevice = span.track == Span::Track::Stream;
    auto [thread, isNew] =
        threads_.try_emplace({span.process, span.track, span.lane}, 1000 + threads_.size());
    Json event;
    event["pid"] = 2 * span.process + (onDevice ? 1 : 2);
    event["tid"] = thread->second;
    if (processes_.insert(2 * span.process + onDevice).second)
      name(
          event, "process_name",
          format("{}{}", onDevice ? profile_.device() : "host", profile_.isMeasured() ? "" : " (estimated)"));
    if (isNew)
      name(event, "thread_name",
           format("{}{}", span.title, span.track == Span::Track::Ranges ? ", NVTX" : ""));

    event["name"] = span.name;
    event["cat"] = span.category();
    event["ts"] = microseconds(span.start);
    if (span.track == Span::Track::StartedRanges) {
      event["ph"] = "b";
      event["id"] = ++ranges_;
      write(event);
      event["ph"] = "e";
      event["ts"] = microseconds(span.start + span.seconds);
    } else if (span.seconds > 0) {
      event["ph"] = "X";
      event["dur"] = microseconds(span.start + span.seconds) - microseconds(span.start);
    } else {
      event["ph"] = "i";
    }
    if (span.kernel) event["args"] = {{"grid", span.work->grid}, {"block", span.work->block}};
    if (span.work && !span.kernel) event["args"]["bytes"] = span.work->bytes;
    if (!span.range.empty()) event["args"]["range"] = span.range;
    write(event);
  }

  void finish() override { out_ << "\n]}\n"; }

 private:
  // Multiples of 1/8 are whole nanoseconds and add exactly, so neighbours never seem to overlap.
  static double microseconds(double seconds) { return std::round(8e6 * seconds) / 8; }

  void name(Json event, const char* what, const std::string& text) {
    event["ph"] = "M";
    event["name"] = what;
    event["args"]["name"] = text;
    write(event);
  }

  void write(const Json& event) { out_ << (std::exchange(any_, true) ? ",\n" : "\n") << dump(event); }

  const Profile& profile_;
  std::ostream& out_;
  std::set<uint32_t> processes_;
  std::map<std::tuple<uint32_t, Span::Track, uint64_t>, uint64_t> threads_;
  uint64_t ranges_ = 0;
  bool any_ = false;
};

}  // namespace

std::unique_ptr<Report> makePerfettoTrace(const Profile& profile, std::ostream& out) {
  return std::make_unique<PerfettoTrace>(profile, out);
}

}  // namespace heddle::profile
