// A unit of queued work, which starts when the tasks before it are done.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace heddle::cpu {

class Context;
class Task;
struct ObservedTask;
struct TaskNote;
using TaskPtr = std::shared_ptr<Task>;

// Whom a task works for. What a task starts in turn (a graph's nodes, child grids) has the same origin.
struct Origin {
  Context* context = nullptr;
  uint64_t stream = 0;
  uint64_t sequence = 0;  // increases with each call that queues work
  int priority = 0;       // lower goes first
  unsigned depth = 0;     // how many grids are waiting for it, each the parent of the next
};

class Task {
 public:
  enum class Kind {
    Marker,    // has nothing to run, and notes the time
    Compute,   // keeps up to `width` cores busy
    Blocking,  // may sleep or call the program, so it gets a worker but no core
  };

  explicit Task(const Origin& origin, Kind kind = Kind::Marker, unsigned width = 1)
      : origin_(origin), kind_(kind), width_(width) {}
  virtual ~Task() = default;

  // Called on up to `width` threads at once. Each returns when there is no more work to start.
  virtual void run() {}

  // Called once they all have. If it returns a task, this one runs again after that instead of being done.
  virtual TaskPtr finish() { return nullptr; }

  // For an observer, before the task is queued.
  virtual void describe(ObservedTask&) const {}
  TaskNote* note() const { return note_.get(); }

  const Origin& origin() const { return origin_; }
  bool done() const { return done_.load(std::memory_order_acquire); }
  std::chrono::steady_clock::time_point doneAt() const { return doneAt_; }  // of a marker

 private:
  friend class Workers;

  Origin origin_;
  Kind kind_;
  unsigned width_;
  std::atomic<int> done_{0};
  std::shared_ptr<TaskNote> note_;
  std::once_flag announced_;

  // Guarded by the workers' lock.
  unsigned awaited_ = 0;  // tasks before this one that are not done
  unsigned active_ = 0;   // threads in run()
  uint64_t ticket_ = 0;   // its place among the offers, or zero if no more threads may join
  std::vector<TaskPtr> successors_;
  std::chrono::steady_clock::time_point doneAt_;
};

// Tells the observer, if any, that the program now knows the task to be done.
void noteSynchronized(const TaskPtr& task);

inline bool isDone(const TaskPtr& task) { return !task || task->done(); }

}  // namespace heddle::cpu
