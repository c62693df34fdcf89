#include "driver/choice.h"

#include <dlfcn.h>
#include <heddle/driver/extensions.h>

#include <atomic>
#include <cstring>

#include "driver/boundary/failure.h"
#include "driver/nvidia_driver.h"
#include "support/files.h"
#include "support/fork.h"
#include "support/settings.h"
#include "support/system_packages.h"

namespace heddle::driver {
namespace {

struct Choice {
  HeddleDeviceKind kind = HEDDLE_DEVICE_KIND_NONE;
  std::string problem;  // why there is none
};

std::atomic<bool> initialized{false};

std::string_view wantedDevice() { return choiceSetting("HEDDLE_DEVICE", {"auto", "cpu", "gpu"}); }

Choice choose() {
  try {
    std::string_view wanted = wantedDevice();
    if (wanted == "cpu") return {HEDDLE_DEVICE_KIND_CPU};
    const GpuVerdict& verdict = examineGpu();
    if (wanted == "auto") return {verdict.problem.empty() ? HEDDLE_DEVICE_KIND_GPU : HEDDLE_DEVICE_KIND_CPU};
    if (verdict.answers) return {HEDDLE_DEVICE_KIND_GPU};
    return {.problem = "HEDDLE_DEVICE is `gpu`, but " + verdict.problem};
  } catch (const Error& error) {
    return {.problem = error.what()};
  }
}

const Choice& choice() {
  static const Choice& chosen = *new Choice(choose());
  return chosen;
}

// An LLVM that is linked into the program, or into another library, has no versions on its symbols, and the
// loader would take them for ours. Looking in our own libraries first also hides a program's own malloc, so
// it is not the rule.
int bindingFlags() {
  Dl_info owner;
  void* errs = dlsym(RTLD_DEFAULT, "_ZN4llvm4errsEv");
  bool clashes = errs && dladdr(errs, &owner) && !std::strstr(owner.dli_fname, "/libLLVM");
  return RTLD_NOW | RTLD_LOCAL | (clashes ? RTLD_DEEPBIND : 0);
}

void* cpuFunction(const char* symbol) {
  static void* const library = [] {
    auto path = ownBinary().replace_filename("libheddle_cpu.so.1");
    void* handle = dlopen(path.c_str(), bindingFlags());
    if (!handle)
      failAloud(CUDA_ERROR_NO_DEVICE, "cannot load the CPU device: " + explainLoadFailure(dlerror()));
    return handle;
  }();
  return dlsym(library, symbol);
}

}  // namespace

void* deviceFunction(const char* symbol) {
  require(initialized, CUDA_ERROR_NOT_INITIALIZED, "cuInit has not been called, or it failed");
  if (choice().kind == HEDDLE_DEVICE_KIND_GPU) return gpuFunction(symbol);
  void* function = cpuFunction(symbol);
  if (!function) unsupported(symbol);
  return function;
}

void adoptDeviceFailure() {
  if (choice().kind != HEDDLE_DEVICE_KIND_CPU) return recordFailure("", false);
  static const auto take =
      reinterpret_cast<decltype(&heddleTakeFailureReason)>(cpuFunction("heddleTakeFailureReason"));
  int printed = 0;
  const char* reason = take(&printed);
  recordFailure(reason, printed);
}

CUresult initialize(unsigned flags) {
  return guard([&] {
    requireValue(flags == 0, "the flags must be zero");
    watchForks();
    require(!isForkedChild, CUDA_ERROR_NOT_INITIALIZED, kForkedChildReason);
    if (choice().kind == HEDDLE_DEVICE_KIND_NONE) failAloud(CUDA_ERROR_NO_DEVICE, choice().problem);
    void* function = choice().kind == HEDDLE_DEVICE_KIND_GPU ? gpuFunction("cuInit") : cpuFunction("cuInit");
    CUresult status = reinterpret_cast<decltype(&cuInit)>(function)(0);
    if (status == CUDA_SUCCESS)
      initialized = true;
    else
      adoptDeviceFailure();
    return status;
  });
}

CUresult getDriverVersion(int* version) {
  return guard([&] {
    // Programs ask before they fork, so this must not start NVIDIA's driver.
    bool gpu = initialized ? choice().kind == HEDDLE_DEVICE_KIND_GPU : wantedDevice() != "cpu";
    at(version) = gpu ? nvidiaVersion() : 0;
    if (*version == 0) *version = cudaVersionSetting().value_or(CUDA_VERSION);
  });
}

}  // namespace heddle::driver

HeddleDeviceKind heddleGetDeviceKind() { return heddle::driver::choice().kind; }

const char* heddleGetGpuProblem() {
  const std::string& problem = heddle::driver::examineGpu().problem;
  return problem.empty() ? nullptr : problem.c_str();
}
