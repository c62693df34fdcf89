// What one thread has seen at one probe. This is the profiler's hot path.
#pragma once

#include <optional>
#include <vector>

#include "cpu/abi/probe.h"
#include "profile/collect/access_cost.h"
#include "profile/collect/footprint.h"
#include "profile/collect/merged_accesses.h"
#include "profile/trace/records.h"

namespace heddle::profile {

AccessKind accessKindOf(const cpu::ProbeSite& site, bool shared);

class SiteTally {
 public:
  // An access has requests, cost and ideal cost for each space.
  enum Slot : uint8_t {
    Runs = 0,
    Lanes = 1,
    Splits = 2,
    Alone = 3,
    Global = 0,
    Shared = 3,
    Lines = 6,
    Local = 7,
    Turns = 8,
    kSlots
  };

  SiteTally(const cpu::ProbeSite& site, MergedAccess merged);

  void reached(const cpu::Probe& probe);
  void accessed(const cpu::Access& access, Footprint::Marker& footprint);

  // The worst access, if it has changed.
  std::optional<Sample> takeSample();

  std::array<uint64_t, kSlots> slots{};

 private:
  // Warps mostly repeat one arrangement of lanes at different addresses, and its cost then depends only on
  // where in a line it starts.
  struct Pattern {
    struct Priced {
      uint64_t sectors;  // a bit for each, from the lowest on, if they fit
      AccessCost cost;
      uint8_t start;
    };

    uint64_t offsets[cpu::kWarpSize];  // from the lowest address
    uint32_t lanes = 0;
    cpu::MemorySpace space{};
    bool contiguous = false;
    uint32_t priced = 0;  // a bit for each of `prices`
    Priced prices[32];
    Sample worst;
    bool worsened = false;
  };

  [[gnu::noinline]] void accessedAsPattern(const cpu::Access& access, unsigned width,
                                           Footprint::Marker& footprint);
  [[gnu::noinline]] void price(const cpu::Access& access, Pattern::Priced& priced, unsigned width);
  [[gnu::noinline]] void accessedInBulk(const cpu::Access& access, Footprint::Marker& footprint);

  std::vector<Pattern> pattern_;  // one, for an access
  MergedAccess merged_;
  Footprint::Use use_;
  bool combines_, isMatrix_, isBulk_;
  bool hasSample_ = false;
};

}  // namespace heddle::profile
