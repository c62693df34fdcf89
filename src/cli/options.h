// A subcommand's own options, which may stand anywhere before `--` among the compiler's flags.
#pragma once

#include <optional>
#include <string_view>

#include "support/process.h"

namespace heddle::cli {

constexpr int kTimedOut = 124;  // as timeout(1) has it

// Each removes the option from `words`. A value follows as the next word, or after `=`.
bool takeFlag(Command& words, std::string_view name);
std::optional<std::string> takeOption(Command& words, std::string_view name);
std::optional<double> takeTimeout(Command& words);

}  // namespace heddle::cli
