// How long work would take on a card. A kernel takes a little longer than the busiest of the GPU's parts
// needs, since they work at the same time.
#pragma once

#include "profile/trace/records.h"
#include "support/occupancy.h"

namespace heddle::profile {

// The time that each part of the GPU is busy.
struct Demands {
  enum Part {
    DeviceMemory,
    L2,
    L1,
    Issue,
    Fp64,
    SpecialFunctions,
    TensorCores,
    Atomics,
    BlockStarts,
    Latency,
    kParts
  };
  static constexpr const char* kNames[] = {"device memory",
                                           "L2 cache",
                                           "L1 and shared memory",
                                           "instruction issue",
                                           "FP64",
                                           "special functions",
                                           "tensor cores",
                                           "atomics",
                                           "starting blocks",
                                           "latency"};

  Part busiest() const;

  std::array<double, kParts> seconds{};
};

struct LaunchEstimate {
  uint32_t registers;
  Occupancy occupancy;
  Demands demands;
  double seconds;
  double share;  // of the GPU's room for blocks, which other streams' kernels cannot use meanwhile
};

// `registers` overrides the kernel's estimate unless zero.
LaunchEstimate estimateLaunch(const Card& card, const KernelRecord& kernel, const WorkRecord& launch,
                              uint32_t registers);

// What some counts alone would ask of a card on which `multiprocessors` have blocks.
Demands demandsOf(const Card& card, const Counters& counters, double multiprocessors);

// Anything but a kernel.
double estimateTransfer(const Card& card, const WorkRecord& work);

constexpr double kCallSeconds = 3e-6;  // that the host spends to queue work

}  // namespace heddle::profile
