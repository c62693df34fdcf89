#pragma once

#include <set>

#include "cpu/device/launch_attributes.h"
#include "cpu/device/object.h"
#include "cpu/device/operation.h"

namespace heddle::cpu {

class Capture;

class Stream final : public Object, public std::enable_shared_from_this<Stream> {
 public:
  using Handle = CUstream;
  static constexpr const char* kNoun = "stream";

  Stream(Context* context, unsigned flags, int priority);

  // Understands the default streams' handles too. Throws if the stream's context has failed.
  static std::shared_ptr<Stream> named(CUstream handle);

  // Queues the operation, or adds it to the graph being captured.
  void enqueue(Operation operation);

  // In a capture, these two make edges and not nodes.
  void record(std::shared_ptr<Event> event);
  void wait(std::shared_ptr<Event> event);

  // Queues what `submit(origin, after)` hands the workers; it returns the last of those tasks.
  template <class Submit>
  void enqueueTasks(Submit submit) {
    auto after = predecessors();
    last_ = submit(nextOrigin(), std::span<const TaskPtr>(after.empty() ? std::span(&last_, 1) : after));
    noteWork();
  }

  // Called last by what has just queued a launch. As on a GPU, the program cannot run far ahead of a
  // stream.
  void throttle(size_t launches = 1);

  // Whether new work could start at once.
  bool idle();
  void synchronize();

  // If the stream is the legacy one, the capture of a stream that it would wait for; and a check that there
  // is none.
  Capture* implicitCapture() const;
  void checkImplicitCapture() const;
  // The same, and ends the stream's own capture in failure. `action` names what cannot be captured.
  void forbidCapture(const char* action) const;

  const TaskPtr& last() const { return last_; }
  bool blocking() const { return !(flags & CU_STREAM_NON_BLOCKING); }
  bool isLegacy() const;
  bool isStale() const;  // its context has been destroyed or reset
  Origin nextOrigin();
  static uint64_t lastSequence();

  const unsigned flags;
  int priority;
  LaunchAttributes attributes;
  bool isListed = false;  // by its context, as one that may have work

  std::shared_ptr<Capture> capture;
  std::set<CUgraphNode> captured;  // what the next captured node will depend on

  // The same, for the program to read.
  std::vector<CUgraphNode> capturedList;
  std::vector<CUgraphEdgeData> capturedEdges;

 private:
  // All that new work waits for, or nothing if that is only last_.
  std::vector<TaskPtr> predecessors();
  void requireUsable() const;
  void noteWork();

  const uint64_t incarnation_;
  TaskPtr last_;
  TaskPtr milestone_;
  size_t sinceMilestone_ = 0;
};

// Waits for a task, helping with its stream, where the API promises the program no such thing.
void await(const TaskPtr& task);

// Waits for a task, then prints what kernels have printed and throws their failure.
void synchronizeWith(TaskPtr task, Context& context);

}  // namespace heddle::cpu
