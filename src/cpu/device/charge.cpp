// The system gives out pages when they are first touched, and kills a container that has touched too many.
// For an allocation to fail instead, the two accounts and the program's own memory must fit in the container
// together.
#include "cpu/device/charge.h"

#include <algorithm>
#include <fstream>
#include <mutex>
#include <string>

#include "cpu/device/arena.h"
#include "cpu/device/machine.h"
#include "driver/boundary/failure.h"

namespace heddle::cpu {
namespace {

using Account = Charge::Account;

uint64_t minus(uint64_t a, uint64_t b) { return a - std::min(a, b); }

// All that the system cannot drop and read back from a file.
uint64_t residentProcessBytes() {
  uint64_t total = 0;
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);)
    if (line.starts_with("RssAnon:") || line.starts_with("RssShmem:"))
      total += std::stoull(line.substr(line.find(':') + 1)) << 10;
  return total;
}

struct Ledger {
  uint64_t& used(Account account) { return usedBytes[static_cast<int>(account)]; }
  uint64_t charged() const { return usedBytes[0] + usedBytes[1]; }

  // The rest is left for code, page tables and what grows between two measurements.
  static uint64_t containerBytes() { return machine().memoryBytes / 16 * 15; }

  uint64_t available(Account account) {
    uint64_t own = Charge::limit(account) - used(account);
    return machine().isContained ? std::min(own, minus(containerBytes(), charged() + unchargedBytes)) : own;
  }

  // Asking which of the arena's pages are resident is slow, and needless while there is room to count them
  // twice.
  void measure(uint64_t wanted) {
    if (!machine().isContained) return;
    unmeasuredBytes = 0;
    unchargedBytes = residentProcessBytes();
    if (wanted > minus(containerBytes(), charged() + unchargedBytes))
      unchargedBytes = minus(unchargedBytes, std::min(residentArenaBytes(), charged()));
  }

  std::mutex mutex;
  uint64_t usedBytes[2] = {};
  uint64_t unchargedBytes = 0;   // at most, when last measured
  uint64_t unmeasuredBytes = 0;  // asked for since then
};

constinit Ledger ledger;

}  // namespace

Charge::Charge(Account account, size_t bytes) : account_(account), bytes_(bytes) {
  std::lock_guard lock(ledger.mutex);
  ledger.unmeasuredBytes += bytes;
  if (bytes > ledger.available(account) || ledger.unmeasuredBytes > machine().memoryBytes / 128)
    ledger.measure(bytes);
  driver::require(bytes <= ledger.available(account), CUDA_ERROR_OUT_OF_MEMORY,
                  "{} bytes were asked for, but only {} of {} are free", bytes, ledger.available(account),
                  limit(account));
  ledger.used(account) += bytes;
}

Charge::~Charge() {
  std::lock_guard lock(ledger.mutex);
  ledger.used(account_) -= bytes_;
}

// A program that takes all the device's memory still needs some of its own.
uint64_t Charge::limit(Account account) {
  uint64_t pages = machine().memoryBytes / kHugePageBytes;
  return account == Account::Host ? pages * kHugePageBytes
                                  : std::min(pages * 3 / 4 * kHugePageBytes, machine().mostDeviceBytes);
}

uint64_t Charge::available(Account account) {
  std::lock_guard lock(ledger.mutex);
  ledger.measure(limit(account) - ledger.used(account));
  return ledger.available(account);
}

}  // namespace heddle::cpu
