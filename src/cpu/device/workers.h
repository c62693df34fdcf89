// Runs tasks on the cores that the process may use.
//
// A core is a slot that either a worker or a waiting thread of the program holds while it runs a task, so
// helping never oversubscribes the machine. Waking a sleeper costs more than a small kernel does, so idle
// workers spin briefly, and a spinner leaves a new task alone for a microsecond: in a loop of launch and
// synchronise, the program's own thread does all the work and makes no system call.
#pragma once

#include <semaphore.h>

#include <map>
#include <mutex>
#include <span>

#include "cpu/device/task.h"

namespace heddle::cpu {

// The tasks that a waiting thread may run. They must be ones that it has to wait for anyway: any other could
// be a kernel that polls for something that this thread does next.
struct HelpScope {
  const Context* context = nullptr;  // any stream of this context, or
  uint64_t stream = 0;               // this stream
  uint64_t lastSequence = 0;

  static HelpScope before(const Task& task) {
    return {nullptr, task.origin().stream, task.origin().sequence};
  }
  bool covers(const Origin& origin) const {
    return (origin.stream == stream || origin.context == context) && origin.sequence <= lastSequence;
  }
};

class Workers {
 public:
  // The first call starts a worker, so that queued work runs even if no other can be started. It throws an
  // Error if that fails.
  static Workers& instance();

  unsigned cores() const { return cores_; }

  // Null entries of `after` are ignored.
  void submit(const TaskPtr& task, std::span<const TaskPtr> after);

  void wait(const Task& task, const HelpScope& scope);

  // From inside Task::run(): this thread is waiting for something, so until it returns its core is another's.
  void releaseCore();

  // Waits until all tasks are done, or are themselves waiting.
  void settle();

 private:
  class Lock;
  struct Runner;

  Workers();

  static void announce(Task& task, std::span<const TaskPtr> after);
  void noteSettling();
  void addEdge(const TaskPtr& before, const TaskPtr& after);
  void makeReady(const TaskPtr& task);
  void complete(TaskPtr task);
  void offer(const TaskPtr& task);
  void withdraw(Task& task);

  TaskPtr chooseForWorker() const;
  TaskPtr chooseForWaiter(const HelpScope& scope) const;
  void execute(const TaskPtr& task, Runner& runner, Lock& lock);
  void vacate(Runner& runner);
  void recruit(unsigned most, Lock& lock);

  void work();
  bool spinForOffer() const;
  bool spinForChange(const Task& task, uint64_t seen) const;
  int startWorker();

  static thread_local Runner* runner_;
  static thread_local const Task* running_;

  const unsigned cores_;
  std::mutex mutex_;
  std::map<std::pair<int, uint64_t>, TaskPtr> offered_;  // by priority, then ticket
  uint64_t lastTicket_ = 0;
  std::vector<TaskPtr> completing_;
  std::vector<const HelpScope*> spinningWaiters_;
  unsigned busyCores_ = 0, busyWorkers_ = 0;
  unsigned spinningWorkers_ = 0, wakingWorkers_ = 0, sleepingWorkers_ = 0, sleepingWaiters_ = 0;
  sem_t wakeups_;
  unsigned settlers_ = 0;
  std::atomic<int> settlings_{0};

  // What spinners read: odd while something is on offer, and different after each new offer.
  alignas(64) std::atomic<uint64_t> offers_{0};
};

}  // namespace heddle::cpu
