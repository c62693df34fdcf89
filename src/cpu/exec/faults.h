// How a kernel fails without taking the process with it.
#pragma once

#include <csetjmp>

#include "cpu/exec/block.h"

namespace heddle::cpu {

// While one lives, a signal or a fail...() call on this thread jumps to `exit`. Other signals go on to
// whichever handler the program had installed.
class FaultScope {
 public:
  FaultScope();
  ~FaultScope();
  FaultScope(const FaultScope&) = delete;
  FaultScope& operator=(const FaultScope&) = delete;

  // After the jump.
  Fault explain() const;

  sigjmp_buf exit;
  Block* block = nullptr;     // the one that is running
  bool runsHostWork = false;  // in a block's place

  // What happened. A signal handler can do no more than fill these in.
  Fault::Kind kind = Fault::Kind::IllegalAddress;
  const char* problem = nullptr;  // null for a bad address
  const void* code = nullptr;
  const void* address = nullptr;
  SourceLocation location;
  std::optional<uint32_t> thread;
  std::vector<std::string> notes;
  const char* help = nullptr;

 private:
  FaultScope* outer_;
};

// Puts the handlers that FaultScope and observers rely on in front of the program's.
void catchMemoryFaults();

// `code` is the return address into the kernel.
[[noreturn]] void failAbort(uint32_t thread, Abort reason, const void* code);
[[noreturn]] void failAssertion(uint32_t thread, const char* file, uint32_t line);
[[noreturn]] void failDeadlock(const Site& site);
// The scope's notes say who waits for what.
[[noreturn]] void failEndlessWait(const Site& site);
[[noreturn]] void failOperand(uint32_t thread, Fault::Kind kind, const char* problem, const void* code);

}  // namespace heddle::cpu
