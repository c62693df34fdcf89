// Follows the blocks of one launch, finds the region that each access is meant for, and hands it to the
// checks.
#include "check/kernel_checker.h"

#include <algorithm>

#include "check/async_copies.h"
#include "check/convergence.h"
#include "check/races.h"
#include "check/transfers.h"
#include "check/undefined_reads.h"
#include "support/format.h"

namespace heddle::check {
namespace {

using cpu::MemorySpace;
using SiteKind = cpu::ProbeSite::Kind;
using Strength = ThreadOrder::Strength;

// A global region that the launch has reached.
struct Reached {
  RegionPtr region;
  int64_t lowest[2] = {INT64_MAX, INT64_MAX}, end[2] = {};  // of its reads, and of its writes
  std::vector<Use> unordered;                               // copies and the like in other streams
};

struct RunningBlock {
  explicit RunningBlock(Launch& launch) : convergence(launch), undefined(launch), copies(launch) {}

  ThreadOrder::Block order;
  Convergence convergence;
  UndefinedReads undefined;
  AsyncCopies copies;
  std::vector<Region> shared;
  std::array<Time, cpu::kNamedBarriers> namedBarriers{};
  std::array<int, 32> namedBarrierOf{};  // where each warp waits, or -1 for the whole block's
};

// Of variables that are sorted by address, the one that an address is in or nearest to.
Region* nearestOf(std::vector<Region>& variables, uint64_t address) {
  Region* best = nullptr;
  for (Region& each : variables) {
    if (each.holds(address, 1)) return &each;
    if (!best || each.distanceTo(address) < best->distanceTo(address)) best = &each;
  }
  return best;
}

std::string boundsHelp(const Region& region, const cpu::ObservedKernel& kernel, uint64_t offset,
                       uint32_t bytes) {
  uint64_t elements = region.bytes / bytes, threads = kernel.block.count();
  if (region.dynamic) return "its size is the third number in <<<...>>>, in bytes";
  if (region.space == MemorySpace::Global) threads *= kernel.grid.count();
  if (region.space != MemorySpace::Local && offset == elements * bytes && threads > elements) {
    if (region.bytes <= threads && region.space == MemorySpace::Global &&
        threads < region.bytes + kernel.block.count() && bytes > 1)
      return "it has a byte for each thread, not an element: is sizeof missing from its allocation?";
    return format("the {} has {} threads for {}", region.space == MemorySpace::Global ? "launch" : "block",
                  threads, counted(elements, "element"));
  }
  if (offset % bytes || region.bytes % bytes || !elements) return "";
  return format("counted in elements of {}, the index is {} and the last is {}", counted(bytes, "byte"),
                static_cast<int64_t>(offset) / bytes, elements - 1);
}

class KernelChecker final : public cpu::KernelObserver {
 public:
  KernelChecker(State& state, Task& task, const cpu::KernelCode& code)
      : launch_{state, task, code},
        state_(state),
        probes_(*code.probes),
        lastRegions_(probes_.sites.size()),
        clustered_(task.kernel.cluster.count() > 1),
        locals_(variablesIn(MemorySpace::Local)) {
    for (const cpu::KernelVariable& array : probes_.frameArrays) frameArrays_.push_back(regionOf(array));
    std::lock_guard lock(state.mutex);
    if (probes_.optimized && task.site.caller != CallSite::Caller::Library) state.reports.noteOptimizedCode();
    if (probes_.hidesWrites)
      for (const auto& [start, region] : state.regions.all()) region->defined.define(0, region->bytes);
  }

  ~KernelChecker() override {
    std::lock_guard lock(state_.mutex);
    for (auto& [key, reached] : reached_)
      for (bool written : {false, true})
        if (reached.end[written] && !reached.region->freed) {
          cpu::ObservedRange range{static_cast<uint64_t>(reached.lowest[written]),
                                   static_cast<uint64_t>(reached.end[written] - reached.lowest[written]),
                                   written};
          state_.addUse(reached.region, {launch_.task.shared_from_this(), range});
        }
    state_.lastWaits = {};
    if (block_) block_->convergence.mentionBarriers(state_.lastWaits);
    state_.reports.flush();
  }

  void blockStarted(const cpu::BlockState& block) override {
    state_.mutex.lock();
    enter(block);
    cpu::Dim3 index = block.index, size = block.gridSize;
    launch_.order.start(block_->order, (uint64_t{index.z} * size.y + index.y) * size.x + index.x);
    block_->convergence.start();
    block_->undefined.start();
    block_->copies.start();
    for (Region& variable : block_->shared) {
      variable.defined.undefineAll();
      if (clustered_ || probes_.hidesWrites) variable.defined.define(0, variable.bytes);
    }
  }

