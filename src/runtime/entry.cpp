#include "runtime/entry.h"

#include <heddle/driver/extensions.h>

#include <atomic>
#include <mutex>
#include <set>
#include <utility>

#include "runtime/context.h"
#include "support/failed_call.h"
#include "support/log.h"

namespace heddle::runtime {

constinit thread_local ThreadState thisThread;

namespace {

void reportFirst(const Failure& failure, const char* name) {
  static std::atomic<bool> reported;
  bool fault = isFault(failure.status());
  if (failure.printed && !fault) return;
  if (reported.exchange(true) || failure.printed) return;

  Diagnostic diagnostic{.kind = cudaGetErrorName(failure.status()), .help = failure.help};
  if (fault) {
    diagnostic.headline = format("a kernel failed: {}", cudaGetErrorString(failure.status()));
    diagnostic.notes = {format("kernels run asynchronously, and {} was the first call to notice", name),
                        "every call that needs the device now returns this error"};
    diagnostic.help = "run with HEDDLE_DEVICE=cpu to look for the kernel and the line";
  } else {
    diagnostic.headline = format("{} failed: {}", name, failure.what());
    diagnostic.notes = {"only the first failure is printed; HEDDLE_LOG=api prints them all"};
  }
  report(diagnostic);
}

cudaError_t record(const Failure& failure, const char* name, bool watched) noexcept {
  try {
    log(Log::Api, format("{} returned {}: {}", name, cudaGetErrorName(failure.status()), failure.what()));
    bool told = observeFailure({name, cudaGetErrorName(failure.status()), failure.what(), failure.help});
    if (!told && (watched || isFault(failure.status()))) reportFirst(failure, name);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the caller still gets the status
  }
  return thisThread.lastError = failure.status();
}

}  // namespace

bool isFault(cudaError_t status) {
  return status == cudaErrorIllegalAddress || status == cudaErrorLaunchTimeout || status == cudaErrorAssert ||
         (status >= cudaErrorHardwareStackError && status <= cudaErrorLaunchFailure);
}

Failure driverFailure(CUresult result) {
  auto status = static_cast<cudaError_t>(result);
  int printed = 0;
  const char* reason = heddleTakeFailureReason(&printed);
  Failure failure(status, "{}", *reason ? reason : cudaGetErrorString(status));
  failure.printed = printed || status == cudaErrorAssert;
  return failure;
}

void refuseNull(const char* name) { throw Failure(cudaErrorInvalidValue, "`{}` is a null pointer", name); }

cudaError_t enter(EntryKind kind, const char* name, CUresult (*run)(const void*), const void* body) {
  bool watched = kind == EntryKind::Watched;
  try {
    kind == EntryKind::ContextFree ? initializeDriver() : bindContext();
    CUresult result = run(body);
    // "Not ready" is an answer rather than a failure, and programs poll for it.
    if (result == CUDA_SUCCESS || result == CUDA_ERROR_NOT_READY) return static_cast<cudaError_t>(result);
    return record(driverFailure(result), name, watched);
  } catch (const Failure& failure) {
    return record(failure, name, watched);
  } catch (const std::bad_alloc&) {
    return thisThread.lastError = cudaErrorMemoryAllocation;
  } catch (const std::exception& error) {
    return record(Failure(cudaErrorUnknown, "{}", error.what()), name, true);
  }
}

cudaError_t refuse(const Failure& failure, const char* name) { return record(failure, name, false); }

void warnNotPortable(std::string what, std::string_view meaning, std::string help) {
  report({.severity = Diagnostic::Severity::Warning,
          .kind = "not-portable",
          .headline = std::move(what),
          .notes = {format("{}, but NVIDIA's runtime does not", meaning)},
          .help = std::move(help)});
}

cudaError_t unsupported(const char* name) {
  static std::mutex mutex;
  static auto& named = *new std::set<const char*>;
  std::lock_guard lock(mutex);
  if (named.insert(name).second) log(Log::Problems, format("{} is not supported", name));
  return thisThread.lastError = cudaErrorNotSupported;
}

}  // namespace heddle::runtime

using heddle::runtime::thisThread;

cudaError_t cudaGetLastError() { return std::exchange(thisThread.lastError, cudaSuccess); }

cudaError_t cudaPeekAtLastError() { return thisThread.lastError; }
