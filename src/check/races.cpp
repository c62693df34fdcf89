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
[[gnu::always_inline]] inline bool storeRow(const auto quick, int64_t own, unsigned shift, int64_t count,
                                            int64_t* __restrict writes, const int64_t* __restrict reads,
                                            const int64_t* __restrict others) {
  int64_t passed = -1;
  for (int64_t i = 0; i < count; ++i) {
    int64_t record = own + (i >> shift << Record::kThreadShift);
    passed &= quick.test(writes[i], record) & quick.test(reads[i], record) & quick.test(others[i], record);
  }
  if (passed >= 0) return false;
  for (int64_t i = 0; i < count; ++i) writes[i] = own + (i >> shift << Record::kThreadShift);
  return true;
}

[[gnu::always_inline]] inline bool loadRow(const auto quick, int64_t own, unsigned shift, int64_t count,
                                           const int64_t* __restrict writes, int64_t* __restrict reads,
                                           int64_t* __restrict others) {
  int64_t passed = -1, allReplaceable = -1, anyReplaceable = 0;
  for (int64_t i = 0; i < count; ++i) {
    int64_t record = own + (i >> shift << Record::kThreadShift), replaceable = quick.test(reads[i], record);
    passed &= quick.test(writes[i], record);
    allReplaceable &= replaceable;
    anyReplaceable |= replaceable;
  }
  if (passed >= 0) return false;
  if (allReplaceable < 0 || anyReplaceable >= 0) {
    int64_t* records = allReplaceable < 0 ? reads : others;
    for (int64_t i = 0; i < count; ++i) records[i] = own + (i >> shift << Record::kThreadShift);
    return true;
  }
  for (int64_t i = 0; i < count; ++i) {
    int64_t record = own + (i >> shift << Record::kThreadShift), read = reads[i], other = others[i];
    bool replaceable = quick.test(read, record) < 0;
    reads[i] = replaceable ? record : read;
    others[i] = replaceable ? other : record;
  }
  return true;
}

template <class QuickOrder>
class RaceChecker {
 public:
  // `afterFence` marks a plain store that is meant as a flag.
  RaceChecker(Launch& launch, const RegionAccess& part, QuickOrder quick, bool afterFence)
      : launch_(launch),
        part_(part),
        site_(part.access.site),
        shadow_(part.region.shadow),
        quick_(quick),
        own_(Record::pack(launch.order.block().now, launch.numberOf(site_), part.thread(0))),
        afterFence_(afterFence) {
    if (afterFence) own_ = withManner(own_, Site::Manner::AfterFence);
  }

  [[gnu::always_inline]] void run() {
    if (site_.kind == AccessKind::Store)
      runAs<AccessKind::Store>();
    else if (site_.kind == AccessKind::Load && !shadow_.hasAtomics)
      runAs<AccessKind::Load>();
    else
      runAs<AccessKind::Atomic>();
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
        int64_t ordered = quick.test(writes[word], record) & quick.test(reads[word], record) &
                          quick.test(others[word], record);
        writes[word] = ordered < 0 ? record : storeSlowly(lane, word, record);
        return;
      }
      if (quick.test(writes[word], record) >= 0) compare(lane, {writes[word]}, record);
      if (kind == AccessKind::Atomic)
        for (int64_t earlier : {reads[word], others[word]})
          if (((earlier ^ record) & Record::kAtomicBit || hasNarrowScope(earlier)) &&
              quick.test(earlier, record) >= 0)
            compare(lane, {earlier}, record);
      (quick.test(reads[word], record) < 0 ? reads : others)[word] = record;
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

  bool hasNarrowScope(int64_t earlier) const {
    return !part_.isShared() && (earlier & Record::kAtomicBit) &&
           (site_.scope == cpu::ProbeSite::Scope::Block ||
            launch_.state.sites[Record{earlier}.site()].blockScope);
  }

  int64_t withManner(int64_t record, Site::Manner manner) const {
    return record - Record{record}.site() + launch_.state.sites.numberOf(site_, manner);
  }