  void blockResumed(const cpu::BlockState& block) override {
    state_.mutex.lock();
    enter(block);
    launch_.order.resume(block_->order);
  }

  void blockPaused(const cpu::BlockState&) override { leave(); }

  void blockEnded(const cpu::BlockState&) override {
    if (!inBlock_) return;
    launch_.order.end();
    leave();
  }

  void accessed(const cpu::Access& access) override {
    checkAccess(access);
    state_.reports.flushNews();
  }

  void reached(const cpu::Probe& probe) override {
    checkProbe(probe);
    state_.reports.flushNews();
  }

  void passed(const cpu::Probe& probe) override {
    if (probe.site.kind == SiteKind::Collective) return block_->convergence.passCollective(probe);
    if (int id = block_->namedBarrierOf[probe.warp]; id >= 0 && !block_->convergence.isAtBarrier(probe)) {
      forEachLane(probe.lanes,
                  [&](unsigned lane) { launch_.order.acquire(probe.warp, lane, block_->namedBarriers[id]); });
      launch_.order.observe(probe.warp, probe.lanes);
    } else if (block_->convergence.passBarrier(probe)) {
      launch_.order.passBarrier();
    }
  }

  void storedUndefined(const cpu::Probe& probe, const cpu::ProbeSite& shuffle) override {
    // A library stores the results of all lanes, and knows which to use.
    if (launch_.siteOf(shuffle).inLibrary && launch_.siteOf(probe.site).inLibrary) return;
    Report* report = launch_.report(Kind::BadMask, shuffle, firstThread(probe.warp, probe.lanes), 1);
    if (!report) return;
    report->headline =
        format("{} uses a value that was shuffled from a lane which takes no part", launch_.task.describe());
    report->label = "such a value is undefined";
    if (probe.site.kind != SiteKind::Collective)
      report->mention("the result is stored", launch_.siteOf(probe.site).location);
    report->help =
        "let the whole warp take part, with a neutral value in the spare lanes; or ignore what comes from "
        "them";
  }

 private:
  struct Target {
    Region* region = nullptr;
    Reached* reached = nullptr;  // for a global one
  };

  Region regionOf(const cpu::KernelVariable& variable) const {
    Region region(variable.offset,
                  variable.dynamic ? launch_.task.kernel.dynamicSharedBytes : variable.bytes);
    region.space = variable.space;
    region.name = variable.name;
    region.dynamic = variable.dynamic;
    if (variable.space == MemorySpace::Shared) region.prepareShadow();
    return region;
  }

  std::vector<Region> variablesIn(MemorySpace space) const {
    std::vector<Region> regions;
    for (const cpu::KernelVariable& variable : probes_.variables)
      if (variable.space == space && (regions.empty() || regions.back().start != variable.offset))
        regions.push_back(regionOf(variable));
    return regions;
  }

  void enter(const cpu::BlockState& block) {
    auto [entry, fresh] = blocks_.try_emplace(&block, launch_);
    block_ = &entry->second;
    if (fresh) block_->shared = variablesIn(MemorySpace::Shared);
    launch_.block = &block;
    inBlock_ = true;
    state_.inBlock = true;
  }

  void leave() {
    inBlock_ = state_.inBlock = false;
    state_.mutex.unlock();
  }

  [[gnu::always_inline]] void checkAccess(const cpu::Access& access) {
    const cpu::ProbeSite& site = access.site;
    if (access.space != MemorySpace::Local) block_->convergence.access(access);
    if (site.sized) return accessSized(access);
    uint64_t strayBits = access.lowest;
    if (!access.contiguous && access.lowest != access.highest)
      for (unsigned lane = 0; lane < cpu::kWarpSize; ++lane) strayBits |= access.address(lane);
    if (strayBits & (site.bytes - 1)) reportMisaligned(access);

    Target target = find(access, access.lowest);
    if (!target.region || !target.region->holds(access.lowest, access.highest - access.lowest + site.bytes) ||
        target.region->freed)
      return accessApart(access);
    bool contiguous =
        access.contiguous && site.bytes % 4 == 0 && (access.lowest - target.region->start) % 4 == 0;
    check({access, *target.region, access.lanes, site.bytes, contiguous}, target.reached, access.lowest,
          access.highest);
  }

