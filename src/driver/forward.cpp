// The exported functions. Each calls through a slot, which its first call fills from the chosen device.
#include <heddle/driver/extensions.h>

#include <atomic>

#include "driver/boundary/failure.h"
#include "driver/choice.h"
#include "driver/error_text.h"
#include "driver/substitute.h"
#include "support/failed_call.h"
#include "support/log.h"

namespace heddle::driver {
namespace {

CUresult getProcAddress(const char* name, void** function, int version, cuuint64_t flags,
                        CUdriverProcAddressQueryResult* status);

CUresult getProcAddressOrFail(const char* name, void** function, int version, cuuint64_t flags) {
  CUresult result = getProcAddress(name, function, version, flags, nullptr);
  return result == CUDA_SUCCESS && !*function ? CUDA_ERROR_NOT_FOUND : result;
}

// This library binds its own calls to itself.
CUresult loadModule(CUmodule* module, const void* image) {
  CUresult status = initialize(0);
  return status == CUDA_SUCCESS ? cuModuleLoadData(module, image) : status;
}

void* ownFunction(std::string_view symbol) {
  return findSubstitute(symbol, {HEDDLE_SUBSTITUTE(cuInit, initialize),
                                 HEDDLE_SUBSTITUTE(heddleLoadModule, loadModule),
                                 HEDDLE_SUBSTITUTE(cuDriverGetVersion, getDriverVersion),
                                 HEDDLE_SUBSTITUTE(cuGetErrorName, getErrorName),
                                 HEDDLE_SUBSTITUTE(cuGetErrorString, getErrorString),
                                 HEDDLE_SUBSTITUTE(cuGetProcAddress_v2, getProcAddress),
                                 {"cuGetProcAddress", reinterpret_cast<void*>(getProcAddressOrFail)}});
}

struct Slot {
  const char* symbol;
  std::atomic<void*> function{nullptr};
  std::atomic<bool> explainsItself{false};  // it is in this library, and records its own reason
};

[[gnu::cold, gnu::noinline]] CUresult logFailure(const Slot& slot, CUresult status) {
  std::string reason(recordedFailure());
  const char* name = nullptr;
  if (getErrorName(status, &name) != CUDA_SUCCESS || !name) name = "an unknown code";
  observeFailure({slot.symbol, name, reason});
  if (logs(Log::Api))
    log(Log::Api, format("{} returned {}{}{}", slot.symbol, name, reason.empty() ? "" : ": ", reason));
  return status;
}

// An observer may put a function of its own around each of the device's, as the profiler does to time them.
void* traced(const char* symbol, void* function) {
  using Trace = void* (*)(const char* symbol, void* function, void* (*resolve)(const char*), bool onGpu);
  auto trace = reinterpret_cast<Trace>(observerSymbol("heddleTraceFunction"));
  return trace ? trace(symbol, function, deviceFunction, heddleGetDeviceKind() == HEDDLE_DEVICE_KIND_GPU)
               : function;
}

[[gnu::cold, gnu::noinline]] CUresult fillSlot(Slot& slot) {
  CUresult status = guard([&] {
    void* own = ownFunction(slot.symbol);
    void* function = own ? own : deviceFunction(slot.symbol);
    slot.explainsItself = own || isInThisLibrary(function);
    slot.function = own ? own : traced(slot.symbol, function);
  });
  return status == CUDA_SUCCESS ? status : logFailure(slot, status);
}

[[gnu::cold, gnu::noinline]] CUresult explainFailure(const Slot& slot, CUresult status) {
  if (status == CUDA_ERROR_NOT_READY) return status;
  if (!slot.explainsItself) adoptDeviceFailure();
  return logFailure(slot, status);
}

}  // namespace

#define HEDDLE_FUNCTION(name, symbol, plainName, since, parameters, arguments)                        \
  [[gnu::visibility("default")]] CUresult export_##symbol parameters __asm__(#symbol);                \
  CUresult export_##symbol parameters {                                                               \
    static constinit Slot slot{#symbol};                                                              \
    if (!slot.function.load(std::memory_order_acquire))                                               \
      if (CUresult refusal = fillSlot(slot)) return refusal;                                          \
    CUresult outcome =                                                                                \
        reinterpret_cast<decltype(&::name)>(slot.function.load(std::memory_order_relaxed)) arguments; \
    return outcome == CUDA_SUCCESS ? outcome : explainFailure(slot, outcome);                         \
  }
#define HEDDLE_PER_THREAD_FUNCTION HEDDLE_FUNCTION
#include "driver_functions.inc"

namespace {

struct Export {
  const char* plainName;
  int since;
  bool perThread;
  void* function;
};

CUresult getProcAddress(const char* name, void** function, int version, cuuint64_t flags,
                        CUdriverProcAddressQueryResult* status) {
  // The versions of a function are listed oldest first, each before its per-thread twin.
  static const Export kExports[] = {
#define HEDDLE_FUNCTION(name, symbol, plainName, since, ...) \
  {#plainName, since, false, reinterpret_cast<void*>(export_##symbol)},
#define HEDDLE_PER_THREAD_FUNCTION(name, symbol, plainName, since, ...) \
  {#plainName, since, true, reinterpret_cast<void*>(export_##symbol)},
#include "driver_functions.inc"
  };
  return guard([&] {
    std::string_view wanted = &at(name);
    requireValue(flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, "the flags are not valid");
    at(function) = nullptr;
    auto outcome = CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    for (const Export& candidate : kExports) {
      if (candidate.plainName != wanted) continue;
      outcome = CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
      if (candidate.since <= version &&
          (!candidate.perThread || flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM))
        *function = candidate.function;
    }
    setIfWanted(status, *function ? CU_GET_PROC_ADDRESS_SUCCESS : outcome);
  });
}

}  // namespace
}  // namespace heddle::driver
