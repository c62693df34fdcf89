#include "support/files.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "support/error.h"

namespace heddle {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

bool put(std::FILE* file, std::string_view bytes) {
  return (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size()) &&
         std::fflush(file) == 0;
}

}  // namespace

std::string readFile(const fs::path& path, size_t mostBytes) {
  File file(std::fopen(path.c_str(), "rbe"), std::fclose);
  std::string bytes;
  std::array<char, 16384> chunk;
  while (file && bytes.size() < mostBytes && !std::feof(file.get()) && !std::ferror(file.get())) {
    size_t wanted = std::min(chunk.size(), mostBytes - bytes.size());
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, wanted, file.get()));
  }
  if (!file || std::ferror(file.get()))
    throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  return bytes;
}

void writeFile(const fs::path& path, std::string_view bytes) {
  File file(std::fopen(path.c_str(), "wbe"), std::fclose);
  const bool opened = file != nullptr;
  if (opened && put(file.get(), bytes) && std::fclose(file.release()) == 0) return;
  const int cause = errno;
  // make would take what there is for a finished output.
  if (opened) removePlainFile(path);
  throw Error("cannot write {}: {}", path.string(), std::strerror(cause));
}

void writeStandardOutput(std::string_view bytes) {
  if (!put(stdout, bytes)) throw Error("cannot write the output: {}", std::strerror(errno));
}

void removePlainFile(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_regular_file(fs::symlink_status(path, ignored))) fs::remove(path, ignored);
}

fs::path ownBinary() {
  Dl_info info;
  link_map* map = nullptr;
  dladdr1(reinterpret_cast<void*>(&ownBinary), &info, reinterpret_cast<void**>(&map), RTLD_DL_LINKMAP);
  // The loader leaves the main program's name empty.
  return fs::canonical(map && *map->l_name ? map->l_name : "/proc/self/exe");
}

std::string buildStamp(const fs::path& binary) {
  return format("{}-{}", fs::file_size(binary), fs::last_write_time(binary).time_since_epoch().count());
}

}  // namespace heddle
