// What the shadow memory remembers of one access to a word.
#pragma once

#include <cstdint>

#include "check/sites.h"

namespace heddle::check {

// One block runs at a time, so one clock serves the whole device. It ticks when threads synchronise.
using Time = int64_t;
constexpr Time kNever = INT64_MAX;

struct Period {
  Time first = 0, end = 0;
};

// The time is in the high bits, so records compare as their times do. Zero is no access.
struct Record {
  static constexpr unsigned kThreadShift = Sites::kBits, kBytesShift = kThreadShift + 10,
                            kAtomicShift = kBytesShift + 4, kTimeShift = kAtomicShift + 1;
  static constexpr int64_t kThreadBits = int64_t{1023} << kThreadShift,
                           kAtomicBit = int64_t{1} << kAtomicShift;
  static constexpr Time kLastTime = INT64_MAX >> kTimeShift;

  // `bytes` has a bit for each byte of the word.
  static constexpr int64_t pack(Time time, uint32_t site = 0, uint32_t thread = 0, uint32_t bytes = 0) {
    return time << kTimeShift | int64_t{bytes} << kBytesShift | int64_t{thread} << kThreadShift | site;
  }

  Time time() const { return bits >> kTimeShift; }
  uint32_t site() const { return bits & ((1 << kThreadShift) - 1); }
  uint32_t thread() const { return bits >> kThreadShift & 1023; }
  uint32_t bytes() const { return bits >> kBytesShift & 15; }
  bool isAtomic() const { return bits & kAtomicBit; }

  int64_t bits;
};

}  // namespace heddle::check
