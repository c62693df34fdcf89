// The files that `heddle profile` writes. Each hears of the timeline's spans as they are read.
#pragma once

#include <memory>
#include <ostream>

#include "profile/report/profile.h"

namespace heddle::profile {

class Report : public Listener {
 public:
  virtual void finish() = 0;
};

// `scratch` is a folder.
std::unique_ptr<Report> makeJsonReport(const Profile& profile, std::ostream& out,
                                       const std::filesystem::path& scratch);
std::unique_ptr<Report> makeHtmlReport(const Profile& profile, std::ostream& out);
std::unique_ptr<Report> makePerfettoTrace(const Profile& profile, std::ostream& out);

}  // namespace heddle::profile
