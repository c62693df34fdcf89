// What probes tell an observer about a running kernel. Each stands for one instruction of the PTX as it was
// loaded, executed by the lanes of one warp.
#pragma once

#include <string>
#include <vector>

#include "cpu/abi/block.h"
#include "support/diagnostic.h"

namespace heddle::ptx {
struct Function;
struct Instruction;
}  // namespace heddle::ptx

namespace heddle::cpu {

enum class MemorySpace : uint8_t { Generic, Global, Constant, Shared, Local };

struct ProbeSite {
  // With the operands that each kind has.
  enum class Kind : uint8_t {
    Load,        // address
    Store,       // address; under Wishes::checks also the first eight bytes of the value
    Atomic,      // address; under Wishes::checks also its operand
    Fence,       //
    Barrier,     // id, thread count or zero
    Arrive,      // the same, for bar.arrive
    Collective,  // member mask
    Signal,      // the generic address of an mbarrier, or zero for the cluster's barrier
    Wait,        // the same
    Heap,        // comes before a call of malloc or free
    Branch,      // whether it is taken. Only conditional ones, under Wishes::counts.
    BasicBlock,  // under Wishes::counts
  };
  enum class Ordering : uint8_t { Weak, Volatile, Relaxed, Acquire, Release, AcquireRelease };
  enum class Scope : uint8_t { Block, Device, System };

  // What becomes of a loaded value, as far as the PTX shows.
  struct Use {
    uint8_t computed = 0;    // a bit for each element that is more than copied
    bool wanted = false;     // something reads it
    bool compared = false;   // it becomes the expected value of a compare-and-swap
    bool aggregate = false;  // it is a piece of a structure that is copied whole
    uint32_t copy = 0;       // if not zero, shared with the stores that only pass this value on
  };

  Kind kind;
  MemorySpace space = MemorySpace::Generic;  // as the instruction names it
  Ordering ordering = Ordering::Weak;
  Scope scope = Scope::Device;
  uint32_t index = 0;  // in KernelProbes::sites

  uint32_t bytes = 0, elementBytes = 0;  // that each lane accesses
  uint32_t lanes = ~0u;                  // whose addresses count: ldmatrix may ignore some
  uint8_t addressOperand = 0;
  bool sized = false;  // an asynchronous copy, whose second operand is each lane's number of bytes
  Use use;
  int32_t frameArray = -1;  // in KernelProbes::frameArrays, if it indexes one

  const ptx::Function* function = nullptr;
  const ptx::Instruction* instruction = nullptr;
  uint32_t instructions = 1;  // in a BasicBlock, from `instruction` on
  SourceLocation location;
};

struct KernelVariable {
  std::string name;  // as the user wrote it; empty for a frame that the compiler laid out
  MemorySpace space;
  uint32_t offset, bytes;
  bool dynamic = false;  // extern __shared__, whose size is the launch's
};

// The same for every block shape, and valid while the kernel's module is loaded.
struct KernelProbes {
  const ptx::Function* kernel = nullptr;
  std::vector<ProbeSite> sites;
  std::vector<KernelVariable> variables;    // shared and local, by offset; no local ones if it recurses
  std::vector<KernelVariable> frameArrays;  // within those frames, under -G
  bool optimized = true;
  uint32_t sharedGap = 0;    // between shared variables
  bool hidesWrites = false;  // it has instructions, such as tensor copies, that write without a probe
};

// When compiled code calls. Write is Before, for a store.
enum class ProbeMoment : uint32_t { Before, Write, After, Undefined };

struct Probe {
  static constexpr unsigned kOperands = 2;

  const ProbeSite& site;
  uint32_t warp;
  uint32_t lanes;  // never none. Code that is run one thread at a time reports one lane at a time.
  const uint64_t (*operands)[kWarpSize];  // meaningless in the other lanes
  bool alone = false;                     // it comes from such code. Not set for accesses.
};

// Global and constant addresses are generic ones. Shared and local ones are signed offsets in the block's or
// the thread's own memory. The lanes that take no part repeat the address of one that does.
struct Access : Probe {
  MemorySpace space;  // never Generic: lanes that go to different spaces are reported apart
  int64_t lowest, highest;
  bool contiguous;  // all 32 lanes, each site.bytes past the one before

  int64_t address(unsigned lane) const { return static_cast<int64_t>(operands[0][lane]); }
};

}  // namespace heddle::cpu
