/* Extensions. These are what Heddle's libcuda offers beyond the Driver API. */
#pragma once

#include "../../cuda.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Why the calling thread's latest failed Driver API call failed, in plain words: lower case, no final stop.
 * Empty if nothing is known beyond the error code. Reading clears it; the text lasts until the thread's next
 * call. `printed`, unless null, is set to whether the driver has already explained it on stderr, as it does
 * for a kernel's fault, code that it cannot run and unsupported calls. */
const char* heddleTakeFailureReason(int* printed);

typedef enum HeddleDeviceKind {
  HEDDLE_DEVICE_KIND_NONE = 0, /* cuInit fails, and gives the reason */
  HEDDLE_DEVICE_KIND_CPU = 1,
  HEDDLE_DEVICE_KIND_GPU = 2
} HeddleDeviceKind;

/* The kind of device that HEDDLE_DEVICE chooses for this process. Needs no cuInit. */
HeddleDeviceKind heddleGetDeviceKind(void);

/* Why no GPU can be used, in plain words, or null if one can. Asks NVIDIA's driver whatever was chosen. */
const char* heddleGetGpuProblem(void);

/* cuModuleLoadData, under a name that no other library has. Nsight Compute preloads one with the Driver API's
 * names, which would hand Heddle's containers straight to NVIDIA's driver. */
CUresult heddleLoadModule(CUmodule* module, const void* image);

typedef struct HeddleMemoryRange {
  CUdeviceptr start;
  size_t bytes;
  int written; /* zero if only read */
} HeddleMemoryRange;

/* Host code that takes a kernel's place on the CPU device, as a library's matrix product does. */
typedef struct HeddleHostWork {
  const char* name; /* for reports */
  /* Called for each part from 0 to `parts` - 1, on several of the device's threads at once, and again for
   * each launch of a graph that captured the work. It makes no CUDA call. A failure is sticky. */
  CUresult (*run)(void* arguments, size_t part);
  size_t parts;
  /* The device owns the arguments, even if the launch fails. It calls `release`, unless null, on one of its
   * threads once the work can run no more. */
  void* arguments;
  void (*release)(void* arguments);
  const HeddleMemoryRange* ranges; /* all the memory that `run` touches */
  size_t rangeCount;
} HeddleHostWork;

/* Queues the work in stream order. Not supported on a GPU. */
CUresult heddleLaunchHostWork(const HeddleHostWork* work, CUstream stream)
    HEDDLE_CU_PTSZ(heddleLaunchHostWork);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
