#include "support/encoding.h"

#include "support/error.h"

namespace heddle {

std::string_view withoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

bool isWideText(std::string_view start) {
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) return true;
  // Sources and flags begin with ASCII, whose other bytes are zero.
  std::string shape;
  for (char c : start.substr(0, kWideTextSample)) shape += c ? 'x' : '0';
  for (std::string_view wide : {"x0x0", "0x0x", "x000x000", "000x000x", "00xx000x"})
    if (shape.starts_with(wide)) return true;
  return false;
}

std::string describeWideText(std::string_view name) {
  return format("{} is encoded as UTF-16 or UTF-32; save it as UTF-8", name);
}

void refuseWideText(std::string_view name, std::string_view start) {
  if (isWideText(start)) throw Error("{}", describeWideText(name));
}

}  // namespace heddle
