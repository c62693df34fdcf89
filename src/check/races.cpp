#include "check/races.h"

#include <cstring>

#include "ptx/module.h"

namespace heddle::check {
namespace {

using cpu::kWarpSize;
using AccessKind = cpu::ProbeSite::Kind;
using Ordering = cpu::ProbeSite::Ordering;

constexpr uint32_t kWholeWord = 15;

// These two handle a row of words that all pass the quick test, in loops that vectorise. Each thread has
// 1 << shift of the words.
[[gnu::always_inline]] inline bool storeRow(const QuickOrder quick, int64_t own, unsigned shift,
                                            int64_t count, int64_t* __restrict writes,
                                            const int64_t* __restrict reads,
                                            const int64_t* __restrict others) {
  int64_t passed = 0;
  for (int64_t i = 0; i < count; ++i) {
    int64_t record = own + (i >> shift << Record::kThreadShift);
    passed += quick.holds(writes[i], record) & quick.holds(reads[i], record) & quick.holds(others[i], record);
  }
  if (passed != count) return false;
  for (int64_t i = 0; i < count; ++i) writes[i] = own + (i >> shift << Record::kThreadShift);
  return true;
}

[[gnu::always_inline]] inline bool loadRow(const QuickOrder quick, int64_t own, unsigned shift, int64_t count,
                                           const int64_t* __restrict writes, int64_t* __restrict reads,
                                           int64_t* __restrict others) {
  int64_t passed = 0, replaceable = 0;
  for (int64_t i = 0; i < count; ++i) {
    int64_t record = own + (i >> shift << Record::kThreadShift);
    passed += quick.holds(writes[i], record);
    replaceable += quick.holds(reads[i], record);
  }
  if (passed != count || (replaceable && replaceable != count)) return false;
  int64_t* records = replaceable ? reads : others;
  for (int64_t i = 0; i < count; ++i) records[i] = own + (i >> shift << Record::kThreadShift);
  return true;
}

class RaceChecker {
 public:
  RaceChecker(Launch& launch, const RegionAccess& part)
      : launch_(launch),
        part_(part),
        site_(part.access.site),
        shadow_(part.region.shadow),
        quick_(launch.order.quick(part.isShared())),
        own_(Record::pack(launch.order.block().now, launch.numberOf(site_), part.thread(0))) {}

  [[gnu::always_inline]] void run() {
    if (site_.kind == AccessKind::Store)
      runAs<AccessKind::Store>();
    else if (site_.kind == AccessKind::Load && !shadow_.hasAtomics)
      runAs<AccessKind::Load>();
    else
      runAs<AccessKind::Atomic>();
  }

  // Flags pass on what their writer knew, so they are read and written apart from the checks.
  void runAsFlag() {
    ThreadOrder& order = launch_.order;
    const uint32_t warp = part_.access.warp;
    const bool reads = site_.kind != AccessKind::Store, writes = site_.kind != AccessKind::Load;
    if (reads && site_.use.wanted && shadow_.releases)
      forEachLane(part_.lanes, [&](unsigned lane) {
        order.acquire(warp, lane, shadow_.releases[part_.offset(lane) / 4]);
      });
    afterFence_ = site_.ordering == Ordering::Weak;
    if (afterFence_) own_ = withManner(own_, Site::Manner::AfterFence);
    run();
    if (writes && order.block().hasFenced && !onlyArrivesAtGridBarrier()) {
      Time* releases = shadow_.releases.allocate(part_.region.bytes / 4 + 1);
      forEachLane(part_.lanes, [&](unsigned lane) { releases[part_.offset(lane) / 4] = order.block().now; });
    }
    if (reads && site_.use.wanted) order.observe(warp, part_.lanes);
  }

