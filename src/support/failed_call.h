// Tells the observer that HEDDLE_OBSERVER names, if it wants to know, of each API call that fails.
#pragma once

#include <string_view>

namespace heddle {

struct FailedCall {
  std::string_view function;
  std::string_view status;  // its name
  std::string_view reason;
  std::string_view help;
};

// Returns whether the observer has taken it on itself to tell the user.
bool observeFailure(const FailedCall& call);

// A symbol of the observer's library, or null if it has none or there is no observer. Throws an Error if the
// library cannot be loaded.
void* observerSymbol(const char* name);

}  // namespace heddle

extern "C" [[gnu::visibility("default")]] void heddleObserveFailure(const heddle::FailedCall& call);
