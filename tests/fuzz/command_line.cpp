// nvcc's command line. The input is its words, one a line. Each form feed then starts a file: a line with
// the name, and the text. Those are the only files there are.

#include <cstdlib>

#include "../compiler/files_in_memory.h"
#include "compiler/word_list.h"
#include "support/process.h"

namespace heddle::compiler {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

// Following a file that includes itself up to the parser's limit would take nearly all of the time.
struct FewReads : FilesInMemory {
  std::string read(const std::string& path, size_t mostBytes) const override {
    if (++reads > 12) throw Error("cannot read {} again", path);
    return FilesInMemory::read(path, mostBytes);
  }

  mutable int reads = 0;
};

std::string_view takeUntil(std::string_view& text, char end) {
  std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

// What the rest of the compiler counts on.
void checkOptions(const Options& options) {
  require(options.threads > 0);
  for (const Input& input : options.inputs) require(!input.name.empty() && !(input.isFlag && input.language));
  for (const std::string& macro : options.macros) require(macro.size() > 2);
  const std::vector<Target> chosen = chooseTargets(options.targets);
  require(!chosen.empty());
  for (Target target : chosen) require(oldestPtxVersion(target) >= 80);
  for (Target target : options.targets) require(oldestPtxVersion(std::max(target, kDefaultTarget)) >= 80);
}

void parse(std::string_view input) {
  Words words;
  for (std::string_view lines = takeUntil(input, '\f'); !lines.empty();) {
    std::string_view line = takeUntil(lines, '\n');
    const std::string& word = words.emplace_back(takeUntil(line, '\0'));
    require(word.empty() || splitList(shellQuoted(word), " \t\r\n", false) == Words{word});
  }
  FewReads files;
  while (!input.empty()) {
    std::string_view file = takeUntil(input, '\f');
    std::string name(takeUntil(file, '\n'));
    files.texts[name] = file;
  }
  try {
    checkOptions(parseCommandLine(words, files));
  } catch (const Error& error) {
    require(*error.what());
  }
}

}  // namespace
}  // namespace heddle::compiler

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  heddle::compiler::parse({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
