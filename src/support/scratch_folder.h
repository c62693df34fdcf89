#pragma once

#include <filesystem>
#include <optional>

#include "support/termination.h"

namespace heddle {

// A private folder under TMPDIR, removed with its contents. If its process is killed outright, the next
// one to make such a folder removes it.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  int lock_ = -1;  // says that the folder is in use
  std::optional<Leftover> leftover_;
};

}  // namespace heddle
