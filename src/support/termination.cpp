#include "support/termination.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstddef>
#include <cstring>
#include <utility>

namespace heddle {
namespace {

bool tidying = false;

// One store adds or removes an entry, so the handler always finds the list whole.
Leftover* newest = nullptr;

void removeTreeAt(int parent, const char* name) {
  if (::unlinkat(parent, name, 0) == 0) return;
  int folder = ::openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) return;
  alignas(dirent64) char entries[2048];
  for (ssize_t size; (size = ::getdents64(folder, entries, sizeof entries)) > 0;) {
    for (char* at = entries; at < entries + size; at += reinterpret_cast<dirent64*>(at)->d_reclen) {
      const char* entry = at + offsetof(dirent64, d_name);
      if (std::strcmp(entry, ".") != 0 && std::strcmp(entry, "..") != 0) removeTreeAt(folder, entry);
    }
  }
  ::close(folder);
  ::unlinkat(parent, name, AT_REMOVEDIR);
}

}  // namespace

void removeTree(const char* path) { removeTreeAt(AT_FDCWD, path); }

void tidyUpOnTermination() {
  tidying = true;
  // If whoever started the command ignores this one, there would be no exit statuses to wait for.
  std::signal(SIGCHLD, SIG_DFL);
  struct sigaction action = {};
  action.sa_handler = Leftover::tidyUp;
  sigfillset(&action.sa_mask);
  for (int signal : {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM}) {
    struct sigaction before;
    ::sigaction(signal, nullptr, &before);
    if (before.sa_handler != SIG_IGN) ::sigaction(signal, &action, nullptr);
  }
}

void Leftover::tidyUp(int signal) {
  // Children come first, since they write into the folders. One that was waited for is no longer ours.
  for (Leftover* each = newest; each; each = each->next_) {
    if (!each->child_ || ::waitpid(each->child_, nullptr, WNOHANG) != 0) continue;
    ::kill(each->child_, SIGTERM);
    ::waitpid(each->child_, nullptr, 0);
  }
  for (Leftover* each = newest; each; each = each->next_)
    if (!each->folder_.empty() && each->owner_ == ::getpid()) removeTree(each->folder_.c_str());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

Leftover::Leftover(pid_t child) : child_(child) { enlist(); }
Leftover::Leftover(std::string folder) : folder_(std::move(folder)) { enlist(); }

void Leftover::enlist() {
  if (!tidying) return;
  owner_ = ::getpid();
  next_ = newest;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  newest = this;
}

Leftover::~Leftover() {
  if (!owner_) return;
  Leftover** link = &newest;
  while (*link != this) link = &(*link)->next_;
  *link = next_;
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

}  // namespace heddle
