// Happens-before between tasks, and between them and the host, by vector clocks. The tasks are divided into
// chains, each in order, which usually follow the streams. The program's threads count as one, since how they
// order themselves cannot be seen.
#pragma once

#include <deque>

#include "check/call_site.h"
#include "check/record.h"
#include "cpu/abi/observer.h"

namespace heddle::check {

struct Clock {
  void join(const Clock& other);
  uint32_t at(size_t chain) const { return chain < positions.size() ? positions[chain] : 0; }

  std::vector<uint32_t> positions;  // of the last task of each chain that comes before
  bool followsAll = false;          // after a wait for a value, which anything may have written
};

struct Task : cpu::TaskNote, std::enable_shared_from_this<Task> {
  using Kind = cpu::ObservedTask::Kind;

  bool precedes(const Clock& later) const { return later.followsAll || later.at(chain) >= position; }

  // "kernel `scale`", "a copy"
  std::string describe() const;

  Kind kind;
  std::string name;
  CallSite site;
  uint64_t serial = 0;  // in the order of the program's calls
  std::vector<cpu::ObservedRange> ranges;
  cpu::ObservedKernel kernel;

  uint32_t chain = 0, position = 0;
  Clock clock;
  Time firstTime = kNever, firstFence = kNever;
  bool finished = false;
  bool wentAstray = false;  // a bad address has been reported, which explains a fault
};

class TaskOrder {
 public:
  // Children take their parent's place in the order, so no race is found within a family.
  std::shared_ptr<Task> add(const cpu::ObservedTask& observed);

  // A task that was held back, by a callback that waits for the program, follows what that has waited for.
  void start(Task& task) const { task.clock.join(host_); }

  void hostFollows(const Task& task);
  bool precedesHost(const Task& task) const { return task.precedes(host_); }
  uint64_t lastSerial() const { return lastSerial_; }

  // Advances the clock for a running kernel.
  Time tick(Task& task);

  // Records have room for only so many ticks. Past the last, which takes one kernel many minutes, nothing can
  // be told apart.
  bool isOutOfTime() const { return now_ == Record::kLastTime - 1; }
  bool needsRewinding() const { return now_ > Record::kLastTime / 2; }
  // While no kernel is running. The caller forgets every record.
  void rewind();

  // The kernel that was running then, or null if the host has since waited for it.
  const Task* taskAt(Time time) const;

  // The turn of the kernel that was running then, if that precedes the task. Otherwise empty.
  Period periodBefore(const Task& task, Time time) const;

  // Whatever was recorded before this time precedes the task.
  Time horizonOf(const Task& task) const;

 private:
  struct Chain {
    uint32_t length = 0;
    std::deque<std::shared_ptr<Task>> kernels;  // that have started, and that the host has not waited for
  };
  struct Span {
    Time first, last;
    std::shared_ptr<Task> task;
  };

  const Span* spanAt(Time time) const;
  uint32_t chooseChain(const Clock& clock, const Task* preferred);

  Clock host_;
  std::vector<Chain> chains_;
  std::vector<Span> spans_;
  size_t spansAfterPruning_ = 0;
  uint64_t lastSerial_ = 0;
  Time now_ = 0;
};

inline Task& taskOf(cpu::TaskNote& note) { return static_cast<Task&>(note); }

}  // namespace heddle::check
