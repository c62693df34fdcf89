// A signal that both the device and the program may want. The device's handler is kept in front, and passes
// on what is not its own.
#pragma once

#include <csignal>

namespace heddle::cpu {

// Returns whether the signal was the device's.
using SignalFilter = bool (*)(int signal, siginfo_t* info, void* context);

// For SIGSEGV and SIGBUS, always with the same filter. Returns whether it had to install a handler: the first
// time, and when the program has since installed one of its own.
bool handleFirst(int signal, SignalFilter filter);

}  // namespace heddle::cpu
