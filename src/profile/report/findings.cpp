#include "profile/report/findings.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "profile/report/text.h"
#include "support/format.h"
#include "support/rounding.h"

namespace heddle::profile {
namespace {

// Below this, the way that a program launches and copies is not worth a word.
constexpr double kNoticeableSeconds = 100e-6;

double ratio(uint64_t part, uint64_t whole) {
  return whole ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

uint64_t warpsOf(uint64_t threads) { return ceilDivide(threads, 32); }

// The distance in bytes that most neighbouring lanes keep, or zero. Lanes that share an address count as one.
uint64_t usualStride(const Sample& sample) {
  std::map<uint64_t, unsigned> votes;
  unsigned pairs = 0;
  for (uint32_t rest = sample.mask; rest & (rest - 1); rest &= rest - 1) {
    uint64_t own = sample.offsets[std::countr_zero(rest)],
             next = sample.offsets[std::countr_zero(rest & (rest - 1))];
    if (own == next) continue;
    ++votes[std::max(own, next) - std::min(own, next)];
    ++pairs;
  }
  for (auto [stride, count] : votes)
    if (2 * count > pairs) return stride;
  return 0;
}

std::string adviseOnSectors(const Sample& sample) {
  uint64_t stride = usualStride(sample);
  if (stride == 0) return "sort or group the data, so that neighbouring threads use neighbouring elements";
  if (stride <= sample.width)
    return "start each warp's elements on a multiple of 32 bytes, as with cudaMallocPitch and a blockDim.x "
           "of 32";
  return format(
      "{} (neighbouring threads are {} bytes apart)",
      stride <= 64
          ? "keep an array for each member and not one of structs, or move a thread's elements as one float4"
          : "let threadIdx.x pick the last index, or turn the data round in a shared tile",
      stride);
}

std::string adviseOnBanks(const Sample& sample) {
  uint64_t stride = usualStride(sample);
  if (stride == 0)
    return "reorder the array, or exclusive-or the column with the row, so that lanes use different banks";
  std::string padding = sample.width == 4 ? "one" : format("{} bytes", std::max(sample.width, 4u));
  return format("{}pad the row by {} (neighbouring threads are {} bytes apart)",
                stride < 64 ? "use consecutive elements, or " : "", padding, stride);
}

class KernelFindings {
 public:
  KernelFindings(const Profile& profile, const Kernel& kernel, std::vector<Finding>& findings)
      : card_(*profile.card), kernel_(kernel), findings_(findings) {}

  void find() {
    findInLaunch();

    for (const auto& [place, line] : kernel_.lines) {
      if (line.counters[LoneInstructions]) continue;
      place_ = place;
      for (const Sample& sample : line.samples) findInAccesses(line.counters, sample);
      findInCode(line.counters);
    }
  }

 private:
  void add(const char* kind, double seconds, std::string headline, std::string advice) {
    findings_.push_back({kind, &kernel_, place_, std::move(headline), std::move(advice), seconds});
  }

  // The time that the GPU's parts spend on so much of one counter.
  double secondsFor(size_t counter, uint64_t amount) const {
    Counters counters{};
    counters[counter] = amount;
    auto seconds =
        demandsOf(card_, counters, std::min<uint64_t>(kernel_.launch.blocks(), card_.multiprocessors))
            .seconds;
    return std::accumulate(seconds.begin(), seconds.end(), 0.0);
  }

  void findInAccesses(const Counters& counters, const Sample& sample) {
    AccessKind kind = sample.kind;
    uint64_t requests = counters[requestsOf(kind)], excess = excessOf(counters, kind);
    double factor = ratio(counters[costOf(kind)], counters[idealOf(kind)]);
    constexpr const char* kNouns[] = {
        "load", "store", "load", "store", "matrix access", "asynchronous copy", "atomic", "atomic"};
    const char* noun = kNouns[static_cast<size_t>(kind)];
    if (kind <= AccessKind::GlobalStore && factor >= 1.2) {
      // The cache often serves what one load wastes to the next.
      add("uncoalesced", secondsFor(kind == AccessKind::GlobalLoad ? CacheLines : GlobalStoreSectors, excess),
          format("{} global {}: {:.3g} sectors a request, where {:.3g} would do",
                 usualStride(sample) == sample.width && factor < 2 ? "misaligned" : "uncoalesced", noun,
                 ratio(counters[costOf(kind)], requests), ratio(counters[idealOf(kind)], requests)),
          adviseOnSectors(sample));
    } else if (kind <= AccessKind::SharedAsync && factor >= 1.2) {
      unsigned ways = (sample.cost - 1) / sample.ideal + 1;
      add("bank-conflict", secondsFor(SharedLoadWavefronts, excess),
          format("{}-way bank conflict in a shared {}{}", ways, noun,
                 factor < 0.9 * ways ? format(" ({:.2g}-way on average)", factor) : ""),
          adviseOnBanks(sample));
    } else if (kind >= AccessKind::GlobalAtomic) {
      findInAtomics(counters, kind, factor);
    }
  }

  void findInAtomics(const Counters& counters, AccessKind kind, double lanesEach) {
    const char* advice =
        "combine the values within the warp or the block first (__shfl_down_sync, or shared memory), and "
        "let fewer threads do the atomic";
    if (kind == AccessKind::SharedAtomic) {
      if (lanesEach >= 4)
        add("atomic-contention", secondsFor(SharedAtomics, excessOf(counters, kind)),
            format("{:.3g} lanes of a warp update each address of a shared atomic", lanesEach), advice);
      return;
    }
    double turns = ratio(kernel_.launch.counters[AtomicTurns], kernel_.launch.atomicSectors);
    double seconds = kernel_.demands.seconds[Demands::Atomics] *
                     ratio(counters[AtomicTurns], kernel_.counters[AtomicTurns]);
    if (turns >= 256 && seconds >= 0.1 * kernel_.total.seconds)
      add("atomic-contention", seconds,
          format("{} global atomics take turns at {} of memory", kernel_.launch.counters[GlobalAtomics],
                 sizeText(32.0 * kernel_.launch.atomicSectors)),
          advice);
  }

  void findInCode(const Counters& counters) {
    const Counters& all = kernel_.counters;
    // Lanes that a small block never had are no branch's fault.
    uint32_t threads = kernel_.launch.threads();
    double lanes = ratio(all[ActiveLanes], all[Instructions]), possible = ratio(threads, warpsOf(threads));
    if (double divergent = ratio(counters[DivergentBranches], counters[Branches]);
        divergent >= 0.1 && !all[LoneInstructions] && lanes < 0.8 * possible)
      add("divergence",
          secondsFor(IssueSlots, all[IssueSlots]) * (1 - lanes / possible) *
              ratio(counters[DivergentBranches], all[DivergentBranches]),
          format("a branch splits the warp {:.0f}% of the time, and {:.3g} of 32 lanes are active on average",
                 100 * divergent, lanes),
          "give neighbouring threads the same path and similar trip counts, as by testing threadIdx.x < n "
          "and not threadIdx.x % n");
    if (card_.fp64 < card_.fp32 / 8 && kernel_.demands.busiest() == Demands::Fp64 &&
        5 * counters[Fp64] >= all[Fp64])
      add("double-precision", secondsFor(Fp64, counters[Fp64]),
          format("double-precision arithmetic, which this GPU does {:.0f} times slower than single",
                 card_.fp32 / card_.fp64),
          "if float is enough, use it, and write constants as 0.5f and not 0.5");
    if (counters[LocalRequests] >= 1000 && 20 * counters[LocalRequests] > all[Instructions] &&
        4 * counters[LocalRequests] >= all[LocalRequests])
      add("local-memory", secondsFor(LocalRequests, counters[LocalRequests]),
          "an array lives in local memory and not in registers",
          "index it only with constants, as unrolled loops do, or move it to shared memory");
  }

  void findInLaunch() {
    const Occupancy& occupancy = kernel_.estimate.occupancy;
    const WorkRecord& launch = kernel_.launch;
    double seconds = kernel_.total.seconds, fraction = occupancyOf(card_, occupancy);
    uint32_t threads = launch.threads();
    uint64_t sharedBytes = uint64_t{kernel_.record.sharedBytes} + launch.dynamicSharedBytes;
    std::string cause =
        occupancy.limiter == Occupancy::Registers
            ? format("about {} registers for each of {} threads", kernel_.estimate.registers, threads)
        : occupancy.limiter == Occupancy::SharedMemory ? format("{} bytes of shared memory", sharedBytes)
        : occupancy.limiter == Occupancy::Barriers     ? format("{} barriers", kernel_.record.barriers)
                                                       : countText(threads, "thread", "threads");
    const char* remedy = occupancy.limiter == Occupancy::Registers
                             ? "cap the registers with __launch_bounds__, or use smaller blocks"
                         : occupancy.limiter == Occupancy::SharedMemory
                             ? "use smaller tiles, or more threads for each"
                             : "use blocks of 128 to 256 threads";
    if (occupancy.blocks == 0)
      return add("does-not-fit", seconds,
                 format("a block with {} does not fit this GPU, so the launch would fail", cause), remedy);

    bool isLong = kernel_.longest >= 20e-6;
    if (isLong && 2 * launch.blocks() <= card_.multiprocessors)
      add("small-grid", seconds * (1 - ratio(launch.blocks(), card_.multiprocessors)),
          format("{} for {} multiprocessors, so most of the GPU is idle",
                 countText(launch.blocks(), "block", "blocks"), card_.multiprocessors),
          "divide the work among more blocks (if the grid follows multiProcessorCount, it will be larger on "
          "a GPU)");
    else if (isLong && fraction <= 0.5 && kernel_.estimate.share == 1 &&
             (fraction <= 0.25 || kernel_.demands.busiest() == Demands::Latency))
      add("low-occupancy", (1 - fraction) * kernel_.demands.seconds[Demands::Latency],
          format("occupancy is {:.0f}%, because a block has {}", 100 * fraction, cause), remedy);
    else if (isLong && kernel_.demands.busiest() == Demands::BlockStarts)
      add("short-blocks", seconds / 2,
          format("{} blocks do so little that starting them is the limit", launch.blocks()),
          "give each block more to do, with more threads or a grid-stride loop");
    if (double idle = 1 - ratio(threads, 32 * warpsOf(threads));
        idle >= 0.2 && launch.blocks() * threads >= 1024)
      add("partial-warps", idle * secondsFor(IssueSlots, kernel_.counters[IssueSlots]),
          format("blocks of {} leave {:.0f}% of the lanes unused", countText(threads, "thread", "threads"),
                 100 * idle),
          "make the block a multiple of 32 threads");
  }

  const Card& card_;
  const Kernel& kernel_;
  std::vector<Finding>& findings_;
  Kernel::Place place_;
};

void findInTraffic(const Profile& profile, std::vector<Finding>& findings) {
  auto add = [&](const char* kind, double seconds, std::string headline, const char* advice,
                 const Kernel* kernel = nullptr) {
    if (seconds >= kNoticeableSeconds)
      findings.push_back({kind, kernel, {}, std::move(headline), advice, seconds});
  };
  Total pageable, small, migrated;
  for (const auto& [kind, total] : profile.transfers) {
    bool isCopy =
        kind.kind == WorkRecord::Kind::Copy && (kind.from == Memory::Device) != (kind.to == Memory::Device);
    Total* sum = kind.kind == WorkRecord::Kind::Migration ? &migrated
                 : !isCopy                                ? nullptr
                 : total.bytes / total.count < 16 << 10   ? &small
                 : kind.isPageable()                      ? &pageable
                                                          : nullptr;
    if (sum) *sum += total;
  }
  const char* about = profile.isMeasured() ? "" : "about ";
  add("pageable-copies", pageable.seconds / 2,
      format("copies of {} use pageable host memory, and take {}{}", sizeText(pageable.bytes), about,
             timeText(pageable.seconds)),
      "allocate the host's buffers with cudaMallocHost: copies are then faster, and can overlap kernels");
  if (small.count >= 50)
    add("small-copies", small.seconds,
        format("{} copies move only {} each", small.count, sizeText(ratio(small.bytes, small.count))),
        "gather them into fewer, larger copies, or keep the data on the device");
  add("migrations", migrated.seconds / 2,
      format("about {} of managed memory migrate on demand, in {}", sizeText(migrated.bytes),
             countText(migrated.count, "burst", "bursts")),
      "move it ahead of its use with cudaMemPrefetchAsync, and keep the host away from it between kernels");
  for (const Kernel& kernel : profile.kernels)
    if (kernel.total.count >= 100 && kernel.total.seconds / kernel.total.count < 2 * kCallSeconds)
      add("short-kernels", kernel.total.seconds / 2,
          format("{} launches take {}{} each, which is mostly the cost of launching", kernel.total.count,
                 about, timeText(kernel.total.seconds / kernel.total.count)),
          "do more in each launch, or replay them as a graph", &kernel);
}

}  // namespace

double occupancyOf(const Card& card, const Occupancy& occupancy) {
  return ratio(32 * occupancy.warps, card.multiprocessor.threads);
}

std::vector<Finding> findProblems(const Profile& profile) {
  std::vector<Finding> found;
  // The kernels of Heddle's own libraries are not the user's to change.
  for (const Kernel* kernel : rankKernels(profile))
    if (!profile.isMeasured() && !kernel->name.starts_with("heddle::"))
      KernelFindings(profile, *kernel, found).find();
  size_t ofKernels = found.size();
  findInTraffic(profile, found);

  // Copies dwarf the kernels of a small program, whose author came to hear about the kernels. So those lead,
  // and the traffic's worst takes the third place at best.
  std::multimap<double, Finding, std::greater<>> kernels, traffic;
  for (size_t i = 0; i < found.size(); ++i)
    (i < ofKernels ? kernels : traffic)
        .emplace(found[i].kind == "does-not-fit" ? 1e30 : found[i].seconds, found[i]);
  std::vector<Finding> ranked;
  while (!kernels.empty() || !traffic.empty()) {
    bool trafficNext = kernels.empty() || (ranked.size() >= 2 && !traffic.empty() &&
                                           traffic.begin()->first > kernels.begin()->first);
    auto& from = trafficNext ? traffic : kernels;
    ranked.push_back(std::move(from.extract(from.begin()).mapped()));
  }
  return ranked;
}

}  // namespace heddle::profile
