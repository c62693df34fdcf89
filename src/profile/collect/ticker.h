#pragma once

#include <pthread.h>

#include <csignal>
#include <thread>

namespace heddle::profile {

// Calls `tick` five times a second until the process ends, on a thread that takes none of the program's
// signals.
template <class Tick>
void startTicking(Tick tick) {
  std::thread([tick] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    for (;; tick()) std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }).detach();
}

}  // namespace heddle::profile
