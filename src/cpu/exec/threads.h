// The device's own threads, and what one of the program's needs if it is to run kernels.
#pragma once

#include <sched.h>

#include <cstddef>

namespace heddle::cpu {

// The thread is detached, and takes none of the program's signals. Returns an error number.
int startThread(void* (*body)(void*), const cpu_set_t* affinity = nullptr);

// The lowest address of the calling thread's stack.
const std::byte* stackBottom();

// False on a small stack, and on one that the program made itself, as for a coroutine.
bool hasAmpleStack();

// Whether the calling thread has such a stack, and would hear of a kernel's faults.
bool canRunKernels();

}  // namespace heddle::cpu
