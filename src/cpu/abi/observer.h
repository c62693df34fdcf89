// How a tool watches the CPU device. HEDDLE_OBSERVER names a shared library, whose heddleCreateObserver() is
// called by cuInit. Without one, kernels have no probes and nothing here is called.
//
// Calls come from any thread, some with the device's locks held, so an observer makes no CUDA call. Those
// that a call of the program causes come from its thread, where backtrace() finds the call.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "cpu/abi/kernel_code.h"

namespace heddle::cpu {

struct Wishes {
  // Probes on branches and basic blocks.
  bool counts = false;

  // What finding bugs takes:
  // - buffers and variables lie far apart, on pages of their own, and freed addresses are not used again;
  // - one thread runs each task, and a call returns only once the device can do no more without the host;
  // - probes after barriers and collectives, the values of stores, and the tracing of undefined shuffles.
  bool checks = false;
};

struct ObservedMemory {
  enum class Kind {
    Device,
    Pinned,
    Registered,
    Variable,
    Graph,
    Mapped,     // other addresses or processes may reach the same bytes
    Heap,       // from malloc in a kernel
    Arguments,  // of a child grid
  };

  Kind kind;
  uint64_t start, bytes;
  bool managed = false;
  bool ownsPages = false;  // nothing else is on its pages, or near them
  std::string_view name;   // a variable's, mangled
};

// An observer's own record of a task. It lives while the device may still name the task.
struct TaskNote {
  virtual ~TaskNote() = default;
};

struct ObservedRange {
  uint64_t start, rowBytes;
  bool written;
  uint64_t rows = 1, rowPitch = 0, slices = 1, slicePitch = 0;
};

struct ObservedKernel {
  const ptx::Function* function = nullptr;
  Dim3 grid, block, cluster;
  uint32_t staticSharedBytes = 0, dynamicSharedBytes = 0, localBytes = 0;
  int carveout = -1;
  std::span<const std::byte> parameters;
};

// Each launch of a graph queues its nodes as tasks again.
struct ObservedTask {
  enum class Kind {
    Marker,  // only orders others, as an event's record does, and never starts
    Kernel,
    Copy,  // its ranges are the destination, then the source
    Fill,
    HostWork,  // a library's
    HostCall,  // the program's callback
    WaitValue,
    WriteValue,
  };

  Kind kind = Kind::Marker;
  std::string name;  // of a kernel or of host work
  uint64_t stream = 0;
  uint64_t sequence = 0;         // the same for all that one call queues, and for their children
  std::vector<TaskNote*> after;  // what the API's rules order it after, whether or not those are done
  TaskNote* parent = nullptr;    // the running task that queued it
  std::vector<ObservedRange> ranges;
  ObservedKernel kernel;
};

// Watches the blocks of one launch that one thread runs, and is destroyed when that thread has no more.
// Probes belong to the block that was last started or resumed.
class KernelObserver {
 public:
  virtual ~KernelObserver() = default;

  virtual void blockStarted(const BlockState&) {}
  virtual void blockPaused(const BlockState&) {}
  virtual void blockResumed(const BlockState&) {}
  virtual void blockEnded(const BlockState&) {}  // or faulted; blocks that were paused then never end

  // Both come before the instruction.
  virtual void accessed(const Access&) {}
  virtual void reached(const Probe&) {}

  // Under Wishes::checks: lanes have passed a barrier or a collective.
  virtual void passed(const Probe&) {}
  // Under Wishes::checks: lanes store a value that depends on what `shuffle` read from an absent lane.
  virtual void storedUndefined(const Probe&, const ProbeSite& /*shuffle*/) {}
};

// It is never destroyed.
class Observer {
 public:
  explicit Observer(Wishes wanted) : wishes(wanted) {}
  virtual ~Observer() = default;

  virtual void allocated(const ObservedMemory&) {}
  // `after` is the place in a stream of an asynchronous free. `asked` is false if its context was destroyed.
  virtual void freed(uint64_t /*start*/, TaskNote* /*after*/, bool /*asked*/) {}
  // The allocation is about to be shared with other processes.
  virtual void exported(uint64_t /*start*/) {}
  // The call in progress will fail, because no allocation holds this range. See support/failed_call.h.
  virtual void refused(uint64_t /*start*/, uint64_t /*bytes*/, bool /*written*/) {}

  // If it returns null, the device says no more about the task.
  virtual std::shared_ptr<TaskNote> queued(const ObservedTask&) { return nullptr; }
  virtual void started(TaskNote&) {}
  virtual void finished(TaskNote&) {}  // and so have its children
  // The calling thread has learnt, by waiting or by asking, that the task is done.
  virtual void synchronized(TaskNote&) {}
  // Under Wishes::checks: a call is about to return to the program.
  virtual void returning() {}

  virtual std::unique_ptr<KernelObserver> joined(TaskNote&, const KernelCode&) = 0;

  // A kernel has failed, or the deadline has passed. Returns whether the device should keep quiet about it.
  virtual bool failed(TaskNote*, const Diagnostic&) { return false; }
  // From the handler of a memory fault on any thread, under Wishes::checks. To step is to run the instruction
  // again and then call stepped(); a processor that cannot do that only retries.
  enum class Resume { Fail, Retry, Step };
  virtual Resume trapped(uint64_t /*address*/, bool /*written*/, const void* /*code*/) {
    return Resume::Fail;
  }
  virtual void stepped() {}

  const Wishes wishes;
};

}  // namespace heddle::cpu

extern "C" [[gnu::visibility("default")]] heddle::cpu::Observer* heddleCreateObserver();
