// The observer behind `heddle check`.
#include <unistd.h>

#include <utility>

#include "check/failed_calls.h"
#include "check/kernel_checker.h"
#include "check/transfers.h"
#include "support/format.h"

namespace heddle::check {
namespace {

// Never destroyed: kernels may be running when the process exits.
State& theState() {
  static State& state = *new State;
  return state;
}

// Why the driver call in progress will fail, and why the last one that failed did.
thread_local std::optional<Refusal> freshRefusal, lastRefusal;

// Holds the checker's lock, and afterwards writes what has been found.
class Visit {
 public:
  Visit() { theState().mutex.lock(); }
  Visit(const Visit&) = delete;
  ~Visit() {
    if (!theState().inBlock) theState().reports.flush();
    theState().mutex.unlock();
  }
};

void reportLeak(State& state, const Region& region) {
  const CallSite& site = region.allocatedAt.call;
  bool onHeap = region.kind == Region::Kind::Heap;
  if (region.freed || state.faulted || site.caller == CallSite::Caller::Library ||
      (region.kind != Region::Kind::Device && region.kind != Region::Kind::Pinned && !onHeap))
    return;
  Report* report = state.reports.add({Kind::Leak, site.key(), onHeap ? region.allocatedAt.line.line : 0});
  if (!report) return;
  report->setWarning(true);
  report->headline = format("{} of {} was never freed", region.describe(), counted(region.bytes, "byte"));
  report->place = region.allocatedAt;
  report->label = "allocated here";
  report->help =
      format("call {} when it is no longer needed", onHeap                                ? "free"
                                                    : region.kind == Region::Kind::Pinned ? "cudaFreeHost"
                                                                                          : "cudaFree");
}

// An asynchronous free must follow the buffer's uses in other streams.
void checkEarlyFree(State& state, const Region& region, const Task& free, const CallSite& site) {
  for (const Use& use : region.uses) {
    Report* report =
        use.task->precedes(free.clock) ? nullptr : state.reports.add({Kind::UseAfterFree, site.key()});
    if (!report) continue;
    report->headline = format("{} was freed while {} in another stream may still use it", region.describe(),
                              use.task->describe());
    report->place = site;
    report->mention("the use was queued", use.task->site);
    region.mentionIn(*report);
    report->help = "free it in the stream of its last use, or order the two with an event";
  }
}

class Checker final : public cpu::Observer {
 public:
  Checker() : Observer({.checks = true}) {}

  void allocated(const cpu::ObservedMemory& memory) override {
    Visit visit;
    bool byHost = !state_.inBlock && memory.kind != Region::Kind::Variable;
    state_.guard.open(state_.regions.add(memory, byHost ? Place(CallSite::here()) : state_.heapCall));
  }

  void freed(uint64_t start, cpu::TaskNote* after, bool asked) override {
    Visit visit;
    RegionPtr region = state_.regions.startingAt(start);
    if (!region) return;
    Place place = state_.inBlock ? state_.heapCall : Place(CallSite::here());
    if (!asked) reportLeak(state_, *region);
    if (after) checkEarlyFree(state_, *region, taskOf(*after), place.call);
    region->lastUser = after ? state_.tasks.lastSerial() : 0;
    if (region->isForHost()) state_.guard.open(region);
    state_.regions.retire(region, place);
  }

  void exported(uint64_t start) override {
    Visit visit;
    RegionPtr region = state_.regions.startingAt(start);
    if (!region) return;
    state_.guard.open(region);
    region->kind = Region::Kind::Mapped;
    region->defined.define(0, region->bytes);
  }

  void refused(uint64_t start, uint64_t bytes, bool written) override {
    freshRefusal = {start, bytes, written};
  }

  std::shared_ptr<cpu::TaskNote> queued(const cpu::ObservedTask& observed) override {
    Visit visit;
    std::shared_ptr<Task> task = state_.tasks.add(observed);
    task->ranges = gatherRanges(observed);
    return task;
  }

