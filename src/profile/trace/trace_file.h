// Records in a file, with numbers in as few bytes as they need. The file lasts for one run, so it has no
// version.
#pragma once

#include <filesystem>
#include <fstream>
#include <optional>

#include "profile/trace/records.h"

namespace heddle::profile {

void appendRecord(std::string& bytes, Record record);

class TraceReader {
 public:
  explicit TraceReader(const std::filesystem::path& path);

  // Nothing at the end, which may cut a record short if the process was killed.
  std::optional<Record> next();

 private:
  std::filebuf file_;
};

}  // namespace heddle::profile
