// Stream-ordered allocation: a freed buffer is reused by its stream at once, and by others when the free has
// run.
#pragma once

#include <map>

#include "cpu/device/arena.h"
#include "cpu/device/object.h"
#include "cpu/device/task.h"

namespace heddle::cpu {

struct Allocation;
class Stream;

class Pool final : public Object, public std::enable_shared_from_this<Pool> {
 public:
  using Handle = CUmemoryPool;
  static constexpr const char* kNoun = "memory pool";
  static constexpr CUresult kInvalid = CUDA_ERROR_INVALID_VALUE;

  explicit Pool(const CUmemPoolProps& properties);
  static std::shared_ptr<Pool> makeDefault(CUmemLocation location, CUmemAllocationType type);

  // For any allocation. As on a GPU, the pools give up their spares before it fails.
  static std::shared_ptr<Buffer> makeBuffer(Buffer::Use use, size_t bytes);

  CUdeviceptr allocate(size_t bytes, const Stream& stream);

  // Takes back the allocation's buffer, which is in use until `lastUse`, if any, is done.
  void reclaim(const Allocation& allocation, TaskPtr lastUse);

  void trim(uint64_t bytesToKeep);

  // As a GPU does when the program synchronises. A pool with many spares in use is otherwise looked at only
  // now and then.
  static void trimAllToThresholds(bool thoroughly);

  bool isOnDevice() const { return properties.location.type == CU_MEM_LOCATION_TYPE_DEVICE; }

  const CUmemPoolProps properties;
  bool isDefault = false, isImported = false;
  int reusePolicies[3] = {1, 1, 1};
  uint64_t releaseThreshold = 0;
  uint64_t used = 0, mostUsed = 0, reserved = 0, mostReserved = 0;
  std::map<CUdevice, CUmemAccess_flags> access;

 private:
  struct Spare {
    std::shared_ptr<Buffer> buffer;
    TaskPtr lastUse;
  };

  std::shared_ptr<Buffer> takeBuffer(size_t bytes, const Stream& stream);

  std::multimap<size_t, Spare> spares_;
  size_t trimsToSkip_ = 0;
};

}  // namespace heddle::cpu
