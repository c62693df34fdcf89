// Text as editors save it. Heddle reads bytes, so any encoding that leaves ASCII alone will do.
#pragma once

#include <string>
#include <string_view>

namespace heddle {

std::string_view withoutByteOrderMark(std::string_view text);

// Whether text that starts so is UTF-16 or UTF-32, with a byte-order mark or without.
bool isWideText(std::string_view start);
constexpr size_t kWideTextSample = 8;  // the bytes that it looks at

// What to tell the user of such a file, and a check that throws it as an Error.
std::string describeWideText(std::string_view name);
void refuseWideText(std::string_view name, std::string_view start);

}  // namespace heddle
