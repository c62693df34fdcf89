#include "cpu/exec/faults.h"

#include <pthread.h>
#include <ucontext.h>

#include <csignal>

#include "cpu/exec/deadline.h"
#include "cpu/exec/observer.h"
#include "cpu/exec/ration.h"
#include "cpu/exec/shared_signal.h"
#include "support/format.h"

// gdb breaks here, while the thread that failed still has its stack: see src/cli/heddle_gdb.py.
extern "C" {
[[gnu::visibility("default")]] std::atomic<const char*> heddleKernelProblem;
[[gnu::visibility("default"), gnu::noinline]] void heddleKernelFailed() { asm volatile("" ::: "memory"); }
}

namespace heddle::cpu {
namespace {

// Not thread_local: in a loaded library that may allocate on first use, which a signal handler must not.
const pthread_key_t scopeKey = [] {
  pthread_key_t key;
  pthread_key_create(&key, nullptr);
  return key;
}();

FaultScope* currentScope() { return static_cast<FaultScope*>(pthread_getspecific(scopeKey)); }

const void* faultingCode(void* context) {
  const mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  return reinterpret_cast<const void*>(machine.gregs[REG_RIP]);
#elif defined(__aarch64__)
  return reinterpret_cast<const void*>(machine.pc);
#else
  return nullptr;
#endif
}

bool wasWriting([[maybe_unused]] void* context) {
#if defined(__x86_64__)
  return static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_ERR] & 2;
#else
  return false;
#endif
}

#if defined(__x86_64__)
constexpr bool kCanStep = true;
#else
constexpr bool kCanStep = false;
#endif

void setStepping([[maybe_unused]] void* context, [[maybe_unused]] bool on) {
#if defined(__x86_64__)
  constexpr greg_t kTrapFlag = 0x100;
  greg_t& flags = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL];
  flags = on ? flags | kTrapFlag : flags & ~kTrapFlag;
#endif
}

// The program may have a use of its own for SIGTRAP, so it is borrowed for one instruction of one thread.
bool letObserverResume(siginfo_t* info, void* context) {
  static struct sigaction programs;
  static std::atomic_flag stepping;
  auto resume = observer->trapped(reinterpret_cast<uint64_t>(info->si_addr), wasWriting(context),
                                  faultingCode(context));
  if (!kCanStep || resume != Observer::Resume::Step || stepping.test_and_set())
    return resume != Observer::Resume::Fail;
  struct sigaction ours = {};
  ours.sa_flags = SA_SIGINFO;
  ours.sa_sigaction = [](int, siginfo_t*, void* stepped) {
    setStepping(stepped, false);
    sigaction(SIGTRAP, &programs, nullptr);
    observer->stepped();
    stepping.clear();
  };
  sigaction(SIGTRAP, &ours, &programs);
  setStepping(context, true);
  return true;
}

bool takeSignal(int signal, siginfo_t* info, void* context) {
  if (info->si_code <= 0) return info->si_code == SI_TKILL && signal == SIGBUS && takeSample();
  if (isChecked() && letObserverResume(info, context)) return true;
  FaultScope* scope = currentScope();
  if (!scope || !(scope->block || scope->runsHostWork)) return false;
  scope->address = info->si_code == SI_KERNEL ? reinterpret_cast<void*>(~uintptr_t{0}) : info->si_addr;
  scope->code = faultingCode(context);
  if (scope->block) scope->thread = scope->block->runningThread();
  siglongjmp(scope->exit, 1);
}

[[noreturn]] void leave(Fault::Kind kind, const char* problem) {
  currentScope()->kind = kind;
  heddleKernelProblem = currentScope()->problem = problem;
  heddleKernelFailed();
  siglongjmp(currentScope()->exit, 1);
}

