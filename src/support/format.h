// fmt, compiled once: including its header-only form everywhere would double Heddle's build time.
#pragma once

#include <fmt/core.h>

#include <string>

namespace heddle {

std::string vformat(fmt::string_view pattern, fmt::format_args arguments);

// An object and not a function, so that a std::string argument cannot bring std::format into the choice.
struct Formatter {
  template <class... Args>
  std::string operator()(fmt::format_string<const Args&...> pattern, const Args&... arguments) const {
#if FMT_VERSION >= 100000
    return heddle::vformat(pattern.get(), fmt::make_format_args(arguments...));
#else
    return heddle::vformat(pattern, fmt::make_format_args(arguments...));
#endif
  }
};
inline constexpr Formatter format;

}  // namespace heddle
