// One line on a terminal that says how far the kernels are. It shows only in runs of over a second.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <string>

namespace heddle::profile {

class Progress {
 public:
  struct Launch {
    std::string kernel;
    uint64_t blocks;
    std::atomic<uint64_t> finished{0};
  };

  static Progress& instance();

  void started(std::shared_ptr<Launch> launch);

  // The program is about to go on, and may print. In a quick loop of launches the line stays unless `surely`.
  void clear(bool surely = false);

 private:
  void draw();
  void erase();

  std::mutex mutex_;
  std::shared_ptr<Launch> latest_;
  uint64_t launches_ = 0, drawnLaunches_ = 0;
  bool shown_ = false;
  std::chrono::steady_clock::time_point lastCleared_;
};

}  // namespace heddle::profile
