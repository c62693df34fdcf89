#include "cpu/device/kernel_task.h"

#include <sched.h>

#include "cpu/device/child_grids.h"
#include "cpu/device/context.h"
#include "cpu/device/kernel_heap.h"
#include "cpu/device/kernel_output.h"
#include "cpu/device/module.h"
#include "cpu/device/workers.h"
#include "cpu/exec/observer.h"

namespace heddle::cpu {
namespace {

CUresult statusOf(Fault::Kind kind) {
  switch (kind) {
    case Fault::Kind::IllegalAddress:
    case Fault::Kind::StackOverflow: return CUDA_ERROR_ILLEGAL_ADDRESS;
    case Fault::Kind::MisalignedAddress: return CUDA_ERROR_MISALIGNED_ADDRESS;
    case Fault::Kind::IllegalInstruction: return CUDA_ERROR_ILLEGAL_INSTRUCTION;
    case Fault::Kind::Assert: return CUDA_ERROR_ASSERT;
    case Fault::Kind::Deadlock: return CUDA_ERROR_LAUNCH_TIMEOUT;
    case Fault::Kind::OutOfMemory: return CUDA_ERROR_OUT_OF_MEMORY;
    default: return CUDA_ERROR_LAUNCH_FAILED;
  }
}

class KernelTask final : public Task, Services {
 public:
  KernelTask(KernelLaunch prepared, const Origin& origin, unsigned width)
      : Task(origin, Kind::Compute, width),
        function_(std::move(prepared.function)),
        launch_(std::move(prepared.launch)) {
    launch_.services = this;
    if (!startsLate_) start();
  }

  void run() override {
    if (!function_ || context().status() != CUDA_SUCCESS) return;
    if (startsLate_) std::call_once(compiled_, [&] { compileAndStart(); });
    if (grid_) grid_->work();
  }

  void describe(ObservedTask& task) const override {
    const KernelInfo& info = function_->info;
    task.kind = ObservedTask::Kind::Kernel;
    task.name = info.sourceName;
    task.kernel = {info.function,   launch_.grid,           launch_.block,
                   launch_.cluster, info.staticSharedBytes, launch_.dynamicSharedBytes,
                   info.localBytes, function_->carveout,    launch_.parameters};
  }

  TaskPtr finish() override {
    if (auto fault = grid_ ? grid_->fault() : std::nullopt)
      context().fail(statusOf(fault->kind), fault->diagnostic, note());
    TaskPtr sequel = children_ ? children_->finish() : nullptr;
    children_.reset();
    grid_.reset();
    function_.reset();
    return sequel;
  }

 private:
  Context& context() const { return *origin().context; }

  void start() { grid_.emplace(std::move(launch_), Workers::instance().cores()); }

  void compileAndStart() {
    try {
      if (!launch_.code) launch_.code = &function_->compile(launch_);
      launch_.note = note();
      start();
    } catch (const Error& error) {
      context().fail(CUDA_ERROR_INVALID_PTX, {.headline = error.what()});
    } catch (const std::bad_alloc&) {
      context().fail(CUDA_ERROR_OUT_OF_MEMORY, {.headline = "there is no memory to compile a kernel"});
    }
  }

  DeviceRuntime& deviceRuntime() override {
    std::call_once(childrenMade_, [&] {
      children_ = ChildGrids::make(function_->module, origin());
      hasChildren_ = true;
    });
    return *children_;
  }

  void print(std::string_view text) override { bufferKernelOutput(text); }

  void* allocate(size_t bytes) override {
    return context().heap->allocate(bytes, context().limits[CU_LIMIT_MALLOC_HEAP_SIZE]);
  }

  void release(void* pointer) override {
    if (context().heap->release(pointer)) return;
    grid_->fail({Fault::Kind::Trap,
                 {.kind = "bad-free",
                  .headline = format(
                      "kernel `{}` freed {}, which is not a live allocation from the device's malloc or new",
                      function_->readableName(), pointer)}});
  }

  void stalled() override {
    // What it waits for will never come if the work that was to provide it has failed.
    if (context().status() != CUDA_SUCCESS) grid_->fail({Fault::Kind::Trap, {}});
    if (hasChildren_) children_->start();
    Workers::instance().releaseCore();
    sched_yield();
  }

  std::shared_ptr<Function> function_;
  Launch launch_;
  // A child grid is compiled late, since its parent's stack is too small. An observed one awaits its note.
  const bool startsLate_ = !launch_.code || observer;
  std::once_flag compiled_, childrenMade_;
  std::optional<Grid> grid_;
  std::unique_ptr<ChildGrids> children_;
  std::atomic<bool> hasChildren_ = false;
};

}  // namespace

TaskPtr makeKernelTask(KernelLaunch launch, const Origin& origin) {
  unsigned width = std::min<uint64_t>(launch.launch.grid.count() / launch.launch.cluster.count(),
                                      Workers::instance().cores());
  return std::make_shared<KernelTask>(std::move(launch), origin, width);
}

}  // namespace heddle::cpu
