// LLVM is loaded late, so exit destroys its statics early: before the destructors of the program's own, which
// may launch a kernel that has yet to be compiled, and while other threads are compiling.
#pragma once

namespace heddle::cpu {

// Whether the statics that LLVM makes on this thread from now on are spared. Those that the program makes
// through the same library are still destroyed, so its output is flushed.
void keepLlvmStatics(bool keep);

struct LastingLlvmStatics {
  LastingLlvmStatics() { keepLlvmStatics(true); }
  LastingLlvmStatics(const LastingLlvmStatics&) = delete;
  ~LastingLlvmStatics() { keepLlvmStatics(false); }
};

}  // namespace heddle::cpu
