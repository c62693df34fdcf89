#include "profile/report/text.h"

#include <cxxabi.h>

#include <memory>

#include "support/encoding.h"
#include "support/error.h"
#include "support/files.h"

namespace heddle::profile {
namespace {

std::string scaled(double amount, std::initializer_list<const char*> units) {
  const char* const* unit = units.begin();
  for (; amount >= 999.5 && unit + 1 != units.end(); ++unit) amount /= 1000;
  return format("{:.{}f} {}", amount,
                unit == units.begin() || amount >= 99.95 ? 0
                : amount >= 9.995                        ? 1
                                                         : 2,
                *unit);
}

}  // namespace

std::string timeText(double seconds) { return scaled(seconds * 1e9, {"ns", "us", "ms", "s"}); }
std::string sizeText(double bytes) { return scaled(bytes, {"B", "kB", "MB", "GB", "TB"}); }

std::string countText(uint64_t count, std::string_view singular, std::string_view plural) {
  return format("{} {}", count, count == 1 ? singular : plural);
}

std::string signatureOf(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

std::string shortNameOf(std::string_view signature) {
  if (signature.starts_with("void ")) signature.remove_prefix(5);
  if (constexpr std::string_view kUnnamed = "(anonymous namespace)::"; signature.starts_with(kUnnamed))
    signature.remove_prefix(kUnnamed.size());
  size_t end = signature.size();
  for (int depth = 0; signature.ends_with(')') && end > 0;) {
    char c = signature[--end];
    depth += (c == ')') - (c == '(');
    if (depth == 0) break;
  }
  return std::string(signature.substr(0, end));
}

std::vector<std::string> readSourceLines(const std::string& path) {
  constexpr uint64_t kMostBytes = 8 << 20;
  std::error_code problem;
  if (!std::filesystem::is_regular_file(path, problem) ||
      std::filesystem::file_size(path, problem) > kMostBytes)
    return {};
  std::string text;
  try {
    text = readFile(path);
  } catch (const Error&) {
    return {};
  }
  std::vector<std::string> lines;
  for (size_t start = text.size() - withoutByteOrderMark(text).size(); start < text.size();) {
    size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    lines.push_back(text.substr(start, end - start));
    start = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  }
  return lines;
}

}  // namespace heddle::profile
