// The page is fixed text, in page/, with the profile inside it as JSON. Its script makes the elements, and
// sets whatever came from the user as text.
#include "profile/report/json.h"
#include "profile/report/reports.h"
#include "profile/report/text.h"
#include "support/format.h"

namespace heddle::profile {
namespace {

constexpr std::string_view kPage =
#include "page.inc"
    ;

class HtmlReport final : public Report {
 public:
  HtmlReport(const Profile& profile, std::ostream& out) : profile_(profile), out_(out) {}

  void add(const Span& span) override {
    RowKey key{span.process, span.track != Span::Track::Stream, span.lane, span.track,
               std::min(span.depth, kDeepest)};
    bool fits = rows_.size() < kMostRows || rows_.contains(key);
    TimelineRow& row = rows_[fits ? key : RowKey{UINT32_MAX, true, 0, Span::Track::Stream, 0}];
    if (row.title.empty())
      row.title = !fits ? "the rest"
                        : format("{}{}{}", span.process ? format("process {}, ", span.process + 1) : "",
                                 span.title, span.track >= Span::Track::Ranges ? ", NVTX" : "");
    append(row.bars, {span.name, span.category(), span.start, span.start + span.seconds, 1,
                      span.work && !span.kernel ? span.work->bytes : 0});
    while (bars_ > kMostBars) coarsen();
  }

  void finish() override {
    Json data = describeProfile(profile_);
    data["timeline"] = Json::array();
    for (const auto& [key, row] : rows_) {
      Json& described = data["timeline"].emplace_back();
      described["title"] = row.title;
      for (const Bar& bar : row.bars)
        described["bars"].push_back(
            Json::array({bar.name, bar.category, bar.start, bar.end, bar.count, bar.bytes}));
    }
    Json& sources = data["sources"] = Json::object();
    for (const Kernel& kernel : profile_.kernels)
      for (const auto& [place, line] : kernel.lines)
        if (!sources.contains(place.first)) sources[place.first] = readSourceLines(place.first);

    constexpr std::string_view kSlot = "PROFILE_AS_JSON";
    size_t slot = kPage.find(kSlot);
    out_ << kPage.substr(0, slot);
    // Nothing in a script element is markup without a <.
    for (char c : dump(data)) out_ << (c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1));
    out_ << kPage.substr(slot + kSlot.size());
  }

 private:
  static constexpr size_t kMostBars = 20000, kMostRows = 48;
  static constexpr uint32_t kDeepest = 5;

  struct Bar {
    std::string name;
    const char* category;
    double start, end;
    uint64_t count, bytes;
  };
  struct TimelineRow {
    std::string title;
    std::vector<Bar> bars;
  };
  using RowKey = std::tuple<uint32_t, bool, uint64_t, Span::Track, uint32_t>;

  // In a long run, neighbours that lie within one grain of time become one bar.
  void append(std::vector<Bar>& bars, Bar bar) {
    Bar* last = bars.empty() ? nullptr : &bars.back();
    if (!last || std::max(bar.end, last->end) - std::min(bar.start, last->start) >= grain_) {
      bars.push_back(std::move(bar));
      ++bars_;
      return;
    }
    if (last->name != bar.name) last->name = "several";
    last->start = std::min(last->start, bar.start);
    last->end = std::max(last->end, bar.end);
    last->count += bar.count;
    last->bytes += bar.bytes;
  }

  void coarsen() {
    grain_ = std::max(2 * grain_, 1e-6);
    bars_ = 0;
    for (auto& [key, row] : rows_)
      for (Bar& bar : std::exchange(row.bars, {})) append(row.bars, std::move(bar));
  }

  const Profile& profile_;
  std::ostream& out_;
  std::map<RowKey, TimelineRow> rows_;
  size_t bars_ = 0;
  double grain_ = 0;
};

}  // namespace

std::unique_ptr<Report> makeHtmlReport(const Profile& profile, std::ostream& out) {
  return std::make_unique<HtmlReport>(profile, out);
}

}  // namespace heddle::profile
