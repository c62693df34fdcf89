// The GPUs that `--gpu` names, from NVIDIA's data sheets and the programming guide's table of limits.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace heddle {

// What the blocks that are resident on one multiprocessor share.
struct Multiprocessor {
  uint32_t threads, blocks;
  uint32_t sharedBytes;
  uint32_t blockSharedBytes;           // the most for one block, once its kernel has opted in
  uint32_t reservedSharedBytes;        // taken by each block, beyond what it asks for
  uint32_t sharedGranule;              // a block's share is a multiple of this
  std::array<uint8_t, 10> carveoutKb;  // the sizes, ascending, that shared memory can be given
  uint32_t barriers = 0;               // zero if they never limit the blocks
  uint32_t registers = 65536;
};

struct Card {
  std::string_view name;   // as --gpu takes it
  std::string_view title;  // as reports print it
  uint32_t architecture;   // 75 for sm_75
  uint32_t multiprocessors;
  Multiprocessor multiprocessor;
  uint32_t memoryGb;
  double clock;                     // hertz, boosted
  double bandwidth;                 // bytes a second, of device memory
  double linkBandwidth;             // the same that pinned copies reach over PCI Express
  double fp16, fp32, fp64, tensor;  // peak FLOP/s; the last for dense half products with float sums
};

// clang-format off
inline constexpr Card kT4{"t4", "Tesla T4", 75, 40,
    {1024, 16, 64 << 10, 64 << 10, 0, 256, {32, 64}},
    16, 1.59e9, 320e9, 12e9, 16.2e12, 8.1e12, 0.254e12, 65e12};
inline constexpr Card kA100{"a100", "A100 SXM 40 GB", 80, 108,
    {2048, 32, 164 << 10, 163 << 10, 1024, 128, {0, 8, 16, 32, 64, 100, 132, 164}},
    40, 1.41e9, 1555e9, 25e9, 78e12, 19.5e12, 9.7e12, 312e12};
inline constexpr Card kH100{"h100", "H100 SXM 80 GB", 90, 132,
    {2048, 32, 228 << 10, 227 << 10, 1024, 128, {0, 8, 16, 32, 64, 100, 132, 164, 196, 228}, 64},
    80, 1.98e9, 3350e9, 52e9, 134e12, 67e12, 33.5e12, 989e12};
inline constexpr Card kRtx4090{"rtx4090", "GeForce RTX 4090", 89, 128,
    {1536, 24, 100 << 10, 99 << 10, 1024, 128, {0, 8, 16, 32, 64, 100}},
    24, 2.52e9, 1008e9, 25e9, 82.6e12, 82.6e12, 1.29e12, 165e12};
// clang-format on

inline constexpr const Card* kCards[] = {&kT4, &kA100, &kH100, &kRtx4090};

// In either case. Throws an Error that lists the names.
const Card& cardNamed(std::string_view name);

}  // namespace heddle
