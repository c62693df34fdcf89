#pragma once

#include <cstdint>
#include <string_view>

#include "support/error.h"

namespace heddle::ptx {

constexpr unsigned kMaxNesting = 256;

struct Token {
  enum class Kind : uint8_t {
    End,
    Name,
    Dotted,  // a directive, modifier or selector; the text omits the dot
    Number,
    String,  // the text omits the quotes
    Punctuation,
  };

  Kind kind = Kind::End;
  std::string_view text;
  uint32_t line = 1;
};

class Lexer {
 public:
  explicit Lexer(std::string_view text);

  const Token& peek() const { return next_; }
  bool at(Token::Kind kind) const { return next_.kind == kind; }
  bool at(std::string_view punctuation) const {
    return at(Token::Kind::Punctuation) && next_.text == punctuation;
  }
  Token take();
  bool accept(std::string_view punctuation);
  bool acceptDotted(std::string_view word);
  void expect(std::string_view punctuation);
  std::string_view expect(Token::Kind kind, std::string_view what);

  // Drops the tokens up to the end of `line`, for directives that no semicolon ends.
  void skipLine(uint32_t line);

  [[noreturn]] void failExpected(std::string_view what) const;

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<const Args&...> pattern, const Args&... arguments) const {
    throw Error("PTX line {}: {}", takenLine_, heddle::format(pattern, arguments...));
  }

  // Bounds the parser's recursion, so that no input overflows the stack.
  class Nesting {
   public:
    explicit Nesting(Lexer& lexer);
    ~Nesting() { --lexer_.depth_; }

   private:
    Lexer& lexer_;
  };

 private:
  void skipBlanks();
  Token scan();
  size_t wordEnd(size_t from) const;

  std::string_view rest_;
  Token next_;
  uint32_t line_ = 1, takenLine_ = 1;
  unsigned depth_ = 0;
};

}  // namespace heddle::ptx
