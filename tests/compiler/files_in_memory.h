#pragma once

#include <map>

#include "compiler/command_line.h"
#include "support/error.h"

namespace heddle::compiler {

struct FilesInMemory : Files {
  bool exists(const std::string& path) const override { return texts.contains(path); }
  std::string read(const std::string& path, size_t mostBytes) const override {
    if (!exists(path)) throw Error("cannot read {}", path);
    return texts.at(path).substr(0, mostBytes);
  }

  std::map<std::string, std::string> texts;
};

}  // namespace heddle::compiler
