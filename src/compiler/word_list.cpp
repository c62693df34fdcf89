#include "compiler/word_list.h"

namespace heddle::compiler {
namespace {

// The length of the backslash and line ending that `rest` starts with, if it does.
size_t continuation(std::string_view rest) {
  return rest.starts_with("\\\n") ? 2 : rest.starts_with("\\\r\n") ? 3 : 0;
}

bool canEscape(char c, char quote, bool keepQuotes) {
  if (quote == '\'') return false;
  if (keepQuotes) return c == ',';
  return !quote || std::string_view("\"\\$`,").find(c) != std::string_view::npos;
}

}  // namespace

Words splitList(std::string_view text, std::string_view separators, bool keepQuotes) {
  Words items(1);
  char quote = 0;
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (size_t length = continuation(text.substr(i)); length && quote != '\'') {
      i += length - 1;
    } else if (c == '\\' && i + 1 < text.size() && canEscape(text[i + 1], quote, keepQuotes)) {
      items.back() += text[++i];
    } else if (quote ? c == quote : (c == '"' || c == '\'') && text.find(c, i + 1) != text.npos) {
      quote = quote ? 0 : c;
      if (keepQuotes) items.back() += c;
    } else if (!quote && (depth == 0 || c == '\r' || c == '\n') && separators.find(c) != separators.npos) {
      items.emplace_back();
      depth = 0;
    } else {
      if (!quote && (c == '(' || c == '[' || c == '{')) ++depth;
      if (!quote && depth > 0 && (c == ')' || c == ']' || c == '}')) --depth;
      items.back() += c;
    }
  }
  std::erase(items, "");
  return items;
}

}  // namespace heddle::compiler
