#pragma once

#include <string_view>

#include "compiler/options.h"

namespace heddle::compiler {

// Splits at each of `separators` that is outside quotes and a line's brackets and has no backslash before it.
// Unless they are kept, quotes and backslashes work as in a shell; nothing is ever expanded.
Words splitList(std::string_view text, std::string_view separators, bool keepQuotes);

}  // namespace heddle::compiler