void explainAddress(uintptr_t address, const Block& block, Diagnostic& diagnostic) {
  auto shared = reinterpret_cast<uintptr_t>(block.shared);
  if (address < 4096) {
    diagnostic.headline += "used a null pointer";
    diagnostic.help = "check that the allocation succeeded, and that its result reaches the kernel";
  } else if (address - shared + kSharedWindowBytes < 2 * uintptr_t{kSharedWindowBytes}) {
    diagnostic.headline += "accessed memory far outside its shared memory";
    diagnostic.help = "check the index, and the size given at launch for `extern __shared__`";
  } else {
    diagnostic.headline += "accessed memory outside every allocation";
    if (~address) diagnostic.label = format("address {:#x}", address);
    diagnostic.help = "check the index, and that the pointer came from cudaMalloc and was not freed";
  }
}

}  // namespace

FaultScope::~FaultScope() { pthread_setspecific(scopeKey, outer_); }

Fault FaultScope::explain() const {
  constexpr const char* kNames[] = {"illegal-address", "misaligned", "illegal-instruction", "trap", "assert",
                                    "stack-overflow",  "deadlock"};
  const KernelCode& kernel = *block->launch().code;
  Diagnostic diagnostic{.kind = kNames[static_cast<int>(kind)],
                        .headline = format("kernel `{}` {}", kernel.name, problem ? problem : ""),
                        .location = code ? kernel.locate(code) : location};
  if (!problem) explainAddress(reinterpret_cast<uintptr_t>(address), *block, diagnostic);
  if (kind == Fault::Kind::StackOverflow)
    diagnostic.help =
        format("each thread has {} bytes; cudaDeviceSetLimit(cudaLimitStackSize, ...) gives more",
               block->launch().stackBytes);
  auto spell = [](Dim3 index) { return format("({},{},{})", index.x, index.y, index.z); };
  diagnostic.notes.push_back(
      thread ? format("thread {} of block {}", spell(block->threadIndex(*thread)), spell(block->index))
             : format("in block {}", spell(block->index)));
  diagnostic.notes.insert(diagnostic.notes.end(), notes.begin(), notes.end());
  if (help) diagnostic.help = help;
  return {kind, diagnostic};
}

void catchMemoryFaults() {
  for (int signal : {SIGBUS, SIGSEGV}) handleFirst(signal, takeSignal);
}

// The program may have installed a handler since the last look. Those that handle SIGBUS handle SIGSEGV too.
FaultScope::FaultScope() : outer_(currentScope()) {
  thread_local Ration looks;
  if (looks.allows() && handleFirst(SIGSEGV, takeSignal)) catchMemoryFaults();
  pthread_setspecific(scopeKey, this);
}

void failAbort(uint32_t thread, Abort reason, const void* code) {
  currentScope()->thread = thread;
  currentScope()->code = static_cast<const char*>(code) - 1;
  switch (reason) {
    case Abort::StackOverflow: leave(Fault::Kind::StackOverflow, "ran out of stack");
    case Abort::BadCall:
      leave(Fault::Kind::IllegalAddress,
            "called through a pointer that is not a device function of that type");
    case Abort::OutsideSurface:
      leave(Fault::Kind::IllegalAddress, "went outside a surface under cudaBoundaryModeTrap");
    case Abort::ExitInRecursion:
      leave(Fault::Kind::IllegalInstruction,
            "ran `exit` inside a recursive call, which the CPU device does not support");
    default: leave(Fault::Kind::Trap, "stopped itself with a trap");
  }
}

void failAssertion(uint32_t thread, const char* file, uint32_t line) {
  currentScope()->thread = thread;
  currentScope()->location = {file, line};
  leave(Fault::Kind::Assert, "failed an assertion");
}

void failOperand(uint32_t thread, Fault::Kind kind, const char* problem, const void* code) {
  currentScope()->thread = thread;
  currentScope()->code = static_cast<const char*>(code) - 1;
  leave(kind, problem);
}

void failEndlessWait(const Site& site) {
  currentScope()->location = {site.file, site.line};
  currentScope()->help =
      "a phase ends when all its arrivals, and all the bytes given to expect_tx, have come";
  leave(Fault::Kind::Deadlock, "waits for a barrier that nothing will complete; a GPU would hang");
}

void failDeadlock(const Site& site) {
  currentScope()->location = {site.file, site.line};
  leave(Fault::Kind::Deadlock, "has threads at a barrier that the others never reach; a GPU would hang");
}

}  // namespace heddle::cpu
