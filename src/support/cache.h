// Disposable files under $XDG_CACHE_HOME/heddle, private to the user. Entries appear by rename, so
// processes may share a cache or be killed at any time. A cache that cannot be written (no home, a full
// disk) only ever misses: nothing here throws.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace heddle {

class Cache {
 public:
  // Past `limitBytes`, the entries used longest ago are removed.
  Cache(std::string_view name, uint64_t limitBytes);

  // A key is a file name: see digest(). A damaged entry misses, and the next store replaces it.
  std::optional<std::string> load(std::string_view key) const;
  void store(std::string_view key, std::string_view bytes) const;

  // The same for entries that other code opens as files, such as programs.
  std::optional<std::filesystem::path> find(std::string_view key) const;
  std::optional<std::filesystem::path> storeCopy(std::string_view key,
                                                 const std::filesystem::path& file) const;

  const std::filesystem::path& folder() const { return folder_; }

 private:
  std::string read(std::string_view name) const;  // empty if it cannot
  bool write(std::string_view name, std::string_view bytes, std::filesystem::perms permissions) const;
  void trim() const;

  std::filesystem::path folder_;  // empty if unusable
  uint64_t limitBytes_;
};

}  // namespace heddle
