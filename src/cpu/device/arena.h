// The memory behind every allocation. Thread-safe.
//
// It comes from one reservation of addresses, most of which stay inaccessible, so that a wild index faults
// and does not land in the program's heap. Regions are anonymous memory, because only that gets transparent
// huge pages everywhere; one that must be mapped a second time moves into a SharedFile, keeping its address.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "cpu/device/shared_file.h"

namespace heddle::cpu {

// As on a GPU, where it is also what textures need.
constexpr size_t kAllocationAlignment = 512;
constexpr size_t kHugePageBytes = 2 << 20;

struct Region;

// Counts against the limit for as long as it lives.
class Charge {
 public:
  // Pinned and managed memory are not part of what the device calls its own.
  enum class Account { Device, Host };

  Charge(Account account, size_t bytes);
  Charge(const Charge&) = delete;
  ~Charge();

  static uint64_t limit(Account account);
  static uint64_t used(Account account);

 private:
  Account account_;
  size_t bytes_;
};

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
  std::shared_ptr<Region> region_;
  std::byte* data_;
};

bool isInArena(const void* address);

}  // namespace heddle::cpu
