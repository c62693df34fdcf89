// The accesses in device code, numbered so that the shadow memory can name them after their kernel is gone.
#pragma once

#include <deque>
#include <map>

#include "cpu/abi/probe.h"

namespace heddle::check {

struct Site {
  enum class Action : uint8_t {
    Read,
    Write,
    Accumulate,  // an atomic whose result depends on every update
    Settle,      // one that programs test before they try: min, max, and, or, exchange
    Swap,        // compare-and-swap, or the read that primes one
  };
  // How a write went, where that excuses a race with it.
  enum class Manner : uint8_t { Plain, SameValue, AfterFence };

  SourceLocation location;
  uint32_t line = 0;  // the same for all the sites on one
  Action action = Action::Read;
  Manner manner = Manner::Plain;
  bool isVolatile = false;
  bool strong = false;   // volatile or atomic, and so meant to meet other threads' accesses
  bool answers = false;  // an atomic whose result is used
  bool blockScope = false;
  bool inLibrary = false;
};

class Sites {
 public:
  static constexpr unsigned kBits = 15;

  Sites() : sites_(1) {}

  // Zero, which is an unknown line, once the numbers have run out.
  uint32_t numberOf(const cpu::ProbeSite& probe, Site::Manner manner = Site::Manner::Plain);
  const Site& operator[](uint32_t number) const { return sites_[number]; }

 private:
  struct File {
    std::string shown;
    bool isLibrary;
    std::map<uint32_t, uint32_t> lines;
  };

  std::deque<Site> sites_;
  std::map<std::string, File> files_;
  uint32_t lineCount_ = 0;
  std::map<std::tuple<uint32_t, uint32_t, uint32_t>, uint32_t> numbers_;
};

}  // namespace heddle::check
