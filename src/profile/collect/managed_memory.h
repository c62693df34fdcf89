// Estimates the migrations of Unified Memory, by keeping for each granule the side where it would be.
//
// Probes show what kernels touch. What the host touches shows in the page tables: managed memory is a shared
// mapping, so its entries can be dropped while the device is idle, without losing data, and later looked for
// in /proc/self/pagemap. Unlike protecting the pages, this leaves system calls on them working.
#pragma once

#include <cuda.h>

#include <map>
#include <mutex>

#include "profile/trace/records.h"

namespace heddle::profile {

class ManagedMemory {
 public:
  static ManagedMemory& instance();

  void add(uint64_t start, uint64_t bytes);
  void remove(uint64_t start);
  void advise(uint64_t start, uint64_t bytes, CUmem_advise advice, bool ofHost);
  void queuePrefetch(CUstream stream, uint64_t start, uint64_t bytes, bool toHost);

  // The device is idle, so whatever is touched from now on is touched by the host.
  void watchHost();

  // Around the device's work, whose pages must not be taken for the host's. The first returns the migration
  // to the host since the last, if there was one.
  std::vector<WorkRecord> useStarted();
  void useEnded();

  // Adds that migration to the trace, when no more work is coming.
  void noteHostUse();

  // Returns the bytes that would migrate for a kernel to use the range.
  uint64_t useOnDevice(uint64_t start, uint64_t bytes);

  static WorkRecord migration(uint64_t bytes, bool toHost,
                              WorkRecord::Kind kind = WorkRecord::Kind::Migration);

 private:
  struct Granule {
    bool onHost = false, onDevice = false;  // neither until first touched, and both if it is read mostly
    bool readMostly = false, prefersHost = false;
  };
  struct Allocation {
    uint64_t end;
    bool watchable;
    std::vector<Granule> granules;
  };

  std::vector<WorkRecord> findHostUse();
  template <class Visit>
  void forEachGranule(uint64_t start, uint64_t bytes, Visit visit);
  static uint64_t move(Granule& granule, uint64_t bytes, bool toHost);

  std::mutex mutex_;
  std::map<uint64_t, Allocation> allocations_;
  bool watching_ = false;
  unsigned users_ = 0;
};

}  // namespace heddle::profile
