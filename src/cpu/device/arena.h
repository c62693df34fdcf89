// The memory behind every allocation. Thread-safe.
//
// It comes from one reservation of addresses, most of which stay inaccessible, so that a wild index faults
// and does not land in the program's heap. Regions are anonymous memory, because only that gets transparent
// huge pages everywhere; one that must be mapped a second time moves into a SharedFile, keeping its address.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "cpu/device/charge.h"
#include "cpu/device/shared_file.h"

namespace heddle::cpu {

// As on a GPU, where it is also what textures need.
constexpr size_t kAllocationAlignment = 512;
constexpr size_t kPageBytes = 4096, kHugePageBytes = 2 << 20;

struct Region;

// Aligned, with readable memory on both sides.
class Buffer {
 public:
  enum class Use {
    Device,
    Host,
    Shareable,  // device memory that is in a file from the start
  };

  Buffer(Use use, size_t bytes);
  Buffer(const Buffer&) = delete;
  ~Buffer();

  std::byte* data() const { return data_; }
  size_t bytes() const { return bytes_; }

  // A file that holds the buffer, and the buffer's offset in it. Unless isShared(), this moves the buffer and
  // its neighbours, so no kernel or copy may be running.
  std::pair<const SharedFile&, size_t> share() const;
  bool isShared() const;

  // For the checker, it starts a page, and the addresses around it are inaccessible and stay unused.
  bool ownsPages() const;

 private:
  Charge charge_;
  size_t bytes_;
  Region* region_;
  std::byte* data_;
};

bool isInArena(const void* address);

// How much of it has been touched. Takes time in proportion to the buffers' sizes.
uint64_t residentArenaBytes();

// Makes a range inaccessible and keeps it from other uses, at `address` unless that is null. Null if that
// fails.
std::byte* reserveAddresses(size_t bytes, void* address = nullptr, int placement = 0);

}  // namespace heddle::cpu
