// The devices that HEDDLE_CPU_DEVICES asks for. They share the cores and the memory.
#pragma once

#include <vector>

#include "cpu/device/object.h"

namespace heddle::cpu {

class Pool;

struct Device {
  static constexpr int kFirstBus = 1;  // of their nominal PCI addresses

  explicit Device(CUdevice ordinal);

  static std::vector<Device>& all();
  static Device& at(CUdevice ordinal);

  // Null for the host.
  static Device* at(const CUmemLocation& location);
  // CU_DEVICE_CPU for the host.
  static CUdevice ordinalAt(const CUmemLocation& location) {
    return at(location) ? location.id : CU_DEVICE_CPU;
  }

  int attribute(CUdevice_attribute attribute) const;

  CUdevice ordinal;
  Context* primary;
  unsigned primaryUsers = 0;
  unsigned primaryFlags = 0;  // which cuCtxSetFlags does not change
  std::shared_ptr<Pool> defaultPool, currentPool;
  uint64_t graphBytes = 0, mostGraphBytes = 0;
};

}  // namespace heddle::cpu
