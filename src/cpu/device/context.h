#pragma once

#include <array>
#include <set>

#include "cpu/device/object.h"
#include "cpu/device/task.h"
#include "support/diagnostic.h"

namespace heddle::cpu {

class KernelHeap;
class Stream;

// Destroying a context frees what it holds, but the object itself stays for good: tasks, graphs and the
// stacks of other threads may still point at it.
class Context final : public Object {
 public:
  using Handle = CUcontext;
  static constexpr const char* kNoun = "context";
  static constexpr CUresult kInvalid = CUDA_ERROR_INVALID_CONTEXT;

  // It starts inactive.
  static Context& make(CUdevice device, unsigned flags);
  Context(CUdevice device, unsigned flags);
  ~Context() override;

  // The calling thread's, whatever its state.
  static Context& bound();

  // The one named, or else the calling thread's; active, but perhaps failed.
  static Context& live(CUcontext handle = nullptr);

  // The same, and fit for work.
  static Context& current(CUcontext handle = nullptr);

  bool active() const { return legacyStream != nullptr; }
  void activate();
  void destroy();

  // Thread-safe. The first failure is reported, and stays until the context is destroyed.
  void fail(CUresult status, const Diagnostic& diagnostic, TaskNote* failed = nullptr);
  CUresult status() const { return status_.load(std::memory_order_acquire); }
  void throwIfFailed() const;

  // Waits for all the work queued so far.
  void drain();

  // Returns when no context has any work.
  static void drainAll();

  // Drains, prints what kernels have printed, and throws their failure.
  void synchronize();

  // Holds `resource` until all the work queued so far is done.
  void releaseWhenIdle(std::shared_ptr<void> resource);

  // For a stream that has just queued work.
  void noteWork(Stream& stream);

  // Tasks that are not done, and after which all the work so far is.
  std::vector<TaskPtr> pendingWork(bool blockingStreamsOnly);
  static std::vector<TaskPtr> pendingWorkOfAll();
  bool areBlockingStreamsIdle();

  // The same, but with those that are done too if an observer must hear of them.
  std::vector<TaskPtr> earlierWork(bool blockingStreamsOnly);

  const CUdevice device;
  unsigned flags;
  unsigned users = 1;
  std::array<std::atomic<size_t>, CU_LIMIT_PERSISTING_L2_CACHE_SIZE + 1> limits{};  // kernels read them
  CUfunc_cache cacheConfig = CU_FUNC_CACHE_PREFER_NONE;
  uint64_t incarnation = 0;  // new each time that it is activated
  std::set<uint64_t> peers;  // their incarnations
  std::shared_ptr<Stream> legacyStream;
  std::unique_ptr<KernelHeap> heap;

 private:
  // The streams that may have work, so that idle ones cost nothing. Under an observer, all that have ever had
  // any.
  std::vector<std::shared_ptr<Stream>> blocking_, nonBlocking_;

  std::atomic<CUresult> status_{CUDA_SUCCESS};
  std::mutex failureMutex_;
  std::string failure_;
};

}  // namespace heddle::cpu
