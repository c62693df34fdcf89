#include <utility>

#include "cpu/api/entry.h"
#include "cpu/device/capture.h"
#include "cpu/device/stream.h"
#include "cpu/device/thread_state.h"

using namespace heddle;
using namespace heddle::cpu;

namespace {

void checkNodes(const Graph& graph, std::span<const CUgraphNode> nodes) {
  for (CUgraphNode node : nodes) graph.nodeNamed(node);
}

}  // namespace

CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode) {
  return entry([&] { Capture::begin(*Stream::named(stream), mode, nullptr); });
}

// Captured edges are all full dependencies, which are at least as strong as any that edge data asks for.
CUresult cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph, const CUgraphNode* dependencies,
                                     const CUgraphEdgeData*, size_t count, CUstreamCaptureMode mode) {
  return entry([&] {
    auto captured = Stream::named(stream);
    auto nodes = listAt(dependencies, count);
    checkNodes(*resolve<Graph>(graph), nodes);
    Capture::begin(*captured, mode, resolve<Graph>(graph));
    captured->captured.insert(nodes.begin(), nodes.end());
  });
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  return entry([&] {
    auto captured = Stream::named(stream);
    setIfWanted(graph, nullptr);
    require(captured->capture != nullptr, CUDA_ERROR_ILLEGAL_STATE, "the stream is not being captured");
    setIfWanted(graph, captured->capture->end(*captured));
  });
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  return cuStreamGetCaptureInfo_v1(stream, status, nullptr);
}

CUresult cuStreamGetCaptureInfo_v1(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id) {
  return cuStreamGetCaptureInfo_v2(stream, status, id, nullptr, nullptr, nullptr);
}

CUresult cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id,
                                   CUgraph* graph, const CUgraphNode** dependencies, size_t* count) {
  return cuStreamGetCaptureInfo_v3(stream, status, id, graph, dependencies, nullptr, count);
}

CUresult cuStreamGetCaptureInfo_v3(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id,
                                   CUgraph* graph, const CUgraphNode** dependencies,
                                   const CUgraphEdgeData** edges, size_t* count) {
  return entry([&] {
    auto asked = Stream::named(stream);
    const Capture* capture = asked->capture.get();
    require(!asked->implicitCapture(), CUDA_ERROR_STREAM_CAPTURE_IMPLICIT,
            "a stream that the default stream waits for is being captured");
    at(status) = !capture                 ? CU_STREAM_CAPTURE_STATUS_NONE
                 : capture->invalidated() ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                          : CU_STREAM_CAPTURE_STATUS_ACTIVE;
    if (*status != CU_STREAM_CAPTURE_STATUS_ACTIVE) return;
    asked->capturedList.assign(asked->captured.begin(), asked->captured.end());
    asked->capturedEdges.assign(asked->captured.size(), {});
    setIfWanted(id, capture->id);
    setIfWanted(graph, handleOf(*capture->graph));
    setIfWanted(dependencies, asked->capturedList.data());
    setIfWanted(edges, asked->capturedEdges.data());
    setIfWanted(count, asked->captured.size());
  });
}

CUresult cuStreamUpdateCaptureDependencies_v1(CUstream stream, CUgraphNode* dependencies, size_t count,
                                              unsigned int flags) {
  return cuStreamUpdateCaptureDependencies_v2(stream, dependencies, nullptr, count, flags);
}

CUresult cuStreamUpdateCaptureDependencies_v2(CUstream stream, CUgraphNode* dependencies,
                                              const CUgraphEdgeData*, size_t count, unsigned int flags) {
  return entry([&] {
    requireFlags(flags, CU_STREAM_SET_CAPTURE_DEPENDENCIES);
    auto captured = Stream::named(stream);
    require(captured->capture != nullptr, CUDA_ERROR_ILLEGAL_STATE, "the stream is not being captured");
    auto nodes = listAt(dependencies, count);
    checkNodes(*captured->capture->graph, nodes);
    if (flags == CU_STREAM_SET_CAPTURE_DEPENDENCIES) captured->captured.clear();
    captured->captured.insert(nodes.begin(), nodes.end());
  });
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  return entry([&] {
    requireAtMost(at(mode), CU_STREAM_CAPTURE_MODE_RELAXED, "capture mode");
    std::swap(*mode, ThreadState::get().captureMode);
  });
}