  void checkProbe(const cpu::Probe& probe) {
    ThreadOrder& order = launch_.order;
    const ptx::Instruction& instruction = *probe.site.instruction;
    switch (probe.site.kind) {
      case SiteKind::Fence:
        if (instruction.opcode == "cp") return block_->copies.control(probe);
        if (probe.site.scope == cpu::ProbeSite::Scope::System) state_.tasks.hostFollows(launch_.task);
        return order.fence(
            probe.warp, probe.lanes,
            probe.site.scope == cpu::ProbeSite::Scope::Block ? Strength::Block : Strength::Device);
      case SiteKind::Barrier:
      case SiteKind::Arrive: return reachBarrier(probe);
      case SiteKind::Collective: return block_->convergence.reachCollective(probe);
      case SiteKind::Signal:
        if (instruction.opcode == "cp" && !instruction.has("bulk")) block_->copies.control(probe);
        order.fence(probe.warp, probe.lanes, clustered_ ? Strength::Device : Strength::Block);
        return forEachLane(probe.lanes,
                           [&](unsigned lane) { signals_[probe.operands[0][lane]] = block_->order.now; });
      case SiteKind::Wait:
        forEachLane(probe.lanes, [&](unsigned lane) {
          order.acquire(probe.warp, lane, signals_[probe.operands[0][lane]]);
        });
        return order.observe(probe.warp, probe.lanes);
      case SiteKind::Heap: state_.heapCall = launch_.siteOf(probe.site).location; return;
      default: return;
    }
  }

  void reachBarrier(const cpu::Probe& probe) {
    unsigned lane = std::countr_zero(probe.lanes);
    int id = probe.operands[0][lane] % cpu::kNamedBarriers;
    bool forWholeBlock = probe.site.kind == SiteKind::Barrier && probe.operands[1][lane] == 0;
    block_->namedBarrierOf[probe.warp] = forWholeBlock ? -1 : id;
    if (forWholeBlock) return block_->convergence.reachBarrier(probe);
    launch_.order.fence(probe.warp, probe.lanes, Strength::Block);
    block_->namedBarriers[id] = block_->order.now;
  }

  [[gnu::always_inline]] Target find(const cpu::Access& access, uint64_t address) {
    if (access.space == MemorySpace::Shared) return {nearestOf(block_->shared, address)};
    if (access.site.frameArray >= 0) return {&frameArrays_[access.site.frameArray]};
    if (access.space == MemorySpace::Local) return {nearestOf(locals_, address)};
    Reached*& last = lastRegions_[access.site.index];
    if (!last || !last->region->holds(address, 1) || last->region->freed) last = reach(address);
    return {last ? last->region.get() : nullptr, last};
  }

  [[gnu::noinline]] Reached* reach(uint64_t address) {
    RegionPtr region = state_.regions.nearest(address);
    if (!region) return nullptr;
    auto [entry, fresh] = reached_.try_emplace(region.get(), Reached{region});
    if (!fresh) return &entry->second;
    state_.guard.open(region);
    if (!region->freed) region->prepareShadow();
    for (const Use& use : region->uses)
      if (use.task->kind != Task::Kind::Kernel && !use.task->precedes(launch_.task.clock))
        entry->second.unordered.push_back(use);
    return &entry->second;
  }

  [[gnu::always_inline]] void check(const RegionAccess& part, Reached* reached, int64_t lowest,
                                    int64_t highest) {
    const cpu::ProbeSite& site = part.access.site;
    if (part.access.space == MemorySpace::Local || part.access.space == MemorySpace::Constant) return;
    const bool writes = site.kind != SiteKind::Load;
    if (reached) {
      reached->lowest[writes] = std::min(reached->lowest[writes], lowest);
      reached->end[writes] = std::max(reached->end[writes], highest + part.bytes);
      if (!reached->unordered.empty()) compareWithTransfers(part, reached->unordered);
      if (writes && site.ordering != cpu::ProbeSite::Ordering::Weak) noteSignalToHost(part);
    }
    if (site.kind != SiteKind::Store) block_->undefined.read(part);
    if (part.isShared()) block_->copies.access(part);
    checkForRaces(launch_, part);
    if (writes) block_->undefined.write(part);
  }

  // The host may be polling this flag, and then needs no call to know how far the kernel is.
  void noteSignalToHost(const RegionAccess& part) {
    const cpu::ProbeSite& site = part.access.site;
    if (part.region.isForHost() &&
        (site.ordering == cpu::ProbeSite::Ordering::Volatile || site.scope == cpu::ProbeSite::Scope::System))
      state_.tasks.hostFollows(launch_.task);
  }

  [[gnu::noinline]] void compareWithTransfers(const RegionAccess& part, const std::vector<Use>& transfers) {
    const cpu::ProbeSite& site = part.access.site;
    const bool writes = site.kind != SiteKind::Load;
    if (site.ordering == cpu::ProbeSite::Ordering::Volatile) return;
    for (const Use& use : transfers)
      forEachLane(writes || use.range.written ? part.lanes : 0, [&](unsigned lane) {
        if (overlaps(use.range, part.access.address(lane), part.bytes))
          reportStreamRace(state_, part.region, launch_.task, launch_.numberOf(site), writes, *use.task, 0,
                           use.range.written);
      });
  }

