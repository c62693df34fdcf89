// Stream capture: work that is queued in the capturing streams becomes a graph's nodes.
#pragma once

#include "cpu/device/graph.h"

namespace heddle::cpu {

class Stream;
struct ThreadState;

class Capture final : public std::enable_shared_from_this<Capture> {
 public:
  // `graph` is the program's, or null for a new one.
  static void begin(Stream& stream, CUstreamCaptureMode mode, std::shared_ptr<Graph> graph);
  CUgraph end(Stream& stream);

  // Ends it with no result.
  void abandon();
  static void abandonAllIn(const Context& context);

  static bool anyActive();
  static Capture* ofBlockingStreamIn(const Context& context);

  // For calls that could disturb a capture, and which the capture modes therefore forbid.
  static void checkUnsafeCall(const char* action);
  static void checkWaitFor(const Context& context);

  void add(Stream& stream, Operation operation);
  void record(Stream& stream, Event& event);

  // Makes a stream wait for an event, when at least one of them is being captured.
  static void wait(Stream& stream, const Event& event);

  [[noreturn]] void invalidate(CUresult status, const std::string& reason);
  [[noreturn]] void refuse(const char* action);
  bool invalidated() const { return !failure_.empty(); }
  bool ended() const { return streams_.empty(); }
  bool beganIn(const Stream& stream) const { return streams_[0].get() == &stream; }
  void throwIfInvalidated() const;

  uint64_t id = 0;
  std::shared_ptr<Graph> graph;

 private:
  void join(Stream& stream);
  void leave();
  bool isJoinedInto(const Stream& origin) const;

  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_GLOBAL;
  const ThreadState* thread_ = nullptr;
  bool ownsGraph_ = false;
  std::vector<std::shared_ptr<Stream>> streams_;  // the origin first
  std::string failure_;
};

}  // namespace heddle::cpu
