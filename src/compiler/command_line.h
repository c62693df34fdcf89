// nvcc's command-line syntax. What each flag means is in flags.cpp.
#pragma once

#include <string>
#include <string_view>

#include "compiler/options.h"

namespace heddle::compiler {

// All that the parser does with files. A test can stand in for the real ones.
class Files {
 public:
  virtual ~Files() = default;
  virtual bool exists(const std::string& path) const;
  virtual std::string read(const std::string& path, size_t mostBytes) const;
};

constexpr int kBadCommandLine = 2;  // the exit status

// Throws an Error for an unknown flag or a bad value. It runs no program and writes nothing.
Options parseCommandLine(const Words& arguments, const Files& files = {});

}  // namespace heddle::compiler
