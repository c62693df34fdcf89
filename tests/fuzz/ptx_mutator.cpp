// Changes of single bytes seldom get past the parser, so most changes here are to whole tokens, or write a
// new instruction of some form, with operands that need not suit it.
#include <cstring>
#include <random>

#include <llvm/ADT/StringExtras.h>

#include "cpu/lower/forms.h"

extern "C" [[gnu::weak]] size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

namespace heddle::cpu {
namespace {

// The names are those of the seeds.
constexpr const char* kOperands[] = {"%r1",
                                     "%r2",
                                     "%rd1",
                                     "%rd2",
                                     "%p1",
                                     "!%p1",
                                     "%h1",
                                     "%q",
                                     "%v",
                                     "%v.y",
                                     "%r1.b2",
                                     "%r1.h10",
                                     "-%r2",
                                     "%r1|%p1",
                                     "_",
                                     "0",
                                     "1",
                                     "4",
                                     "16",
                                     "-1",
                                     "0x7fffffffffffffff",
                                     "0f3F800000",
                                     "1.5",
                                     "%tid.x",
                                     "%clock64",
                                     "g",
                                     "c",
                                     "s",
                                     "l",
                                     "in",
                                     "f",
                                     "NEXT",
                                     "(%r1)",
                                     "()",
                                     "{%r1}",
                                     "{%r1,%r2}",
                                     "{%rd1,%rd2}",
                                     "{%r1,%r2,%r3,%r4}",
                                     "{%r1,%r2,%r3,%r4,%r5,%r6,%r7,_}"};
constexpr const char* kAddresses[] = {"[%rd1]",
                                      "[%r1+4]",
                                      "[g]",
                                      "[c+4]",
                                      "[s]",
                                      "[l+8]",
                                      "[in]",
                                      "[passed]",
                                      "[8]",
                                      "[%rd1,{%r1}]",
                                      "[%rd1,{%r1,%r2}]",
                                      "[t,{%r1,%r2,%r3,%r4}]"};

class Mutator {
 public:
  Mutator(std::string_view text, unsigned seed) : text_(text), random_(seed) {}

  // Empty if libFuzzer should make a change of its own.
  std::string run() {
    if (text_.empty()) return "";
    std::string_view token = pickToken(), line = pickLine();
    switch (below(10)) {
      case 0: return replaced(token, "");
      case 1: return replaced(token, pickToken());
      case 2: return replaced(token, pickLike(token));
      case 3: return replaced(token, pick(kOperands));
      case 4: return replaced(line, "");
      case 5: return replaced(line.substr(line.size()), pickLine());
      case 6:
      case 7: return replaced(below(2) ? line : line.substr(line.size()), writeInstruction());
      default: return "";
    }
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }
  template <class Choices>
  auto pick(const Choices& choices) -> decltype(*std::begin(choices)) {
    return *std::next(std::begin(choices), below(std::distance(std::begin(choices), std::end(choices))));
  }

  std::string_view pickBetween(const char* starters, const char* enders, size_t more) {
    size_t at = below(text_.size()), first = text_.find_last_of(starters, at) + 1;
    size_t end = std::min(text_.find_first_of(enders, first), text_.size());
    return text_.substr(first, std::max<size_t>(end - first + more, 1));
  }
  std::string_view pickToken() { return pickBetween(" \t\n.,;[]{}()+", " \t\n.,;[]{}()+", 0); }
  std::string_view pickLine() { return pickBetween("\n", "\n", 1); }

  std::string pickLike(std::string_view token) {
    if (!token.empty() && llvm::isDigit(token[0]))
      return std::to_string(below(4) ? below(256) : (uint64_t{1} << below(64)) - below(2));
    return std::string(pickToken());
  }

  std::string writeInstruction() {
    const auto& [opcode, forms] = pick(formsByOpcode());
    const ParsedForm& form = pick(forms);
    std::string text = (below(8) ? "" : "@%p1 ") + opcode.str();
    for (const ParsedForm::Group& group : form.groups)
      if (!group.optional || below(3) == 0) text += "." + pick(group.choices).rtrim('*').str();
    if (size_t shape = text.find("m64n"); shape != std::string::npos)
      text.insert(shape + 4, format("8k{}", 8 << below(6)));
    llvm::StringRef names = llvm::StringRef(form.form->syntax).split(' ').second;
    size_t count = form.leastOperands + below(form.mostOperands - form.leastOperands + 1);
    for (size_t i = 0; i < count; ++i, names = names.split(',').second) {
      bool address = names.starts_with("[") != (below(8) == 0);
      text += format("{} {}", i ? "," : "", address ? pick(kAddresses) : below(2) ? "%r1" : pick(kOperands));
    }
    return text + ";\n";
  }

  std::string replaced(std::string_view part, std::string_view with) const {
    return std::string(text_).replace(part.data() - text_.data(), part.size(), with);
  }

  std::string_view text_;
  std::minstd_rand random_;
};

}  // namespace
}  // namespace heddle::cpu

extern "C" [[gnu::visibility("default")]] size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size,
                                                                         size_t most, unsigned seed) {
  std::string text = heddle::cpu::Mutator({reinterpret_cast<const char*>(data), size}, seed).run();
  if (text.empty() || text.size() > most) return LLVMFuzzerMutate(data, size, most);
  std::memcpy(data, text.data(), text.size());  // NOLINT(bugprone-not-null-terminated-result)
  return text.size();
}
