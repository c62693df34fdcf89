// The files that `heddle check` and `heddle profile` write.
#pragma once

#include <filesystem>
#include <fstream>

#include "support/process.h"

namespace heddle::cli {

// It replaces an earlier file only once it is whole. Errors name the file and the cause.
class ReportFile {
 public:
  explicit ReportFile(std::string name);
  ReportFile(const ReportFile&) = delete;
  ~ReportFile();

  std::ostream& stream() { return stream_; }
  void commit();

 private:
  std::string name_;
  std::filesystem::path target_, draft_;  // no draft if it is written in place
  std::ofstream stream_;
};

// Throws if a report could not be written there, or would replace a source or the program. It is for before
// the run, which may be long, and leaves the file alone.
void checkReportPath(const std::string& name, const Command& words);

}  // namespace heddle::cli
