// The program's handler may pass a signal on to the one that it replaced, or put that one back, and that one
// may be ours. So each action that we displace gets a handler of its own, and the chain never loops.
#include "cpu/exec/shared_signal.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <utility>

namespace heddle::cpu {
namespace {

// A program with more distinct handlers than this keeps the later ones in front.
constexpr size_t kMostDisplaced = 32;

struct sigaction displaced[kMostDisplaced];
std::atomic<size_t> displacedCount;
std::atomic<SignalFilter> ownFilter;

// Does what the system would have done with this action.
void passOn(const struct sigaction& action, int signal, siginfo_t* info, void* context) {
  bool wasSent = info->si_code <= 0;
  if (action.sa_handler == SIG_IGN && wasSent) return;
  bool ends = action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN;
  if (ends || action.sa_flags & SA_RESETHAND) std::signal(signal, SIG_DFL);
  if (ends) {
    // A faulting instruction runs again, and this time ends the process.
    if (wasSent) raise(signal);
    return;
  }
  sigset_t blocked = action.sa_mask;
  if (!(action.sa_flags & SA_NODEFER)) sigaddset(&blocked, signal);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  if (action.sa_flags & SA_SIGINFO)
    action.sa_sigaction(signal, info, context);
  else
    action.sa_handler(signal);
}

template <size_t kIndex>
void handle(int signal, siginfo_t* info, void* context) {
  if (!ownFilter.load()(signal, info, context)) passOn(displaced[kIndex], signal, info, context);
}

constexpr auto kHandlers = []<size_t... kIndex>(std::index_sequence<kIndex...>) {
  return std::array{handle<kIndex>...};
}(std::make_index_sequence<kMostDisplaced>());

bool isInFront(int signal, struct sigaction& current) {
  sigaction(signal, nullptr, &current);
  return current.sa_flags & SA_SIGINFO &&
         std::ranges::find(kHandlers, current.sa_sigaction) != kHandlers.end();
}

}  // namespace

bool handleFirst(int signal, SignalFilter filter) {
  struct sigaction current = {};
  if (isInFront(signal, current)) return false;

  static std::mutex mutex;
  std::lock_guard lock(mutex);
  if (isInFront(signal, current)) return false;
  // signal() can put back a handler of ours, but not the flags that it needs.
  size_t index = std::ranges::find(kHandlers, current.sa_sigaction) - kHandlers.begin();
  if (index == kMostDisplaced) {
    auto isCurrent = [&](const struct sigaction& known) {
      return known.sa_handler == current.sa_handler && known.sa_flags == current.sa_flags;
    };
    index = std::find_if(displaced, displaced + displacedCount, isCurrent) - displaced;
    if (index == kMostDisplaced) return false;
    if (index == displacedCount) {
      displaced[index] = current;
      ++displacedCount;
    }
  }
  ownFilter = filter;
  struct sigaction ours = {};
  ours.sa_sigaction = kHandlers[index];
  ours.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK | SA_RESTART;
  sigaction(signal, &ours, nullptr);
  return true;
}

}  // namespace heddle::cpu
