// The state that compiled kernels share with the code that runs them. Compiled code reaches the fields
// through offsetof, so these definitions are the only ones.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/abi/dim3.h"

namespace heddle::cpu {

constexpr unsigned kWarpSize = 32;
constexpr unsigned kWarpgroupSize = 4 * kWarpSize;
constexpr unsigned kRegisterBytes = 4 * kWarpSize;  // for all the lanes of a warp

// Those that a program can name, and then one for each warpgroup.
constexpr unsigned kNamedBarriers = 16, kBarriers = 32;

// A generic address is in the shared window if it is this close to the window's start. The windows of a
// cluster's blocks follow one another, and a shared address is a signed offset from the block's own.
constexpr uint32_t kSharedWindowBytes = 1 << 24;

// Hopper keeps the first kilobyte for itself, so no shared variable has the address zero.
constexpr uint32_t kFirstSharedAddress = 1024;

struct BlockState;

// Where a warp's lanes hand operands to a LaneFunction, and collect its results.
struct alignas(64) Exchange {
  static constexpr unsigned kWords = 40;

  uint32_t words[kWords][kWarpSize];
  uint32_t request[kWarpSize];  // what a suspended lane waits for: see Site
  BlockState* block;
};

// Works on the columns of `words` named in `lanes`, and leaves the others alone.
using LaneFunction = void (*)(Exchange& exchange, uint32_t lanes, uint32_t variant);

struct BlockState {
  const std::byte* parameters;
  std::byte* data;              // global and constant variables
  std::byte* shared;            // the address of shared offset zero
  std::byte* local;             // localBytes for each thread
  std::byte* frames;            // what threads keep while suspended
  Exchange* exchanges;          // one for each warp
  std::byte* accumulators;      // accumulatorBytes for each warp
  const std::byte* stackLimit;  // of the native stack
  Dim3 index, gridSize, clusterSize;
  uint32_t dynamicSharedBytes;
  uint32_t localBytes;
  uint32_t worker, workers;
  uint32_t gridNumber;
};

// What a polling thread waits for. Only the first can come from outside its cluster.
enum class Awaited : uint32_t { Memory, BarrierObject, Cluster };

// A place where threads pause so that others can run.
struct Site {
  enum class Kind : uint32_t {
    Step,        // lets lanes that are behind catch up, then calls `function`, if any, on those that met
    Poll,        // lets everything else run; the variant is an Awaited
    Barrier,     // the request is barrierRequest(); words[0] receives the count of true predicates
    Arrive,      // counts towards a barrier without waiting
    Collective,  // the request is the member mask; `function` runs once those lanes are all here
  };

  Kind kind;
  uint32_t order;    // lower ones come earlier in the kernel. Also where a widened kernel resumes.
  uint32_t variant;  // for `function`; for a barrier, whether the count is wanted
  uint32_t line;
  LaneFunction function;
  const char* file;
};

// A barrier request packs its id, predicate, and thread count (zero for the whole block).
constexpr unsigned kRequestPredicateShift = 5, kRequestCountShift = 6;

// Why a kernel stopped itself.
enum class Abort : uint32_t { Trap, StackOverflow, BadCall, ExitInRecursion, OutsideSurface };

}  // namespace heddle::cpu
