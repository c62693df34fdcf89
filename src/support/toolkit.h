// The toolkit is relocatable: its parts are found from the binary that asks.
#pragma once

#include <filesystem>

#include "support/error.h"
#include "support/files.h"

namespace heddle {

// The folder that holds bin, include and lib64.
inline const std::filesystem::path& toolkitRoot() {
  // Never destroyed: the checker asks after the static destructors.
  static const auto& root = *new std::filesystem::path(ownBinary().parent_path().parent_path());
  return root;
}

// The same, for lists of folders such as PATH, which have no way to escape a colon.
inline const std::filesystem::path& searchableToolkitRoot() {
  if (toolkitRoot().native().find(':') != std::string::npos)
    throw Error("Heddle is in {}, and a search path cannot hold a colon; move it", toolkitRoot().string());
  return toolkitRoot();
}

// Thrust, CUB and libcu++. The wheel leaves them to their makers' package, which pip puts beside it.
inline std::filesystem::path ccclFolder() {
  std::error_code ignored;
  std::filesystem::path own = toolkitRoot() / "include/cccl";
  std::filesystem::path beside = toolkitRoot().parent_path().parent_path() / "nvidia/cu13/include/cccl";
  return !exists(own, ignored) && exists(beside, ignored) ? beside : own;
}

// The `heddle` Python package is in this folder.
inline std::filesystem::path pythonFolder() { return toolkitRoot() / "share/heddle/python"; }

// Whether the file, given by its normal path, is a header of this toolkit, of another copy, or of the system.
inline bool isToolkitHeader(const std::string& path) {
  return path.starts_with((toolkitRoot() / "include/").string()) || path.starts_with("/usr/include/") ||
         path.find("/include/cccl/") != std::string::npos ||
         path.find("/include/heddle/") != std::string::npos || path.find("/lib/clang/") != std::string::npos;
}

// Changes whenever the compiler, the headers or the device library do.
inline std::string toolkitStamp() { return buildStamp(toolkitRoot() / "share/heddle/stamp"); }

}  // namespace heddle
