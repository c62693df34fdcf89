// The ranges of addresses that the device knows, as the program asked for them.
#pragma once

#include <map>
#include <optional>

#include "cpu/device/arena.h"
#include "cpu/device/object.h"

namespace heddle::cpu {

class Pool;
struct TaskNote;

// What a program has said about a page of managed memory. It changes nothing here, but can be read back.
struct Advice {
  bool readMostly = false;
  CUdevice preferred = CU_DEVICE_INVALID;
  CUdevice prefetched = CU_DEVICE_INVALID;
  uint64_t accessors = 0;  // bit 0 for the host, then one for each device
};

struct Allocation {
  enum class Source { Plain, Pinned, Registered, Variable, Pool, Graph, Mapped, Imported };

  Source source = Source::Plain;
  CUdeviceptr start = 0;
  size_t bytes = 0;
  Context* context = nullptr;  // with which it is freed, or null
  CUdevice device = 0;
  bool managed = false;
  bool accessible = true;  // a mapping is not until it is given access
  bool readOnly = false;
  bool syncMemops = false;
  unsigned flags = 0;
  uint64_t id = 0;
  std::shared_ptr<Buffer> buffer;
  std::shared_ptr<Pool> pool;
  std::shared_ptr<void> keeper;     // whatever else its source needs
  std::map<size_t, Advice> advice;  // each holds from its offset to the next
  std::string_view name;            // a variable's
  // The start and size of the addresses that were reserved around a mapping.
  std::optional<std::pair<CUdeviceptr, size_t>> reservation;

  bool onHost() const { return source == Source::Pinned || source == Source::Registered; }
  CUdeviceptr end() const { return start + bytes; }
};

Allocation& addAllocation(Allocation allocation);
// `after` is the place in a stream of an asynchronous free.
void removeAllocation(CUdeviceptr start, TaskNote* after = nullptr);
void removeAllocationsOf(const Context& context);

// Some allocation that overlaps the range, or null.
Allocation* findAllocation(CUdeviceptr address, size_t bytes = 1);

// The allocation that starts here. Throws an explanation if there is none.
Allocation& allocationStartingAt(CUdeviceptr address);

// The allocation that holds the range, which may go on into adjacent mappings. `role` names it in the
// explanation.
Allocation& allocationHolding(CUdeviceptr address, size_t bytes, const char* role, bool written = false);

}  // namespace heddle::cpu
