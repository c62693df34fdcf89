// How much memory the program may still allocate. Thread-safe.
#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::cpu {

// Counts against the limits for as long as it lives.
class Charge {
 public:
  // Pinned and managed memory are not part of what the device calls its own.
  enum class Account { Device, Host };

  // Throws unless that much is available.
  Charge(Account account, size_t bytes);
  Charge(const Charge&) = delete;
  ~Charge();

  static uint64_t limit(Account account);
  static uint64_t available(Account account);

 private:
  Account account_;
  size_t bytes_;
};

}  // namespace heddle::cpu
