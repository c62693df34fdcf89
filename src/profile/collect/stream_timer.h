// Events around a piece of queued work. They say when it is done, and on a GPU when it ran.
#pragma once

#include <cuda.h>

#include <cstdint>
#include <optional>

namespace heddle::profile {

class StreamTimer {
 public:
  struct Times {
    uint64_t start, duration;
  };

  // Called before and after the work is queued.
  void start(CUstream stream, bool measures);
  void stop(CUstream stream);

  // Work that has failed is done too.
  bool isDone(bool waits) const;

  // Gives the events back. Timers are read in the order in which they started, by one thread at a time.
  std::optional<Times> read();

  // Before a context is destroyed, once every timer has been read.
  static void releaseEvents();

 private:
  CUcontext context_ = nullptr;
  CUevent start_ = nullptr, stop_ = nullptr;
};

}  // namespace heddle::profile
