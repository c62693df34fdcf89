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

  // Nothing at the end, which may cut a record short if the process was killed; or at a record that no
  // process would write, since the program may have overwritten the profiler's memory.
  std::optional<Record> next();
  bool isDamaged() const { return damaged_; }

 private:
  static bool isSound(const GpuRecord& gpu) { return !gpu.name.empty(); }
  static bool isSound(const KernelRecord&) { return true; }
  bool isSound(const LineRecord& line) const;
  static bool isSound(const CallRecord& call);
  bool isSound(const WorkRecord& work) const;

  std::filebuf file_;
  uint32_t kernels_ = 0;
  bool measured_ = false, damaged_ = false;
};

}  // namespace heddle::profile
