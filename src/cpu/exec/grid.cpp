#include "cpu/exec/grid.h"

#include <algorithm>
#include <cfenv>
#include <chrono>
#include <thread>

#include "cpu/exec/cluster.h"
#include "cpu/exec/deadline.h"
#include "cpu/exec/observer.h"
#include "support/format.h"

#if defined(__x86_64__)
#include <pmmintrin.h>
#endif

namespace heddle::cpu {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// A thread that helps with a launch may belong to a program that changed rounding or flushes denormals.
class KernelArithmetic {
 public:
#if defined(__x86_64__)
  explicit KernelArithmetic(bool flushes) : saved_(_mm_getcsr()) {
    _mm_setcsr(_MM_MASK_MASK | (flushes ? _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON : 0));
  }
  ~KernelArithmetic() { _mm_setcsr(saved_); }

 private:
  unsigned saved_;
#else
  explicit KernelArithmetic(bool) {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~KernelArithmetic() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
#endif
};

// Runs clusters, which are usually single blocks, on one thread. One that polls is set aside, and more are
// started while all are polling, since it may be one of those that they wait for.
class Runner {
 public:
  Runner(Grid& grid, FaultScope& scope, unsigned worker, unsigned workers)
      : grid_(grid), scope_(scope), worker_(worker), workers_(workers) {
    if (const Launch& launch = grid.launch(); observer)
      observer_ =
          launch.note ? observer->joined(*launch.note, *launch.code) : std::make_unique<KernelObserver>();
  }

  void run() {
    while (!grid_.stopped()) {
      if ((polling_.empty() || mayStartAnother()) && startNext()) continue;
      if (polling_.empty()) return;
      resumeAll();
    }
  }

 private:
  // What the occupancy calls promise a multiprocessor, or after a long wait, the whole device: the other
  // workers may be busy elsewhere.
  bool mayStartAnother() const {
    auto waited = Clock::now() - lastProgress_;
    size_t resident = std::min<size_t>(32, 2048 / grid_.launch().block.count());
    return waited > 20us &&
           polling_.size() * grid_.launch().cluster.count() < resident * (waited > 100ms ? workers_ : 1);
  }

  bool startNext() {
    if (run_.first == run_.end) run_ = grid_.claim();
    if (run_.first == run_.end) return false;
    if (!spare_) {
      spare_ = std::make_unique<Cluster>(grid_, scope_, worker_, workers_);
      for (unsigned rank = 0; rank < spare_->size(); ++rank) spare_->block(rank).observer = observer_.get();
    }
    while (run_.first != run_.end)
      if (!spare_->start(run_.first++)) {
        if (polling_.empty()) lastProgress_ = Clock::now();
        polling_.push_back(std::move(spare_));
        return true;
      }
    spare_->applyDeferredUpdates();
    return true;
  }

  void resumeAll() {
    for (std::unique_ptr<Cluster>& cluster : polling_) {
      if (!cluster->resume()) continue;
      spare_ = std::move(cluster);
      lastProgress_ = Clock::now();
    }
    std::erase(polling_, nullptr);
    auto waited = Clock::now() - lastProgress_;
    if (waited > 100us) std::this_thread::yield();
    if (waited > 2ms) grid_.launch().services->stalled();
  }

  Grid& grid_;
  FaultScope& scope_;
  unsigned worker_, workers_;
  std::unique_ptr<KernelObserver> observer_;
  Grid::Run run_{};
  std::unique_ptr<Cluster> spare_;
  std::vector<std::unique_ptr<Cluster>> polling_;
  Clock::time_point lastProgress_;
};

// Apart from work(), so that nothing which the jump leaves indeterminate is used after it.
[[gnu::noinline]] bool runUnlessFaulted(Runner& runner, FaultScope& scope) {
  if (sigsetjmp(scope.exit, 0)) return false;
  runner.run();
  return true;
}

}  // namespace

Grid::Grid(Launch launch, unsigned workers)
    : launch_(std::move(launch)),
      clusters_(launch_.grid.count() / launch_.cluster.count()),
      workers_(std::max(1u, workers)) {}

void Grid::work() {
  if (!hasBlocksToStart()) return;
  KernelArithmetic arithmetic(launch_.code->plan.flushes);
  FaultScope scope;
  RunningKernel running(launch_, scope);
  Runner runner(*this, scope, joined_.fetch_add(1, std::memory_order_relaxed) % workers_, workers_);
  try {
    if (runUnlessFaulted(runner, scope)) return;
    if (scope.block->observer) scope.block->observer->blockEnded(*scope.block);
    fail(scope.explain());
  } catch (const std::bad_alloc&) {
    fail({Fault::Kind::OutOfMemory,
          {.headline = format("there is no memory for the stacks of kernel `{}`", launch_.code->name)}});
  }
}

// Long runs are cheap to claim and good for the prefetchers; they shrink so that workers end together.
// Blocks that wait for their predecessors must be started strictly in order.
Grid::Run Grid::claim() {
  constexpr uint64_t kRunsPerWorker = 4, kMostThreads = 1 << 20;
  uint64_t left = clusters_ - std::min(clusters_, next_.load(std::memory_order_relaxed));
  uint64_t most = launch_.code->plan.polls ? 1 : kMostThreads / launch_.block.count();
  uint64_t length = std::clamp<uint64_t>(left / (workers_ * kRunsPerWorker), 1, most);
  uint64_t first = left ? next_.fetch_add(length, std::memory_order_relaxed) : clusters_;
  return {std::min(first, clusters_), std::min(first + length, clusters_)};
}

void Grid::fail(Fault fault) {
  std::lock_guard lock(faultMutex_);
  if (!fault_) fault_ = std::move(fault);
  stopped_ = true;
}

std::optional<Fault> Grid::fault() const {
  if (!stopped_) return std::nullopt;
  std::lock_guard lock(faultMutex_);
  return fault_;
}

}  // namespace heddle::cpu
