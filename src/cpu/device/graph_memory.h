// What a graph's allocation node allocates. The address is fixed when the node is made, so the buffer is too,
// and lasts while a graph can allocate it or the program has not freed it.
#pragma once

#include <optional>
#include <vector>

#include "cpu/device/arena.h"
#include "cpu/device/object.h"

namespace heddle::cpu {

struct GraphMemory {
  // Both return a lease, which keeps the buffer from being collected.
  static std::shared_ptr<GraphMemory> make(const CUDA_MEM_ALLOC_NODE_PARAMS& parameters);
  // Throws unless an allocation node gave out this address.
  static std::shared_ptr<GraphMemory> at(CUdeviceptr address);

  // Frees the buffers that nothing can use any more.
  static void collect();

  void setLive(bool live);
  // From outside a graph.
  void free();

  CUDA_MEM_ALLOC_NODE_PARAMS parameters;
  std::vector<CUmemAccessDesc> access;
  bool live = false;  // as of the work queued so far

  uint64_t owner = 0;                // the id of the graph that allocates it
  std::optional<bool> freedByOwner;  // empty until some graph has a node that frees it

 private:
  std::weak_ptr<GraphMemory> lease_;
};

}  // namespace heddle::cpu
