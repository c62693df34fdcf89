// NVML. With a GPU chosen, each call goes to NVIDIA's library. Otherwise the Driver API has the answers.
#include <cuda.h>
#include <dlfcn.h>
#include <heddle/driver/extensions.h>
#include <nvml.h>

#include <atomic>
#include <bit>
#include <cstring>
#include <mutex>

#include "support/error.h"
#include "support/log.h"

namespace heddle::nvml {
namespace {

using Failure = ApiError<nvmlReturn_t>;

void check(CUresult result, nvmlReturn_t status = NVML_ERROR_UNKNOWN) {
  if (result != CUDA_SUCCESS) throw Failure(status, "{}", heddleTakeFailureReason(nullptr));
}

template <class T>
T& at(T* pointer) {
  if (!pointer) throw Failure(NVML_ERROR_INVALID_ARGUMENT, "a pointer is null");
  return *pointer;
}

void give(const std::string& text, char* buffer, size_t length) {
  if (text.size() >= length)
    throw Failure(NVML_ERROR_INSUFFICIENT_SIZE, "the text needs {} bytes", text.size() + 1);
  std::memcpy(&at(buffer), text.c_str(), text.size() + 1);
}

std::atomic<int> users;

int deviceCount() {
  int count = 0;
  check(cuDeviceGetCount(&count));
  return count;
}

// A handle is the device's number plus one.
nvmlDevice_t handleOf(uintptr_t index) { return std::bit_cast<nvmlDevice_t>(index + 1); }

CUdevice indexOf(nvmlDevice_t device) {
  uintptr_t index = std::bit_cast<uintptr_t>(device) - 1;
  if (index >= static_cast<uintptr_t>(deviceCount()))
    throw Failure(NVML_ERROR_INVALID_ARGUMENT, "there is no such device");
  return static_cast<CUdevice>(index);
}

unsigned attribute(nvmlDevice_t device, CUdevice_attribute which) {
  int value = 0;
  check(cuDeviceGetAttribute(&value, which, indexOf(device)));
  return value;
}

// One serves for all the CPU devices, since they share their memory.
CUcontext ownContext() {
  static CUcontext context = [] {
    CUcontext made = nullptr;
    check(cuCtxCreate(&made, 0, 0));
    check(cuCtxPopCurrent(nullptr));
    return made;
  }();
  return context;
}

// What is not defined here is a sensor.
struct CpuDevices {
  static void nvmlInit_v2() {
    check(cuInit(0), NVML_ERROR_DRIVER_NOT_LOADED);
    users++;
  }

  static void nvmlShutdown() { users--; }
  static void nvmlSystemGetDriverVersion(char* version, unsigned length) {
    give(HEDDLE_VERSION, version, length);
  }
  static void nvmlSystemGetCudaDriverVersion(int* version) { check(cuDriverGetVersion(&at(version))); }
  static void nvmlDeviceGetCount_v2(unsigned* count) { at(count) = deviceCount(); }
  static void nvmlDeviceGetIndex(nvmlDevice_t device, unsigned* index) { at(index) = indexOf(device); }

  static void nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t* device) {
    at(device) = handleOf(indexOf(handleOf(index)));
  }

  static void nvmlDeviceGetHandleByPciBusId_v2(const char* pciBusId, nvmlDevice_t* device) {
    CUdevice index = 0;
    check(cuDeviceGetByPCIBusId(&index, &at(pciBusId)), NVML_ERROR_NOT_FOUND);
    at(device) = handleOf(index);
  }

  static void nvmlDeviceGetName(nvmlDevice_t device, char* name, unsigned length) {
    char text[NVML_DEVICE_NAME_BUFFER_SIZE];
    check(cuDeviceGetName(text, sizeof text, indexOf(device)));
    give(text, name, length);
  }

  static void nvmlDeviceGetUUID(nvmlDevice_t device, char* uuid, unsigned length) {
    CUuuid id;
    check(cuDeviceGetUuid_v2(&id, indexOf(device)));
    std::string text = "GPU";
    for (int i = 0; i < 16; i++)
      text += format("{}{:02x}", i % 2 == 0 && i != 2 && i <= 10 ? "-" : "",
                     static_cast<unsigned char>(id.bytes[i]));
    give(text, uuid, length);
  }

