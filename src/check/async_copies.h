// Follows one block's cp.async copies to shared memory. The CPU device makes each at once, but a GPU may take
// until the thread has waited for the copy's group.
#pragma once

#include "check/launch.h"
#include "ptx/module.h"

namespace heddle::check {

class AsyncCopies {
 public:
  explicit AsyncCopies(Launch& launch) : launch_(launch) {}

  void start();

  // Of shared memory.
  void access(const RegionAccess& part) {
    if (part.access.site.kind != cpu::ProbeSite::Kind::Store) {
      if (pending_) read(part);
    } else if (isCopy(*part.access.site.instruction)) {
      begin(part);
    }
  }

  // A cp.async instruction that moves no data: a commit, a wait, or an arrival at an mbarrier.
  void control(const cpu::Probe& probe);

 private:
  struct Copy {
    Shadow* shadow;
    uint32_t word, words;
    uint64_t group;
  };
  struct Thread {
    std::vector<Copy> copies;  // the oldest first
    uint64_t groups = 0;       // that it has committed
  };

  static bool isCopy(const ptx::Instruction& store) { return store.opcode == "cp" && !store.has("bulk"); }

  void begin(const RegionAccess& part);
  void read(const RegionAccess& part);
  // Ends the thread's copies of the groups before `group`.
  void complete(uint32_t thread, uint64_t group, bool waited);

  Launch& launch_;
  std::vector<Thread> threads_;  // empty until the first copy
  size_t pending_ = 0;
};

}  // namespace heddle::check
