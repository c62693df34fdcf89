#include "library/entry.h"

#include <atomic>
#include <mutex>
#include <set>

#include "support/failed_call.h"
#include "support/log.h"

namespace heddle::library {

void refuseNull(const char* name) { throw Failure(Problem::InvalidValue, "`{}` is a null pointer", name); }

void unsupported(const std::string& what) {
  static std::mutex mutex;
  static auto& said = *new std::set<std::string>;
  std::string message = what + " is not supported";
  if (std::lock_guard lock(mutex); said.insert(what).second) log(Log::Problems, message);
  throw Failure(Problem::NotSupported, "{}", message);
}

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  Problem problem = Problem::ExecutionFailed;
  if (error == cudaErrorMemoryAllocation) problem = Problem::AllocationFailed;
  if (error == cudaErrorNoDevice || error == cudaErrorInitializationError ||
      error == cudaErrorInsufficientDriver)
    problem = Problem::NotInitialized;
  throw Failure(problem, "{}", cudaGetErrorString(error));
}

Failure currentFailure() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure;
  } catch (const std::exception& error) {
    return Failure(Problem::Internal, "{}", error.what());
  }
}

void explainFailure(const char* function, const char* status, const char* reason, bool watched) noexcept {
  static std::atomic<bool> reported;
  try {
    if (watched && observeFailure({function, status, reason})) watched = false;
    if (logs(Log::Api))
      log(Log::Api, format("{} returned {}: {}", function, status, reason));
    else if (watched && !reported.exchange(true))
      report({.kind = status,
              .headline = format("{} failed: {}", function, reason),
              .notes = {"only the first failure is printed; HEDDLE_LOG=api prints them all"}});
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the caller still gets the status
  }
}

}  // namespace heddle::library
