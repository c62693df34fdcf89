// What the compiler leaves in PTX built with --checkable, for the CPU device to find.
#pragma once

#include <string_view>

namespace heddle {

// The name of a variable that only says so.
constexpr std::string_view kCheckableMark = "__heddleCheckable";

// Each local array is a variable of its own, named by this, a number, `$` and its name in the source.
constexpr std::string_view kLocalVariablePrefix = "__heddleLocal";

}  // namespace heddle
