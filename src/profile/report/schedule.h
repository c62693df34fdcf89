// When one process's work would run on a GPU. The host keeps the time that it really spent between calls, and
// waits as long as the estimated work takes. Times are seconds.
#pragma once

#include <map>
#include <unordered_map>

#include "profile/trace/records.h"

namespace heddle::profile {

class Schedule {
 public:
  // `origin` is when the first process started.
  explicit Schedule(uint64_t origin) : origin_(origin) {}

  // Returns when the call begins. Its work follows, and then the next call.
  double begin(const CallRecord& call);

  // Returns when the work starts. `share` is the part of its engine that it takes.
  double place(const WorkRecord& work, double seconds, double share);

  // When the latest call returns.
  double host() const { return host_; }

 private:
  struct Busy {
    double start, share;
  };
  using Engine = std::multimap<double, Busy>;  // by end

  struct Device {
    Engine compute, toDevice, toHost;
    double legacy = 0, blocking = 0, all = 0;  // when those streams are done
  };

  double streamReady() const;
  void occupyStream(double until);

  uint64_t origin_, lastReturn_ = 0;
  double host_ = 0;
  bool polling_ = false;
  CallRecord call_;
  std::map<uint32_t, Device> devices_;
  std::unordered_map<uint64_t, double> streams_, events_;  // when each is done, if that is still to come
  size_t pruneAt_ = 4096;
};

}  // namespace heddle::profile
