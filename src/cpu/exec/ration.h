// A system call costs as much as a small launch and the wait for it. So a check that needs one is made
// every time, except in a long burst of launches, where it is made every 50 microseconds.
#pragma once

#include <algorithm>
#include <chrono>

namespace heddle::cpu {

class Ration {
 public:
  bool allows() {
    constexpr std::chrono::microseconds kInterval(50);
    constexpr int kMostSaved = 256;
    auto now = std::chrono::steady_clock::now();
    if (now < next_) return false;
    next_ = std::max(next_, now - kMostSaved * kInterval) + kInterval;
    return true;
  }

 private:
  std::chrono::steady_clock::time_point next_;
};

}  // namespace heddle::cpu
