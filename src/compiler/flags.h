// nvcc's flags, one row each.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "compiler/options.h"

namespace heddle::compiler {

enum class Takes {
  Nothing,
  One,
  List,       // split at commas
  Paths,      // the same, unless the whole names a file
  Arguments,  // another tool's: split at commas and spaces, with quotes removed, unless it ends in a file's
              // name
};

struct Flag {
  std::string_view longName;   // follows --
  std::string_view shortName;  // follows -; a single letter may have its value attached
  Takes takes = Takes::Nothing;
  void (*apply)(Options&, const std::string& value) = nullptr;  // null if it means nothing here
  std::string_view help;
};

std::span<const Flag> allFlags();

// For --help.
std::string describeFlags();

}  // namespace heddle::compiler
