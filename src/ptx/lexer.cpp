#include "ptx/lexer.h"

#include <algorithm>

#include "support/encoding.h"

namespace heddle::ptx {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isWord(char c) { return isDigit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$'; }

}  // namespace

Lexer::Lexer(std::string_view text) : rest_(withoutByteOrderMark(text)) { next_ = scan(); }

Lexer::Nesting::Nesting(Lexer& lexer) : lexer_(lexer) {
  if (++lexer.depth_ > kMaxNesting) lexer.fail("nested more than {} deep", kMaxNesting);
}

void Lexer::skipBlanks() {
  while (!rest_.empty()) {
    size_t length = 1;
    if (rest_.starts_with("//")) {
      length = std::min(rest_.find('\n'), rest_.size());
    } else if (rest_.starts_with("/*")) {
      length = rest_.find("*/", 2);
      if (length == std::string_view::npos) throw Error("PTX line {}: the comment never ends", line_);
      length += 2;
      line_ += std::ranges::count(rest_.substr(0, length), '\n');
    } else if (rest_[0] == '\n') {
      ++line_;
    } else if (rest_[0] != ' ' && (rest_[0] < '\t' || rest_[0] > '\r')) {
      return;
    }
    rest_.remove_prefix(length);
  }
}

size_t Lexer::wordEnd(size_t from) const {
  while (from < rest_.size() && isWord(rest_[from])) ++from;
  return from;
}

Token Lexer::scan() {
  skipBlanks();
  if (rest_.empty()) return {Token::Kind::End, "", line_};
  auto token = [&](Token::Kind kind, size_t first, size_t end, size_t trailing = 0) {
    Token result{kind, rest_.substr(first, end - first), line_};
    rest_.remove_prefix(end + trailing);
    return result;
  };
  auto charAt = [&](size_t index) { return index < rest_.size() ? rest_[index] : '\0'; };
  char c = rest_[0];
  if (isDigit(c)) {
    size_t end = wordEnd(1);
    if (charAt(end) == '.') end = wordEnd(end + 1);
    bool decimal = isDigit(charAt(1)) || charAt(1) == '.' || (charAt(1) | 0x20) == 'e';
    if (decimal && (rest_[end - 1] | 0x20) == 'e' && (charAt(end) == '-' || charAt(end) == '+'))
      end = wordEnd(end + 1);
    return token(Token::Kind::Number, 0, end);
  }
  if (isWord(c) || (c == '%' && isWord(charAt(1)))) return token(Token::Kind::Name, 0, wordEnd(1));
  if (c == '.' && isWord(charAt(1))) {
    size_t end = wordEnd(1);
    while (rest_.substr(end).starts_with("::")) end = wordEnd(end + 2);
    return token(Token::Kind::Dotted, 1, end);
  }
  if (c == '"') {
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != '"' && rest_[end] != '\n') end += rest_[end] == '\\' ? 2 : 1;
    if (charAt(end) != '"') throw Error("PTX line {}: the string never ends", line_);
    return token(Token::Kind::String, 1, end, 1);
  }
  if (c <= ' ' || c > '~')
    throw Error("PTX line {}: unexpected byte {:#04x}", line_, static_cast<unsigned char>(c));
  return token(Token::Kind::Punctuation, 0, rest_.starts_with("<<") || rest_.starts_with(">>") ? 2 : 1);
}

Token Lexer::take() {
  Token taken = next_;
  takenLine_ = taken.line;
  next_ = scan();
  return taken;
}

bool Lexer::accept(std::string_view punctuation) {
  if (!at(punctuation)) return false;
  take();
  return true;
}

bool Lexer::acceptDotted(std::string_view word) {
  if (!at(Token::Kind::Dotted) || next_.text != word) return false;
  take();
  return true;
}

void Lexer::expect(std::string_view punctuation) {
  if (!accept(punctuation)) failExpected(format("`{}`", punctuation));
}

std::string_view Lexer::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) failExpected(what);
  return take().text;
}

void Lexer::skipLine(uint32_t line) {
  while (next_.line == line && !at(Token::Kind::End)) take();
}

void Lexer::failExpected(std::string_view what) const {
  if (at(Token::Kind::End)) throw Error("PTX line {}: expected {}, but the text ends", next_.line, what);
  throw Error("PTX line {}: expected {}, not `{}{}`", next_.line, what, at(Token::Kind::Dotted) ? "." : "",
              next_.text);
}

}  // namespace heddle::ptx