  void started(cpu::TaskNote& note) override {
    Visit visit;
    if (state_.tasks.needsRewinding() && state_.guard.isDeviceIdle()) {
      state_.tasks.rewind();
      for (const auto& [start, region] : state_.regions.all()) region->clearShadow();
    }
    state_.guard.taskStarted();
    state_.tasks.start(taskOf(note));
    // A callback may wake the program by means of its own.
    if (taskOf(note).kind == Task::Kind::HostCall) state_.tasks.hostFollows(taskOf(note));
    checkTransfer(state_, taskOf(note));
  }

  void finished(cpu::TaskNote& note) override {
    Visit visit;
    taskOf(note).finished = true;
    state_.guard.taskFinished();
  }

  void synchronized(cpu::TaskNote& note) override {
    Visit visit;
    state_.tasks.hostFollows(taskOf(note));
  }

  void returning() override {
    Visit visit;
    state_.guard.returning();
  }

  std::unique_ptr<cpu::KernelObserver> joined(cpu::TaskNote& note, const cpu::KernelCode& code) override {
    return checkKernel(state_, taskOf(note), code);
  }

  bool failed(cpu::TaskNote* note, const Diagnostic& diagnostic) override {
    if (!note) return false;
    const Task& task = taskOf(*note);
    // The kernel that ran out of time holds the lock, and its thread has been stopped.
    bool timedOut = diagnostic.kind == "timeout";
    std::unique_lock lock(state_.mutex, std::defer_lock);
    if (!timedOut) lock.lock();
    state_.faulted = true;
    Kind kind = timedOut                               ? Kind::Timeout
                : diagnostic.kind == "deadlock"        ? Kind::BarrierDivergence
                : diagnostic.kind == "illegal-address" ? Kind::OutOfBounds
                : diagnostic.kind == "misaligned"      ? Kind::Misaligned
                : diagnostic.kind == "bad-free"        ? Kind::UseAfterFree
                                                       : Kind::ApiError;
    bool explained = task.wentAstray && (kind == Kind::OutOfBounds || kind == Kind::Misaligned);
    if (Report* report = explained ? nullptr : state_.reports.add({kind, task.site.key(), 2})) {
      if (kind == Kind::BarrierDivergence) report->mentions = state_.lastWaits.mentions;
      report->headline = withoutAddresses(diagnostic.headline);
      report->place = kind == Kind::UseAfterFree
                          ? state_.heapCall
                          : Place(SourceLocation{shownPath(diagnostic.location.file),
                                                 diagnostic.location.line, diagnostic.location.column});
      report->notes = diagnostic.notes;
      report->help = diagnostic.help;
      report->kernel = task.name;
      report->launched = task.site;
    }
    state_.reports.flushCounts();
    return true;
  }

  Resume trapped(uint64_t address, bool written, const void* code) override {
    Visit visit;
    return state_.guard.trapped(address, written, code);
  }

  void stepped() override {
    Visit visit;
    state_.guard.stepped();
  }

 private:
  State& state_ = theState();
};

pid_t checkedProcess = 0;

// After the program's own destructors, which may free.
[[gnu::destructor]] void reportLeaks() {
  State& state = theState();
  if (getpid() != checkedProcess || !state.mutex.try_lock()) return;
  for (const auto& [start, region] : state.regions.all()) reportLeak(state, *region);
  state.reports.flushCounts();
  state.mutex.unlock();
}

}  // namespace
}  // namespace heddle::check

heddle::cpu::Observer* heddleCreateObserver() {
  heddle::check::checkedProcess = getpid();
  heddle::check::Visit visit;
  return new heddle::check::Checker;
}

void heddleObserveFailure(const heddle::FailedCall& call) {
  using namespace heddle::check;
  // A forked child may not use the device, and its parent's threads may have held the lock.
  if (checkedProcess && getpid() != checkedProcess) return;
  Visit visit;
  CallSite site = CallSite::here();
  // Each layer explains the failure of the one below, unless it expected it.
  bool fromDriver = call.status.starts_with("CUDA_ERROR"), fromRuntime = call.status.starts_with("cudaError");
  if (fromDriver) lastRefusal = std::exchange(freshRefusal, {});
  if ((fromDriver && site.caller != CallSite::Caller::Program) ||
      (fromRuntime && site.caller == CallSite::Caller::Library))
    return;
  checkFailedCall(theState(), call, site, std::exchange(lastRefusal, {}));
}
