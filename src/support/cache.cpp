#include "support/cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <vector>

#include "support/error.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/settings.h"

namespace heddle {
namespace {

namespace fs = std::filesystem;

constexpr size_t kDigestSize = 32;
constexpr std::string_view kPartialSuffix = ".partial";

// An entry that has been half written for this long has lost its writer. If not, that only fails to store it.
constexpr time_t kAbandonedSeconds = 60;

// The cache holds code that will be run, so a folder that another user could write is not used.
fs::path privateFolder(std::string_view name) {
  fs::path root;
  std::error_code error;
  if (auto base = setting("XDG_CACHE_HOME")) {
    root = *base;
    fs::create_directories(root, error);
  } else if (auto home = setting("HOME")) {
    root = fs::path(*home) / ".cache";
    ::mkdir(root.c_str(), 0700);
  } else {
    return {};
  }
  root = fs::absolute(root / "heddle", error);
  ::mkdir(root.c_str(), 0700);
  struct stat status;
  if (::stat(root.c_str(), &status) != 0 || status.st_uid != ::geteuid() || (status.st_mode & 022)) return {};
  ::mkdir((root / name).c_str(), 0700);
  return root / name;
}

}  // namespace

Cache::Cache(std::string_view name, uint64_t limitBytes)
    : folder_(privateFolder(name)), limitBytes_(limitBytes) {}

std::optional<std::string> Cache::load(std::string_view key) const {
  std::string entry = read(key);
  if (entry.size() < kDigestSize) return std::nullopt;
  std::string bytes = entry.substr(kDigestSize);
  if (!entry.starts_with(digest(bytes))) return std::nullopt;
  return bytes;
}

void Cache::store(std::string_view key, std::string_view bytes) const {
  write(key, digest(bytes).append(bytes), fs::perms::owner_read | fs::perms::owner_write);
}

// Such a file cannot carry its digest, so it is named by it, and the key's entry holds that name.
std::optional<fs::path> Cache::find(std::string_view key) const {
  std::optional<std::string> name = load(key);
  if (!name || digest(read(*name)) != *name) return std::nullopt;
  return folder_ / *name;
}

std::optional<fs::path> Cache::storeCopy(std::string_view key, const fs::path& file) const try {
  const std::string bytes = readFile(file), name = digest(bytes);
  if (!write(name, bytes, fs::status(file).permissions())) return std::nullopt;
  store(key, name);
  return folder_ / name;
} catch (const std::exception&) {
  return std::nullopt;
}

std::string Cache::read(std::string_view name) const try {
  if (folder_.empty()) return {};
  const fs::path path = folder_ / name;
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return {};
  fs::last_write_time(path, fs::file_time_type::clock::now(), error);
  return readFile(path);
} catch (const Error&) {
  return {};
}

bool Cache::write(std::string_view name, std::string_view bytes, fs::perms permissions) const {
  if (folder_.empty()) return false;
  // Process numbers would not do for a name: containers that share a cache have the same ones.
  std::string partial = folder_ / format("XXXXXX{}", kPartialSuffix);
  int file = ::mkostemps(partial.data(), kPartialSuffix.size(), O_CLOEXEC);
  if (file < 0) return false;
  ::close(file);
  try {
    trim();
    writeFile(partial, bytes);
    fs::permissions(partial, permissions);
    fs::rename(partial, folder_ / name);
    return true;
  } catch (const std::exception&) {
    ::unlink(partial.c_str());
    return false;
  }
}

void Cache::trim() const {
  struct Entry {
    time_t used;
    uint64_t size;
    fs::path path;
  };
  std::vector<Entry> entries;
  uint64_t total = 0;
  const time_t now = std::time(nullptr);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    struct stat status;
    if (::stat(entry.path().c_str(), &status) != 0) continue;  // another process removed it
    if (entry.path().extension() == kPartialSuffix) {
      if (now - status.st_mtime > kAbandonedSeconds) ::unlink(entry.path().c_str());
      continue;
    }
    entries.push_back({status.st_mtime, static_cast<uint64_t>(status.st_size), entry.path()});
    total += status.st_size;
  }
  std::ranges::sort(entries, {}, &Entry::used);
  for (const Entry& entry : entries) {
    if (total <= limitBytes_) break;
    ::unlink(entry.path.c_str());
    total -= entry.size;
  }
}

}  // namespace heddle