 private:
  template <AccessKind kind>
  [[gnu::always_inline]] void runAs() {
    if (kind == AccessKind::Atomic && site_.kind == kind) {
      shadow_.hasAtomics = true;
      own_ |= Record::kAtomicBit;
    }
    uint32_t lanes = kind == AccessKind::Atomic ? part_.lanes : checkRows(kind);
    if (!lanes) return;
    if (kind == AccessKind::Load) lanes = withoutEchoes(lanes);
    const QuickOrder quick = quick_;
    const int64_t own = own_;
    const uint64_t bytes = part_.bytes, start = part_.region.start;
    const uint64_t* addresses = part_.access.operands[0];
    int64_t *writes = shadow_.writes.get(), *reads = shadow_.reads.get(), *others = shadow_.otherReads.get();
    auto visit = [&](unsigned lane, uint64_t word, uint32_t mask) __attribute__((always_inline)) {
      int64_t record = own + Record::pack(0, 0, lane, mask);
      if (kind == AccessKind::Store) {
        bool ordered = quick.holds(writes[word], record) & quick.holds(reads[word], record) &
                       quick.holds(others[word], record);
        writes[word] = ordered ? record : storeSlowly(lane, word, record);
        return;
      }
      if (!quick.holds(writes[word], record)) compare(lane, {writes[word]}, record);
      if (kind == AccessKind::Atomic)
        for (int64_t earlier : {reads[word], others[word]})
          if (((earlier ^ record) & Record::kAtomicBit || hasNarrowScope(earlier)) &&
              !quick.holds(earlier, record))
            compare(lane, {earlier}, record);
      (quick.holds(reads[word], record) ? reads : others)[word] = record;
    };
    if (bytes == 4 && start % 4 == 0)
      forEachLane(lanes, [&](unsigned lane) __attribute__((always_inline)) {
        visit(lane, (addresses[lane] - start) / 4, kWholeWord);
      });
    else
      forEachLane(lanes, [&](unsigned lane) __attribute__((always_inline)) {
        forEachWord(addresses[lane] - start, bytes,
                    [&](uint64_t word, uint32_t mask)
                        __attribute__((always_inline)) { visit(lane, word, mask); });
      });
  }

  // Returns the lanes that are left. A block that is 16 wide gives each half of a warp a row.
  [[gnu::always_inline]] uint32_t checkRows(AccessKind kind) const {
    constexpr unsigned kHalf = kWarpSize / 2;
    if (part_.contiguous) {
      bool done = part_.bytes == 4 ? checkRow(kind, 0, kWarpSize, 0)
                                   : checkRow(kind, 0, kWarpSize, std::countr_zero(part_.bytes / 4));
      return done ? 0 : part_.lanes;
    }
    uint32_t left = part_.lanes;
    for (unsigned first : {0u, kHalf}) {
      const uint32_t half = ((1u << kHalf) - 1) << first;
      const uint64_t* addresses = part_.access.operands[0] + first;
      if (part_.bytes != 4 || (left & half) != half || addresses[1] != addresses[0] + 4 ||
          part_.offset(first) % 4)
        continue;
      uint64_t stray = 0;
      for (uint64_t lane = 0; lane < kHalf; ++lane) stray |= addresses[lane] ^ (addresses[0] + 4 * lane);
      if (!stray && checkRow(kind, first, kHalf, 0)) left &= ~half;
    }
    return left;
  }

  [[gnu::always_inline]] bool checkRow(AccessKind kind, unsigned first, unsigned lanes,
                                       unsigned shift) const {
    uint64_t word = part_.offset(first) / 4;
    int64_t own = own_ + Record::pack(0, 0, first, kWholeWord), count = lanes << shift;
    int64_t *writes = &shadow_.writes[word], *reads = &shadow_.reads[word],
            *others = &shadow_.otherReads[word];
    return kind == AccessKind::Store ? storeRow(quick_, own, shift, count, writes, reads, others)
                                     : loadRow(quick_, own, shift, count, writes, reads, others);
  }

  // Of neighbouring lanes that read one address, the first and the last stand for all.
  [[gnu::always_inline]] uint32_t withoutEchoes(uint32_t lanes) const {
    const cpu::Access& access = part_.access;
    uint64_t likeNext = 0;
    if (access.lowest == access.highest)
      likeNext = ~0u;
    else if (access.address(0) == access.address(1))
      for (uint64_t lane = 0; lane + 1 < kWarpSize; ++lane)
        likeNext |= uint64_t{access.address(lane) == access.address(lane + 1)} << lane;
    likeNext &= lanes & lanes >> 1;
    return lanes & ~(likeNext & likeNext << 1);
  }

  // A block that is slow to leave grid.sync() must not learn from those that have reached the next one. So
  // only the update that opens the barrier counts, and not the arrivals, which add one.
  bool onlyArrivesAtGridBarrier() const {
    return site_.kind == AccessKind::Atomic && part_.access.operands[1][std::countr_zero(part_.lanes)] == 1 &&
           part_.region.name.starts_with("_ZZN8__heddle11gridBarrier");
  }

  bool hasNarrowScope(int64_t earlier) const {
    return !part_.isShared() && (earlier & Record::kAtomicBit) &&
           (site_.scope == cpu::ProbeSite::Scope::Block ||
            launch_.state.sites[Record{earlier}.site()].blockScope);
  }

  int64_t withManner(int64_t record, Site::Manner manner) const {
    return record - Record{record}.site() + launch_.state.sites.numberOf(site_, manner);
  }

