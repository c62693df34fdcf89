#include "compiler/prelude.h"

#include "support/hash.h"
#include "support/toolkit.h"

namespace heddle::compiler {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kCacheBytes = 400 << 20;

}  // namespace

PreludeStore::PreludeStore(const Words& clangArguments) : cache_("preludes", kCacheBytes) {
  for (const std::string& argument : clangArguments) key_.append(argument).push_back('\0');
  key_ = digest(key_);
}

fs::path PreludeStore::shipped() const { return toolkitRoot() / "share/heddle/preludes" / (key_ + ".pch"); }

std::vector<fs::path> PreludeStore::candidates() const {
  std::vector<fs::path> paths;
  if (fs::exists(shipped())) paths.push_back(shipped());
  if (auto cached = cache_.find(key_)) paths.push_back(*cached);
  return paths;
}

fs::path PreludeStore::keep(const fs::path& file, bool inToolkit) const {
  if (!inToolkit) return cache_.storeCopy(key_, file).value_or(file);
  fs::create_directories(shipped().parent_path());
  fs::copy_file(file, shipped(), fs::copy_options::overwrite_existing);
  return shipped();
}

}  // namespace heddle::compiler
