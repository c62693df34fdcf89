// The limits that the CPU device presents as its own.
#pragma once

#include "cpu/abi/dim3.h"
#include "cpu/device/machine.h"

namespace heddle::cpu::limits {

inline unsigned architecture() { return machine().card.architecture; }
inline const Multiprocessor& multiprocessor() { return machine().card.multiprocessor; }
inline bool hasClusters() { return architecture() >= 90; }

constexpr unsigned kWarp = 32;
constexpr unsigned kBlockThreads = 1024;
constexpr Dim3 kBlock{1024, 1024, 64};
constexpr Dim3 kGrid{0x7fffffff, 65535, 65535};
constexpr unsigned kBlockSharedBytes = 48 << 10;
constexpr unsigned kRegisters = 65536;
constexpr unsigned kConstantBytes = 65536;
constexpr unsigned kParameterBytes = 32764;
constexpr unsigned kStackBytes = 512 << 10;
constexpr unsigned kClusterBlocks = 8, kNonPortableClusterBlocks = 16;
constexpr size_t kPrintfBytes = size_t{2} << 30;
// Above a GPU's, which are 2048 and 24 by default. Each grid that waits for its children keeps a thread.
constexpr unsigned kLaunchDepth = 1 << 16, kSynchronizingDepth = 1024;
constexpr unsigned kSwitchBodies = 1 << 16;
constexpr int kLeastPriority = 0, kGreatestPriority = -5;

constexpr unsigned kTexture1D = 131072;
constexpr Dim3 kTexture2D{131072, 65536};
constexpr unsigned kTexture3D = 16384;
constexpr Dim3 kTexture3DAlternate{8192, 8192, 32768};
constexpr unsigned kLayeredTexture = 32768, kLayers = 2048;
constexpr unsigned kLinearTexture = 1 << 28;
constexpr unsigned kTexturePitchAlignment = 32, kTexturePitch = (2 << 20) - kTexturePitchAlignment;

}  // namespace heddle::cpu::limits