  Order orderOf(unsigned lane, Record earlier, Record own) const {
    if (!(earlier.bytes() & own.bytes()) || quick_.holds(earlier.bits, own.bits)) return Order::Ordered;
    bool strong = launch_.state.sites[earlier.site()].strong;
    // Two such accesses are judged as a pair, whatever they read.
    return launch_.order.order(earlier, strong && site_.ordering == Ordering::Weak, part_.thread(lane),
                               part_.isShared());
  }

  [[gnu::noinline]] void compare(unsigned lane, Record earlier, int64_t own, bool sameValue = false,
                                 bool readFirst = false) const {
    if (Order order = orderOf(lane, earlier, {own}); order != Order::Ordered)
      judge(launch_, {part_, lane, earlier, order, sameValue, readFirst, afterFence_});
  }

  // The lanes before this one in the same instruction have not reached memory yet.
  bool writesSameValue(unsigned lane, Record earlier, Record own) const {
    const cpu::Access& access = part_.access;
    if (site_.instruction->opcode != "st") return true;  // its probe has no value
    unsigned other = earlier.thread() % kWarpSize;
    const void* present = part_.isShared() ? launch_.block->shared + access.address(lane)
                                           : reinterpret_cast<std::byte*>(access.address(lane));
    if (earlier.time() == own.time() && earlier.thread() / kWarpSize == access.warp && other < lane &&
        part_.lanes >> other & 1 && access.address(other) == access.address(lane))
      present = &access.operands[1][other];
    return std::memcmp(present, &access.operands[1][lane], std::min(part_.bytes, 8u)) == 0;
  }

  // Returns the record to keep.
  [[gnu::noinline]] int64_t storeSlowly(unsigned lane, uint64_t word, int64_t own) {
    Record written{shadow_.writes[word]}, reads[] = {{shadow_.reads[word]}, {shadow_.otherReads[word]}};
    bool readFirst = false, sameValue = false;
    for (Record read : reads)
      readFirst |= read.bits && (read.time() >= launch_.order.block().barrier) &&
                   read.thread() / kWarpSize == part_.access.warp;
    if (Order order = orderOf(lane, written, {own}); order != Order::Ordered) {
      sameValue = writesSameValue(lane, written, {own});
      judge(launch_, {part_, lane, written, order, sameValue, readFirst, afterFence_});
    }
    for (Record read : reads) compare(lane, read, own, sameValue);
    return sameValue ? withManner(own, Site::Manner::SameValue) : own;
  }

  Launch& launch_;
  const RegionAccess& part_;
  const cpu::ProbeSite& site_;
  Shadow& shadow_;
  const QuickOrder quick_;
  int64_t own_;
  bool afterFence_ = false;
};

void checkAnywhere(Launch& launch, const RegionAccess& part) { RaceChecker(launch, part).run(); }

#if defined(__x86_64__)
[[gnu::target("avx2,bmi,bmi2")]] void checkWithAvx2(Launch& launch, const RegionAccess& part) {
  RaceChecker(launch, part).run();
}
const auto checkPlainAccess =
    (__builtin_cpu_init(), __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) ? checkWithAvx2
                                                                                             : checkAnywhere;
#else
const auto checkPlainAccess = checkAnywhere;
#endif

}  // namespace

void checkForRaces(Launch& launch, const RegionAccess& part) {
  using Strength = ThreadOrder::Strength;
  const cpu::ProbeSite& site = part.access.site;
  ThreadOrder::Block& block = launch.order.block();
  // A lone plain store after a fence may be a flag, or the release of a lock.
  bool mayBeFlag = site.kind == AccessKind::Store && block.hasFenced && !block.accessedSinceFence &&
                   std::has_single_bit(part.lanes);
  block.accessedSinceFence |= site.ordering == Ordering::Weak || site.kind == AccessKind::Store;
  if (site.ordering == Ordering::Weak && !mayBeFlag) return checkPlainAccess(launch, part);

  const uint32_t warp = part.access.warp;
  if (site.kind != AccessKind::Load &&
      (site.ordering == Ordering::Release || site.ordering == Ordering::AcquireRelease))
    launch.order.fence(warp, part.lanes,
                       site.scope == cpu::ProbeSite::Scope::Block ? Strength::Block : Strength::Device);
  bool swaps = site.kind == AccessKind::Atomic &&
               (launch.siteOf(site).action == Site::Action::Swap || hasModifier(site, "exch"));
  uint32_t& locking = block.warps[warp].locking;
  if ((swaps || site.kind == AccessKind::Store) && (locking & part.lanes) && block.accessedSinceFence)
    launch.order.fence(warp, locking & part.lanes, Strength::Lock);
  if (swaps && site.use.wanted) locking |= part.lanes;
  RaceChecker(launch, part).runAsFlag();
}

}  // namespace heddle::check
