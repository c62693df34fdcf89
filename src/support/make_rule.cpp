// Backslashes are plain characters to make, except that before a special one they pair off, and one left
// over escapes it.

#include "support/make_rule.h"

#include <algorithm>

namespace heddle {
namespace {

constexpr std::string_view kSpecial = " \t#:\n";

bool isSpecial(char c) { return kSpecial.find(c) != kSpecial.npos; }

}  // namespace

std::string escapeForMake(std::string_view path) {
  std::string escaped;
  size_t backslashes = 0;
  for (char c : path) {
    if (isSpecial(c)) escaped.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    escaped.append(c == '$' ? 2 : 1, c);
  }
  return escaped.append(backslashes, '\\');
}

std::string writeMakeRule(const std::string& target, const std::vector<std::string>& prerequisites,
                          bool phony) {
  std::string rule = target + " :";
  std::string empties;
  for (const std::string& path : prerequisites) {
    bool first = &path == prerequisites.data();
    rule += (first ? " " : " \\\n    ") + escapeForMake(path);
    if (phony && !first) empties += "\n" + escapeForMake(path) + ":\n";
  }
  return rule + "\n" + empties;
}

std::vector<std::string> readMakeRules(std::string_view text) {
  auto at = [&](size_t index) { return index < text.size() ? text[index] : '\n'; };
  std::vector<std::string> prerequisites;
  std::string word;
  bool pastColon = false;
  for (size_t i = 0; i <= text.size(); ++i) {
    const size_t backslashes = std::min(text.find_first_not_of('\\', i), text.size()) - i;
    i += backslashes;
    const char c = at(i);
    word.append(isSpecial(c) ? backslashes / 2 : backslashes, '\\');
    const bool escaped = backslashes % 2 == 1;
    if (c == '\n' || (!escaped && (c == ' ' || c == '\t'))) {
      if (pastColon && !word.empty()) prerequisites.push_back(word);
      word.clear();
      if (c == '\n' && !escaped) pastColon = false;
    } else if (c == ':' && !escaped && !pastColon && (at(i + 1) == ' ' || at(i + 1) == '\n')) {
      pastColon = true;
      word.clear();
    } else {
      word += c;
      if (c == '$' && at(i + 1) == '$') ++i;
    }
  }
  return prerequisites;
}

}  // namespace heddle
