#include "support/scratch_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "support/error.h"
#include "support/hash.h"
#include "support/settings.h"

namespace heddle {
namespace {

namespace fs = std::filesystem;

// It stands for the user, and for the machine because others that share a disk do not see its locks.
std::string namePrefix() {
  utsname machine = {};
  ::uname(&machine);
  return format("heddle-{}-", digest(format("{} {}", ::geteuid(), +machine.nodename)).substr(0, 8));
}

int openFolder(const fs::path& path) {
  return ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

void removeAbandoned(const fs::path& parent, const std::string& prefix) {
  std::error_code error;
  for (fs::directory_iterator entry(parent, error), end; !error && entry != end; entry.increment(error)) {
    if (!entry->path().filename().native().starts_with(prefix)) continue;
    int folder = openFolder(entry->path());
    if (folder < 0) continue;
    if (::flock(folder, LOCK_EX | LOCK_NB) == 0) removeTree(entry->path().c_str());
    ::close(folder);
  }
}

}  // namespace

ScratchFolder::ScratchFolder() {
  const fs::path parent = fs::absolute(setting("TMPDIR").value_or("/tmp"));
  const std::string prefix = namePrefix();
  removeAbandoned(parent, prefix);
  // Until it is locked, another process may take it for abandoned.
  do {
    if (lock_ >= 0) ::close(lock_);
    std::string name = parent / (prefix + "XXXXXX");
    if (!::mkdtemp(name.data()))
      throw Error("cannot make a temporary folder in {}: {}; set TMPDIR to another place", parent.string(),
                  std::strerror(errno));
    path_ = name;
    lock_ = openFolder(path_);
    while (::flock(lock_, LOCK_SH) != 0 && errno == EINTR) continue;
  } while (::access(path_.c_str(), F_OK) != 0 && errno == ENOENT);
  leftover_.emplace(path_);
}

ScratchFolder::~ScratchFolder() {
  removeTree(path_.c_str());
  if (lock_ >= 0) ::close(lock_);
}

}  // namespace heddle
