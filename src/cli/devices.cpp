#include <cuda.h>
#include <heddle/driver/extensions.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "cli/commands.h"
#include "cli/diagnosis.h"
#include "support/error.h"
#include "support/settings.h"

namespace heddle::cli {
namespace {

void check(CUresult status) {
  if (status == CUDA_SUCCESS) return;
  std::string reason = heddleTakeFailureReason(nullptr);
  const char* text = "unknown error";
  cuGetErrorString(status, &text);
  throw Error("{}", reason.empty() ? text : reason);
}

std::string describeDevice(int ordinal, bool chosen) {
  CUdevice device;
  check(cuDeviceGet(&device, ordinal));
  std::array<char, 256> name{};
  check(cuDeviceGetName(name.data(), name.size(), device));
  size_t memory;
  check(cuDeviceTotalMem(&memory, device));
  auto attribute = [&](CUdevice_attribute which) {
    int value;
    check(cuDeviceGetAttribute(&value, which, device));
    return value;
  };
  auto row = [](const char* label, const std::string& value) {
    return format("  {:<24} {}\n", label, value);
  };
  return format("{} {}: {}{}\n", heddleGetDeviceKind() == HEDDLE_DEVICE_KIND_GPU ? "GPU" : "CPU", ordinal,
                name.data(), chosen ? " (chosen)" : "") +
         row("compute capability", format("{}.{}", attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                                          attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR))) +
         row("multiprocessors", format("{}", attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT))) +
         row("memory", format("{} MiB", memory >> 20)) +
         row("shared memory per block",
             format("{} KiB, or {} KiB on request",
                    attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK) >> 10,
                    attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) >> 10)) +
         row("threads per block", format("{}", attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK))) +
         row("threads per warp", format("{}", attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE)));
}

std::string describeKind(const char* kind, bool chosen) {
  ::setenv("HEDDLE_DEVICE", kind, 1);
  ::setenv("HEDDLE_LOG", "off", 1);
  if (const char* problem = kind == std::string_view("gpu") ? heddleGetGpuProblem() : nullptr)
    throw Error("{}", problem);
  check(cuInit(0));
  int count;
  check(cuDeviceGetCount(&count));
  std::string text;
  for (int ordinal = 0; ordinal < count; ++ordinal) text += describeDevice(ordinal, chosen && ordinal == 0);
  return text;
}

// A process uses one kind of device all its life, so each kind is asked in a process of its own.
bool showKind(const char* kind, const char* title, bool chosen) {
  std::fflush(stdout);
  pid_t process = ::fork();
  if (process < 0) throw Error("cannot start a process");
  if (process > 0) return waitForProcess(process, format("the query of the {}", title)) == 0;
  int status = 0;
  try {
    std::fputs(describeKind(kind, chosen).c_str(), stdout);
  } catch (const Error& error) {
    std::printf("%s: not usable: %s\n", title, error.what());
    status = 1;
  }
  std::fflush(stdout);
  ::_exit(status);
}

}  // namespace

int devices(const Command&) {
  std::string_view choice = choiceSetting("HEDDLE_DEVICE", {"auto", "cpu", "gpu"});
  bool gpuChosen = showKind("gpu", "GPU", choice != "cpu") && choice != "cpu";
  bool cpuWanted = choice != "gpu" && !gpuChosen;
  bool cpuChosen = showKind("cpu", "CPU", cpuWanted) && cpuWanted;
  std::printf("HEDDLE_DEVICE is %s; it may be auto, cpu or gpu.\n", std::string(choice).c_str());
  bool usable = gpuChosen || cpuChosen;
  return diagnoseSetUp(usable) && usable ? 0 : 1;
}

}  // namespace heddle::cli