  [[gnu::noinline]] void accessApart(const cpu::Access& access) {
    forEachLane(access.lanes, [&](unsigned lane) { accessLane(access, lane, access.site.bytes); });
  }

  [[gnu::noinline]] void accessSized(const cpu::Access& access) {
    forEachLane(access.lanes, [&](unsigned lane) {
      if (uint32_t bytes = access.operands[1][lane]) accessLane(access, lane, bytes);
    });
  }

  void accessLane(const cpu::Access& access, unsigned lane, uint32_t bytes) {
    const int64_t address = access.address(lane);
    auto [region, reached] = find(access, address);
    if (region && region->holds(address, bytes) && region->isLiveFor(launch_.task)) {
      if (!region->freed) check({access, *region, 1u << lane, bytes, false}, reached, address, address);
      return;
    }
    // Another block's shared memory, the frames of a recursion and the seams of a mapping are not followed.
    bool remote = access.space == MemorySpace::Shared && clustered_ &&
                  static_cast<uint64_t>(address) + cpu::kSharedWindowBytes / 2 >= cpu::kSharedWindowBytes;
    if (remote || (access.space == MemorySpace::Local && !region) ||
        (region && region->kind == Region::Kind::Mapped && region->holds(address, 1) && !region->freed))
      return;
    if (access.space == MemorySpace::Shared && !region) return;

    launch_.task.wentAstray = true;
    if (reached) HostGuard::openStray(*region, address, bytes);
    BadAddress bad(region, address, bytes, access.site.kind != SiteKind::Load);
    Report* report = launch_.report(bad.kind, access.site, access.warp * cpu::kWarpSize + lane, bad.written);
    if (!report) return;
    bad.explain(*report, launch_.task.describe());
    if (region && bad.kind == Kind::OutOfBounds)
      report->help = boundsHelp(*region, launch_.task.kernel, address - region->start, bytes);
  }

  [[gnu::noinline]] void reportMisaligned(const cpu::Access& access) {
    const uint32_t bytes = access.site.bytes;
    forEachLane(access.lanes, [&](unsigned lane) {
      uint64_t address = access.address(lane);
      Region* region = address % bytes ? find(access, address).region : nullptr;
      Report* report =
          region ? launch_.report(Kind::Misaligned, access.site, access.warp * cpu::kWarpSize + lane)
                 : nullptr;
      if (!report) return;
      launch_.task.wentAstray = true;
      report->headline =
          format("{} {} {} bytes at an address that is not a multiple of {}", launch_.task.describe(),
                 access.site.kind == SiteKind::Load ? "read" : "wrote", bytes, bytes);
      report->label =
          format("offset {} in {}", static_cast<int64_t>(address - region->start), region->describe());
      region->mentionIn(*report);
      report->help = "cast a pointer to a wider type only at a multiple of that type's size";
    });
  }

  Launch launch_;
  State& state_;
  const cpu::KernelProbes& probes_;
  std::vector<Reached*> lastRegions_;  // for each site
  const bool clustered_;
  std::vector<Region> locals_, frameArrays_;
  std::unordered_map<const Region*, Reached> reached_;
  std::unordered_map<uint64_t, Time> signals_;  // the last arrival at each mbarrier
  std::unordered_map<const cpu::BlockState*, RunningBlock> blocks_;
  RunningBlock* block_ = nullptr;
  bool inBlock_ = false;
};

std::string spell(cpu::Dim3 index) { return format("({},{},{})", index.x, index.y, index.z); }

}  // namespace

std::string Launch::describeThread(uint32_t thread, uint64_t blockIndex) const {
  return format("thread {} of block {}", spell(cpu::unflatten(thread, task.kernel.block)),
                spell(cpu::unflatten(blockIndex, task.kernel.grid)));
}

Report* Launch::report(Cause cause, const cpu::ProbeSite& site, uint32_t thread, unsigned rank) {
  Report* added = state.reports.add(cause, rank);
  if (!added) return nullptr;
  added->kernel = task.name;
  added->place = siteOf(site).location;
  added->who = describeThread(thread);
  added->launched = task.site;
  return added;
}

std::unique_ptr<cpu::KernelObserver> checkKernel(State& state, Task& task, const cpu::KernelCode& code) {
  return std::make_unique<KernelChecker>(state, task, code);
}

}  // namespace heddle::check
