#include "cpu/exec/printf.h"

#include <cstdio>
#include <cstring>

#include "support/rounding.h"

namespace heddle::cpu {
namespace {

class Arguments {
 public:
  explicit Arguments(const std::byte* start) : start_(start) {}

  template <class T>
  T next() {
    T value{};
    offset_ = roundUp(offset_, sizeof value);
    if (start_) std::memcpy(static_cast<void*>(&value), start_ + offset_, sizeof value);
    offset_ += sizeof value;
    ++used;
    return value;
  }

  int used = 0;

 private:
  const std::byte* start_;
  size_t offset_ = 0;
};

template <class T>
void appendFormatted(std::string& text, const std::string& specification, T value) {
  int length = std::snprintf(nullptr, 0, specification.c_str(), value);
  if (length <= 0) return;
  text.resize(text.size() + length);
  std::snprintf(&text[text.size() - length], length + 1, specification.c_str(), value);
}

// Handles the conversion at `start`, and returns the text after it.
const char* appendConversion(const char* start, Arguments& arguments, std::string& text) {
  const char* next = start + 1;
  std::string specification = "%";
  for (; *next && std::strchr("-+ #0123456789.*", *next); ++next)
    specification += *next == '*' ? std::to_string(arguments.next<int>()) : std::string(1, *next);
  std::string_view length(next, std::strspn(next, "hlzjtL"));
  next += length.size();
  char conversion = *next;
  if (!conversion) return next;
  if (std::strchr("diouxX", conversion)) {
    if (length.empty() || length == "h" || length == "hh")
      appendFormatted(text, specification.append(length) + conversion, arguments.next<int>());
    else
      appendFormatted(text, specification + "ll" + conversion, arguments.next<long long>());
  } else if (std::strchr("aAeEfFgG", conversion)) {
    appendFormatted(text, specification + conversion, arguments.next<double>());
  } else if (conversion == 'c') {
    appendFormatted(text, specification + conversion, arguments.next<int>());
  } else if (conversion == 's' || conversion == 'p') {
    appendFormatted(text, specification + conversion, arguments.next<const char*>());
  } else if (conversion == '%') {
    text += '%';
  } else {
    text.append(start, next + 1);
  }
  return next + 1;
}

}  // namespace

int formatDeviceText(const char* pattern, const std::byte* arguments, std::string& text) {
  Arguments remaining(arguments);
  while (const char* percent = std::strchr(pattern, '%')) {
    text.append(pattern, percent);
    pattern = appendConversion(percent, remaining, text);
  }
  text += pattern;
  return remaining.used;
}

}  // namespace heddle::cpu
