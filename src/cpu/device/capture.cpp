#include "cpu/device/capture.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "cpu/device/event.h"
#include "cpu/device/stream.h"
#include "cpu/device/thread_state.h"

namespace heddle::cpu {
namespace {

auto& active() {
  static auto& captures = *new std::vector<Capture*>;
  return captures;
}

}  // namespace

void Capture::begin(Stream& stream, CUstreamCaptureMode mode, std::shared_ptr<Graph> graph) {
  static uint64_t lastId = 0;
  requireValue(static_cast<unsigned>(mode) <= CU_STREAM_CAPTURE_MODE_RELAXED,
               "the capture mode is not valid");
  require(!stream.isLegacy(), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
          "the legacy default stream cannot be captured");
  require(!stream.capture, CUDA_ERROR_ILLEGAL_STATE, "the stream is already being captured");
  auto capture = std::make_shared<Capture>();
  capture->id = ++lastId;
  capture->ownsGraph_ = !graph;
  capture->graph = graph ? std::move(graph) : create<Graph>();
  capture->mode_ = mode;
  capture->thread_ = &ThreadState::get();
  capture->join(stream);
  active().push_back(capture.get());
}

void Capture::join(Stream& stream) {
  stream.capture = shared_from_this();
  streams_.push_back(stream.shared_from_this());
}

void Capture::leave() {
  std::erase(active(), this);
  for (const auto& stream : std::exchange(streams_, {})) {
    stream->captured.clear();
    stream->capture.reset();
  }
}

void Capture::abandon() {
  auto self = shared_from_this();
  if (ownsGraph_) graph->destroy();
  leave();
}

// Whether everything that the other streams did comes before the origin's last nodes.
bool Capture::isJoinedInto(const Stream& origin) const {
  if (streams_.size() == 1) return true;
  std::unordered_set<const Node*> reached;
  std::vector<const Node*> open;
  for (CUgraphNode handle : origin.captured) open.push_back(find<Node>(handle).get());
  while (!open.empty()) {
    const Node* node = open.back();
    open.pop_back();
    if (node && reached.insert(node).second)
      for (const Node::Edge& edge : node->dependencies) open.push_back(edge.node);
  }
  for (const auto& stream : streams_)
    for (CUgraphNode handle : stream->captured)
      if (!reached.contains(find<Node>(handle).get())) return false;
  return true;
}

CUgraph Capture::end(Stream& stream) {
  auto self = shared_from_this();
  if (!beganIn(stream))
    invalidate(CUDA_ERROR_STREAM_CAPTURE_UNMATCHED, "the capture began in another stream");
  try {
    require(mode_ == CU_STREAM_CAPTURE_MODE_RELAXED || thread_ == &ThreadState::get(),
            CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD, "the capture began in another thread");
    throwIfInvalidated();
    require(
        isJoinedInto(stream), CUDA_ERROR_STREAM_CAPTURE_UNJOINED,
        "the stream where the capture began has not waited for all the work of the streams that joined it");
  } catch (const Failure&) {
    abandon();
    throw;
  }
  leave();
  return handleOf(*std::exchange(graph, nullptr));
}

void Capture::abandonAllIn(const Context& context) {
  for (Capture* capture : std::vector(active()))
    if (std::ranges::any_of(capture->streams_,
                            [&](const auto& stream) { return stream->context == &context; }))
      capture->abandon();
}

Capture* Capture::ofBlockingStreamIn(const Context& context) {
  for (Capture* capture : active())
    for (const auto& stream : capture->streams_)
      if (stream->context == &context && stream->blocking()) return capture;
  return nullptr;
}

bool Capture::anyActive() { return !active().empty(); }

void Capture::checkUnsafeCall(const char* action) {
  if (!anyActive()) return;
  const ThreadState& thread = ThreadState::get();
  if (thread.captureMode == CU_STREAM_CAPTURE_MODE_RELAXED) return;
  for (Capture* capture : active()) {
    bool bothGlobal = capture->mode_ == CU_STREAM_CAPTURE_MODE_GLOBAL &&
                      thread.captureMode == CU_STREAM_CAPTURE_MODE_GLOBAL;
    if (capture->thread_ == &thread ? capture->mode_ != CU_STREAM_CAPTURE_MODE_RELAXED : bothGlobal)
      capture->refuse(action);
  }
}

void Capture::checkWaitFor(const Context& context) {
  for (Capture* capture : active())
    if (capture->streams_[0]->context == &context) capture->refuse("waiting for the device");
}

void Capture::add(Stream& stream, Operation operation) {
  throwIfInvalidated();
  std::vector<CUgraphNode> after(stream.captured.begin(), stream.captured.end());
  stream.captured = {handleOf(graph->add(std::move(operation), after))};
}

void Capture::record(Stream& stream, Event& event) {
  throwIfInvalidated();
  event.capture = shared_from_this();
  event.captured = stream.captured;
}

void Capture::wait(Stream& stream, const Event& event) {
  Capture* capture = event.capture.get();
  if (!capture) {
    if (event.marker())
      stream.capture->invalidate(
          CUDA_ERROR_STREAM_CAPTURE_ISOLATION,
          "a captured stream cannot wait for an event that was recorded outside the capture");
    return;
  }
  requireValue(!capture->ended(), "the event was last recorded in a capture that has ended");
  capture->throwIfInvalidated();
  if (stream.isLegacy())
    capture->invalidate(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT,
                        "the legacy default stream cannot join a capture");
  if (!stream.capture) capture->join(stream);
  if (stream.capture.get() != capture)
    stream.capture->invalidate(CUDA_ERROR_STREAM_CAPTURE_MERGE,
                               "the stream and the event are in different captures");
  stream.captured.insert(event.captured.begin(), event.captured.end());
}

void Capture::invalidate(CUresult status, const std::string& reason) {
  if (!invalidated()) failure_ = reason;
  throw Failure(status, "{}", reason);
}

void Capture::refuse(const char* action) {
  invalidate(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
             format("{} is not allowed during stream capture", action));
}

void Capture::throwIfInvalidated() const {
  require(!invalidated(), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, "the capture has failed, because {}",
          failure_);
}

}  // namespace heddle::cpu
