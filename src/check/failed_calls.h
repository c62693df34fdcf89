#pragma once

#include <optional>

#include "check/state.h"
#include "support/failed_call.h"

namespace heddle::check {

// The range for which the device refused a call.
struct Refusal {
  uint64_t start, bytes;
  bool written;
};

// Addresses differ from run to run, and reports must not.
std::string withoutAddresses(std::string_view reason);

void checkFailedCall(State& state, const FailedCall& call, const CallSite& site,
                     std::optional<Refusal> refusal);

}  // namespace heddle::check
