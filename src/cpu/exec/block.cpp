#include "cpu/exec/block.h"

#include "cpu/exec/cluster.h"
#include "cpu/exec/faults.h"
#include "cpu/exec/lanes.h"
#include "cpu/exec/threads.h"
#include "support/rounding.h"

namespace heddle::cpu {
namespace {

// Heddle's frames are not a GPU's, so a recursion that just fits there gets room to spare.
constexpr uint32_t kStackGenerosity = 4;
constexpr uint32_t kMostLocalBytes = 2 << 20;

// Native stack for a thread's own frame, and for each byte of the stack that it may use on a GPU.
constexpr size_t kKernelFrameBytes = 128 << 10, kNativeBytesPerStackByte = 32;

constexpr size_t kMostSpareBlocks = 256;

struct Spares {
  std::mutex mutex;
  std::vector<Block*> blocks;
};

Spares& spares() {
  static Spares& pool = *new Spares;  // kernels may run during static destruction
  return pool;
}

}  // namespace

Block::Handle Block::acquire(Grid& grid, unsigned worker, unsigned workers) {
  Handle block;
  if (std::lock_guard lock(spares().mutex); !spares().blocks.empty()) {
    block.reset(spares().blocks.back());
    spares().blocks.pop_back();
  }
  if (!block) block.reset(new Block());
  block->worker = worker;
  block->workers = workers;
  block->prepare(grid);
  return block;
}

void Block::Recycle::operator()(Block* block) const {
  std::lock_guard lock(spares().mutex);
  if (spares().blocks.size() < kMostSpareBlocks)
    spares().blocks.push_back(block);
  else
    delete block;
}

void Block::prepare(Grid& grid) {
  grid_ = &grid;
  deferred.discard();  // a fault may have left some
  const KernelPlan& plan = launch().code->plan;
  parameters = launch().parameters.data();
  data = launch().data;
  gridNumber = grid.number();
  gridSize = launch().grid;
  clusterSize = launch().cluster;
  dynamicSharedBytes = launch().dynamicSharedBytes;
  linearIndex_ = 0;
  index = {0, 0, 0};

  localBytes = plan.localBytes;
  if (plan.growsStack) {
    localBytes =
        std::min(kMostLocalBytes, (localBytes + launch().stackBytes * kStackGenerosity + 1023) & ~1023u);
    stackLimit = stackBottom() + kKernelFrameBytes;
  }
  size_t warps = ceilDivide(launch().block.count(), kWarpSize);
  local = localPages_.reserve(warps * kWarpSize * localBytes);
  frames = framePages_.reserve(plan.frameBytes);
  if (plan.accumulatorBytes) accumulators = accumulatorPages_.reserve(warps * plan.accumulatorBytes);
  if (!exchanges) {
    exchanges = reinterpret_cast<Exchange*>(exchangePages_.reserve(32 * sizeof(Exchange)));
    for (unsigned warp = 0; warp < 32; ++warp) exchanges[warp].block = this;
  }
}

void Block::join(Cluster& cluster, unsigned rank) {
  cluster_ = &cluster;
  rank_ = rank;
  const KernelProbes* probes = launch().code->probes;
  sites = probes ? probes->sites.data() : nullptr;
  if (rank)
    shared = cluster.block(rank - 1).shared + kSharedWindowBytes;
  else if (launch().isClustered())
    shared = clusterPages_.reserveWindows(Cluster::kMostBlocks, kSharedBytes);
  else
    shared = sharedPages_.reserve(probes && probes->sharedGap ? kSharedWindowBytes : kSharedBytes);
}

bool Block::start(uint64_t linearIndex) {
  if (linearIndex == linearIndex_ + 1 && index.x + 1 < gridSize.x)
    ++index.x;
  else
    index = unflatten(linearIndex, gridSize);
  linearIndex_ = linearIndex;
  lastPoll = nullptr;
  if (observer) observer->blockStarted(*this);
  const KernelCode& code = *launch().code;
  if (code.plan.schedule != Schedule::Phased) return report(launchThreads());
  reinterpret_cast<KernelCode::Phased>(code.entry)(this);
  return report(true);
}

bool Block::resume() {
  if (observer) observer->blockResumed(*this);
  return report(runThreads());
}

bool Block::report(bool finished) {
  if (observer) finished ? observer->blockEnded(*this) : observer->blockPaused(*this);
  return finished;
}

bool Block::launchThreads() {
  const KernelCode& code = *launch().code;
  uint32_t threads = launch().block.count();
  if (code.plan.schedule == Schedule::Resumable) {
    scheduler_.start(*this, threads, [](BlockState& state, unsigned warp, Scheduler::Strand strand) {
      reinterpret_cast<KernelCode::Resumable>(of(&state).launch().code->entry)(
          &state, warp * kWarpSize, strand.lanes, strand.site ? strand.site->order : 0);
    });
  } else {
    fibers_.start(*this, reinterpret_cast<KernelCode::Stepped>(code.entry), threads,
                  kKernelFrameBytes + code.plan.frameBytes +
                      (code.plan.growsStack ? launch().stackBytes * kNativeBytesPerStackByte : 0));
    scheduler_.start(*this, threads, [](BlockState& state, unsigned warp, Scheduler::Strand strand) {
      forEachLane(strand.lanes, [&](unsigned lane) { of(&state).fibers_.resume(warp * kWarpSize + lane); });
    });
  }
  return runThreads();
}

bool Block::runThreads() {
  Scheduler::Status status = scheduler_.run();
  if (status == Scheduler::Status::Deadlocked) failDeadlock(scheduler_.stuckSite());
  return status == Scheduler::Status::Finished;
}

void Block::suspend(uint32_t firstThread, uint32_t lanes, const Site& site) {
  if (site.kind == Site::Kind::Poll) lastPoll = &site;
  scheduler_.suspend(firstThread / kWarpSize, {&site, lanes});
}

void Block::pause(uint32_t thread, const Site& site) {
  suspend(thread, 1u << thread % kWarpSize, site);
  fibers_.pause();
}

Dim3 Block::threadIndex(uint32_t thread) const { return unflatten(thread, launch().block); }

std::optional<uint32_t> Block::runningThread() const {
  if (launch().code->plan.schedule != Schedule::Stepped) return std::nullopt;
  return fibers_.running();
}

}  // namespace heddle::cpu
