// What the Driver API keeps for each of the program's threads.
#pragma once

#include <cuda.h>

#include <memory>
#include <vector>

namespace heddle::cpu {

class Context;
class Stream;

struct ThreadState {
  static ThreadState& get();

  std::vector<Context*> contexts;
  std::vector<std::shared_ptr<Stream>> streams;  // its own default stream in each context
  bool defaultsToOwnStream = false;              // during a call to a per-thread twin
  bool isInCallback = false;
  CUstreamCaptureMode captureMode = CU_STREAM_CAPTURE_MODE_GLOBAL;
};

// As on a GPU. The call could wait for the callback that made it.
void requireOutsideCallback();

}  // namespace heddle::cpu