  Order orderOf(unsigned lane, Record earlier, Record own) const {
    if (!(earlier.bytes() & own.bytes()) || quick_.test(earlier.bits, own.bits) < 0) return Order::Ordered;
    if (earlier.time() < launch_.task.firstTime)
      if (Period met = launch_.state.tasks.periodBefore(launch_.task, earlier.time()); met.end) {
        launch_.lastMet[site_.index] = met;
        return Order::Ordered;
      }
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
  const bool afterFence_;
};

[[gnu::always_inline]] inline void compareInlined(Launch& launch, const RegionAccess& part, bool afterFence) {
  const ThreadOrder& order = launch.order;
  if (part.isShared())
    RaceChecker(launch, part, order.quickInShared(), afterFence).run();
  else
    RaceChecker(launch, part, order.quickInGlobal(launch.lastMet[part.access.site.index]), afterFence).run();
}

[[gnu::noinline]] void compareAnywhere(Launch& launch, const RegionAccess& part, bool afterFence) {
  compareInlined(launch, part, afterFence);
}

#if defined(__x86_64__)
[[gnu::target("avx2,bmi,bmi2")]] void compareWithAvx2(Launch& launch, const RegionAccess& part,
                                                      bool afterFence) {
  compareInlined(launch, part, afterFence);
}
const auto compareAndRecord =
    (__builtin_cpu_init(), __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        ? compareWithAvx2
        : compareAnywhere;
#else
const auto compareAndRecord = compareAnywhere;
#endif

// A release is a fence of its own. So, in a weak way, is a store by lanes that may hold a lock.
void fenceBeforeFlag(Launch& launch, const RegionAccess& part) {
  using Strength = ThreadOrder::Strength;
  const cpu::ProbeSite& site = part.access.site;
  ThreadOrder::Block& block = launch.order.block();
  const uint32_t warp = part.access.warp;
  if (site.ordering == Ordering::Release || site.ordering == Ordering::AcquireRelease)
    launch.order.fence(warp, part.lanes,
                       site.scope == cpu::ProbeSite::Scope::Block ? Strength::Block : Strength::Device);
  bool swaps = site.kind == AccessKind::Atomic &&
               (launch.siteOf(site).action == Site::Action::Swap || site.instruction->has("exch"));
  uint32_t& locking = block.warps[warp].locking;
  if ((swaps || site.kind == AccessKind::Store) && (locking & part.lanes) && block.accessedSinceFence)
    launch.order.fence(warp, locking & part.lanes, Strength::Lock);
  if (swaps && site.use.wanted) locking |= part.lanes;
}

// A block that is slow to leave grid.sync() must not learn from those that have reached the next one. So only
// the update that opens the barrier counts, and not the arrivals, which add one.
bool onlyArrivesAtGridBarrier(const RegionAccess& part) {
  return part.access.site.kind == AccessKind::Atomic &&
         part.access.operands[1][std::countr_zero(part.lanes)] == 1 &&
         part.region.name.starts_with("_ZZN8__heddle11gridBarrier");
}

// Besides being checked, a flag passes on to its readers what its writer knew.
[[gnu::noinline]] void checkFlag(Launch& launch, const RegionAccess& part) {
  const cpu::ProbeSite& site = part.access.site;
  ThreadOrder& order = launch.order;
  Shadow& shadow = part.region.shadow;
  const uint32_t warp = part.access.warp;
  const bool learns = site.kind != AccessKind::Store && site.use.wanted,
             writes = site.kind != AccessKind::Load;
  if (writes) fenceBeforeFlag(launch, part);
  if (learns && shadow.releases)
    forEachLane(part.lanes,
                [&](unsigned lane) { order.acquire(warp, lane, shadow.releases[part.offset(lane) / 4]); });
  compareAndRecord(launch, part, site.ordering == Ordering::Weak);
  if (writes && order.block().hasFenced && !onlyArrivesAtGridBarrier(part)) {
    Time* releases = shadow.releases.allocate(part.region.bytes / 4 + 1);
    forEachLane(part.lanes, [&](unsigned lane) { releases[part.offset(lane) / 4] = order.block().now; });
  }
  if (learns) order.observe(warp, part.lanes);
}

}  // namespace

void checkForRaces(Launch& launch, const RegionAccess& part) {
  const cpu::ProbeSite& site = part.access.site;
  ThreadOrder::Block& block = launch.order.block();
  // A lone plain store after a fence may be a flag, or the release of a lock.
  bool mayBeFlag = site.kind == AccessKind::Store && block.hasFenced && !block.accessedSinceFence &&
                   std::has_single_bit(part.lanes);
  block.accessedSinceFence |= site.ordering == Ordering::Weak || site.kind == AccessKind::Store;
  if (site.ordering == Ordering::Weak && !mayBeFlag)
    compareAndRecord(launch, part, false);
  else
    checkFlag(launch, part);
}

}  // namespace heddle::check