  static void nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t* pci) {
    at(pci) = {.domain = attribute(device, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID),
               .bus = attribute(device, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID),
               .device = attribute(device, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)};
    std::string place = format("{:04X}:{:02X}:{:02X}.0", pci->domain, pci->bus, pci->device);
    give(place, pci->busIdLegacy, sizeof pci->busIdLegacy);
    give("0000" + place, pci->busId, sizeof pci->busId);
  }

  static void nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int* major, int* minor) {
    check(cuDeviceComputeCapability(&at(major), &at(minor), indexOf(device)));
  }

  static void nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t* memory) {
    size_t freeBytes = 0, totalBytes = 0;
    indexOf(device);
    check(cuCtxPushCurrent(ownContext()));
    CUresult result = cuMemGetInfo(&freeBytes, &totalBytes);
    check(cuCtxPopCurrent(nullptr));
    check(result);
    at(memory) = {totalBytes, freeBytes, totalBytes - freeBytes};
  }

  static void nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned* megahertz) {
    at(megahertz) = attribute(device, type == NVML_CLOCK_MEM ? CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE
                                                             : CU_DEVICE_ATTRIBUTE_CLOCK_RATE) /
                    1000;
  }
};

template <class Function>
Function* nvidiaFunction(const char* name) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_LAZY | RTLD_LOCAL);
  return library ? reinterpret_cast<Function*>(dlsym(library, name)) : nullptr;
}

template <class Body>
nvmlReturn_t answerForCpu(std::string_view name, Body body) {
  try {
    if (users <= 0 && name != "nvmlInit_v2") throw Failure(NVML_ERROR_UNINITIALIZED, "nvmlInit comes first");
    body(CpuDevices{});
    return NVML_SUCCESS;
  } catch (const Failure& failure) {
    log(Log::Api, format("{} failed: {}", name, failure.what()));
    return failure.status();
  } catch (const std::exception&) {
    return NVML_ERROR_UNKNOWN;
  }
}

[[noreturn]] void lackSensor(const char* name, std::once_flag& named) {
  std::call_once(named, [&] { log(Log::Problems, format("{} is not supported on the CPU device", name)); });
  throw Failure(NVML_ERROR_NOT_SUPPORTED, "the CPU device has no such sensor");
}

}  // namespace
}  // namespace heddle::nvml

using namespace heddle::nvml;

#define HEDDLE_FUNCTION(function, symbol, plainName, since, parameters, arguments) \
  nvmlReturn_t function parameters {                                               \
    if (heddleGetDeviceKind() == HEDDLE_DEVICE_KIND_GPU) {                         \
      auto* nvidia = nvidiaFunction<decltype(function)>(#function);                \
      return nvidia ? nvidia arguments : NVML_ERROR_FUNCTION_NOT_FOUND;            \
    }                                                                              \
    static std::once_flag named;                                                   \
    return answerForCpu(#function, [&](auto cpu) {                                 \
      if constexpr (requires { cpu.function arguments; })                          \
        cpu.function arguments;                                                    \
      else                                                                         \
        lackSensor(#function, named);                                              \
    });                                                                            \
  }
#define HEDDLE_PER_THREAD_FUNCTION(...)
#include "nvml_functions.inc"

const char* nvmlErrorString(nvmlReturn_t result) {
  switch (result) {
    case NVML_SUCCESS: return "Success";
    case NVML_ERROR_UNINITIALIZED: return "Uninitialized";
    case NVML_ERROR_INVALID_ARGUMENT: return "Invalid Argument";
    case NVML_ERROR_NOT_SUPPORTED: return "Not Supported";
    case NVML_ERROR_NO_PERMISSION: return "Insufficient Permissions";
    case NVML_ERROR_NOT_FOUND: return "Not Found";
    case NVML_ERROR_INSUFFICIENT_SIZE: return "Insufficient Size";
    case NVML_ERROR_DRIVER_NOT_LOADED: return "Driver Not Loaded";
    case NVML_ERROR_FUNCTION_NOT_FOUND: return "Function Not Found";
    case NVML_ERROR_GPU_IS_LOST: return "GPU is lost";
    default: return "Unknown Error";
  }
}
