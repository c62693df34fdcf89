#include "driver/boundary/failure.h"

#include <heddle/driver/extensions.h>

#include <mutex>
#include <set>
#include <utility>

#include "driver/boundary/per_thread.h"
#include "support/log.h"

namespace heddle::driver {
namespace {

struct Reason {
  std::string text;
  bool printed = false;
  bool fresh = false;
};

}  // namespace

void failAloud(CUresult status, const std::string& message) {
  static std::mutex mutex;
  static auto& printed = *new std::set<std::string>;
  std::lock_guard lock(mutex);
  if (printed.insert(message).second) report({.headline = message});
  throw PrintedFailure(status, "{}", message);
}

void unsupported(std::string_view what) {
  failAloud(CUDA_ERROR_NOT_SUPPORTED, format("the CPU device does not support {}", what));
}

void recordFailure(std::string_view text, bool printed) {
  perThread<Reason>() = {std::string(text), printed, true};
}

std::string_view recordedFailure() {
  const Reason& reason = perThread<Reason>();
  return reason.fresh ? std::string_view(reason.text) : "";
}

CUresult translateException() {
  try {
    throw;
  } catch (const Failure& failure) {
    recordFailure(failure.what(), dynamic_cast<const PrintedFailure*>(&failure));
    return failure.status();
  } catch (const std::bad_alloc&) {
    recordFailure("the host is out of memory", false);
    return CUDA_ERROR_OUT_OF_MEMORY;
  } catch (const std::length_error&) {
    recordFailure("a size is more than the host's memory could hold", false);
    return CUDA_ERROR_OUT_OF_MEMORY;
  } catch (const std::exception& error) {
    recordFailure(error.what(), false);
    return CUDA_ERROR_UNKNOWN;
  }
}

}  // namespace heddle::driver

const char* heddleTakeFailureReason(int* printed) {
  auto& reason = heddle::driver::perThread<heddle::driver::Reason>();
  if (printed) *printed = reason.fresh && reason.printed;
  return std::exchange(reason.fresh, false) ? reason.text.c_str() : "";
}
