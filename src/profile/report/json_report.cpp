// The launches go straight to the file, and the transfers wait in another, so that neither fills memory.
#include <fstream>

#include "profile/report/json.h"
#include "profile/report/reports.h"
#include "support/error.h"

namespace heddle::profile {
namespace {

class JsonReport final : public Report {
 public:
  JsonReport(const Profile& profile, std::ostream& out, const std::filesystem::path& scratch)
      : profile_(profile),
        out_(out),
        transfers_(scratch / "transfers", std::ios::in | std::ios::out | std::ios::trunc) {
    out_ << R"({"version":)" << kJsonVersion << R"(,"launches":[)";
  }

  void add(const Span& span) override {
    if (!span.work) return;
    bool& any = span.kernel ? anyLaunch_ : anyTransfer_;
    (span.kernel ? out_ : transfers_)
        << (std::exchange(any, true) ? ",\n" : "\n") << dump(describeWork(profile_, span));
  }

  void finish() override {
    out_ << "],\n\"transfers\":[";
    if (!transfers_.seekg(0)) throw Error("cannot write a temporary file for the JSON report");
    if (anyTransfer_) out_ << transfers_.rdbuf();
    out_ << "],\n" << dump(describeProfile(profile_)).substr(1) << '\n';
  }

 private:
  static constexpr int kJsonVersion = 1;

  const Profile& profile_;
  std::ostream& out_;
  std::fstream transfers_;
  bool anyLaunch_ = false, anyTransfer_ = false;
};

}  // namespace

std::unique_ptr<Report> makeJsonReport(const Profile& profile, std::ostream& out,
                                       const std::filesystem::path& scratch) {
  return std::make_unique<JsonReport>(profile, out, scratch);
}

}  // namespace heddle::profile
