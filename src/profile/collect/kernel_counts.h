// Turns what the probes of one kernel tally into counters for launches and for source lines.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "cpu/abi/kernel_code.h"
#include "profile/collect/site_tally.h"

namespace heddle::profile {

// It keeps nothing of the kernel's module, which may be unloaded first.
class KernelCounts {
 public:
  using Tallies = std::vector<SiteTally>;  // by site

  static std::shared_ptr<KernelCounts> of(const cpu::KernelCode& code, const KernelRecord& resources);
  static void writeAllLines();
  // After a module is unloaded, since another may take its addresses.
  static void forgetAll();

  KernelCounts(const cpu::KernelCode& code, KernelRecord resources);

  uint32_t number() const { return number_; }

  // A thread borrows tallies for a launch. They remember patterns from one launch to the next.
  Tallies borrow();
  void giveBack(Tallies tallies, Counters& launch);

  // Adds to the trace what the lines have gained.
  void writeLines();

 private:
  // A site's `slot`, times `factor`, counts towards `counter` of a line.
  struct Term {
    uint32_t line;
    uint8_t slot;
    Counter counter;
    uint64_t factor;
  };
  struct Site {
    uint32_t line = 0;
    std::vector<Term> terms;
  };

  uint32_t lineOf(const ptx::Function& function, const ptx::Instruction& instruction);
  void describeBlock(const cpu::ProbeSite& probe, Site& site);
  void describeAccess(const cpu::ProbeSite& probe, Site& site);

  uint32_t number_;
  std::vector<Site> sites_;
  Tallies blank_;

  std::mutex mutex_;
  std::vector<Tallies> spare_;
  std::vector<LineRecord> lines_;
  std::map<std::pair<std::string, uint32_t>, uint32_t> lineNumbers_;
};

}  // namespace heddle::profile
