// What is counted, for each source line and each launch. docs/profile.md defines them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace heddle::profile {

// Each kind of access has three in a row: its requests, their cost, and the least that they could cost.
#define HEDDLE_COUNTERS(X)                                   \
  X(GlobalLoadRequests, global_load_requests)                \
  X(GlobalLoadSectors, global_load_sectors)                  \
  X(GlobalLoadIdeal, global_load_ideal_sectors)              \
  X(GlobalStoreRequests, global_store_requests)              \
  X(GlobalStoreSectors, global_store_sectors)                \
  X(GlobalStoreIdeal, global_store_ideal_sectors)            \
  X(SharedLoadRequests, shared_load_requests)                \
  X(SharedLoadWavefronts, shared_load_wavefronts)            \
  X(SharedLoadIdeal, shared_load_ideal_wavefronts)           \
  X(SharedStoreRequests, shared_store_requests)              \
  X(SharedStoreWavefronts, shared_store_wavefronts)          \
  X(SharedStoreIdeal, shared_store_ideal_wavefronts)         \
  X(SharedMatrixRequests, shared_matrix_requests)            \
  X(SharedMatrixWavefronts, shared_matrix_wavefronts)        \
  X(SharedMatrixIdeal, shared_matrix_ideal_wavefronts)       \
  X(SharedAsyncRequests, shared_async_requests)              \
  X(SharedAsyncWavefronts, shared_async_wavefronts)          \
  X(SharedAsyncIdeal, shared_async_ideal_wavefronts)         \
  X(GlobalAtomicRequests, global_atomic_requests)            \
  X(GlobalAtomics, global_atomic_operations)                 \
  X(GlobalAtomicAddresses, global_atomic_distinct_addresses) \
  X(SharedAtomicRequests, shared_atomic_requests)            \
  X(SharedAtomics, shared_atomic_operations)                 \
  X(SharedAtomicAddresses, shared_atomic_distinct_addresses) \
  X(AtomicTurns, estimated_global_atomic_turns)              \
  X(CacheLines, global_cache_lines)                          \
  X(LocalRequests, local_requests)                           \
  X(Instructions, warp_instructions)                         \
  X(ActiveLanes, thread_instructions)                        \
  X(LoneInstructions, instructions_counted_by_thread)        \
  X(IssueSlots, estimated_machine_instructions)              \
  X(Branches, branches)                                      \
  X(DivergentBranches, divergent_branches)                   \
  X(Barriers, barriers)                                      \
  X(Fp16, fp16_operations)                                   \
  X(Fp32, fp32_operations)                                   \
  X(Fp64, fp64_operations)                                   \
  X(SpecialFunctions, special_function_operations)           \
  X(TensorInstructions, tensor_instructions)                 \
  X(Tensor, tensor_operations)

#define HEDDLE_COUNTER(name, text) name,
enum Counter : uint8_t { HEDDLE_COUNTERS(HEDDLE_COUNTER) kCounters };
#undef HEDDLE_COUNTER

#define HEDDLE_COUNTER(name, text) #text,
inline constexpr const char* kCounterNames[] = {HEDDLE_COUNTERS(HEDDLE_COUNTER)};
#undef HEDDLE_COUNTER

using Counters = std::array<uint64_t, kCounters>;

inline void operator+=(Counters& total, const Counters& more) {
  for (size_t i = 0; i < kCounters; ++i) total[i] += more[i];
}

enum class AccessKind : uint8_t {
  GlobalLoad,
  GlobalStore,
  SharedLoad,
  SharedStore,
  SharedMatrix,  // ldmatrix and stmatrix
  SharedAsync,   // what cp.async writes
  GlobalAtomic,
  SharedAtomic
};
inline constexpr const char* kAccessNames[] = {"global_load",   "global_store",  "shared_load",
                                               "shared_store",  "shared_matrix", "shared_async",
                                               "global_atomic", "shared_atomic"};

constexpr size_t requestsOf(AccessKind kind) { return 3 * static_cast<size_t>(kind); }
constexpr size_t costOf(AccessKind kind) { return requestsOf(kind) + 1; }
constexpr size_t idealOf(AccessKind kind) { return requestsOf(kind) + 2; }

// The wavefronts of every kind of shared access but atomics, or the fewest possible.
inline uint64_t wavefrontsOf(const Counters& counters, bool ideal = false) {
  uint64_t sum = 0;
  for (size_t cost = SharedLoadWavefronts; cost <= SharedAsyncWavefronts; cost += 3)
    sum += counters[cost + ideal];
  return sum;
}

inline uint64_t excessOf(const Counters& counters, AccessKind kind) {
  return counters[costOf(kind)] - counters[idealOf(kind)];
}

}  // namespace heddle::profile
