// A CUDA source is compiled several times over: once for the host and once for each GPU architecture.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compiler/options.h"

namespace llvm {
class Module;
}

namespace heddle::compiler {

struct Pass {
  enum class Product { Code, PreprocessedText, HeaderList };

  const Options& options;
  std::string source;
  std::filesystem::path scratch;
  std::vector<Target> targets;   // of all the device passes
  std::optional<Target> target;  // none for the host
  Product product = Product::Code;
  std::string output;                    // an object, PTX or text
  std::optional<std::string> pipedText;  // of a source that can be read only once

  // These may change the module, and report faults through its context.
  std::function<void(llvm::Module&)> beforeOptimization;
  std::function<void(llvm::Module&)> afterOptimization;
};

// An error or warning with its notes, ready to print.
struct Message {
  std::string identity;  // the same in every pass that meets it
  std::string text;
};

struct PassResult {
  bool succeeded = false;
  std::vector<Message> messages;
  Words filesRead;
};

// Runs clang in this process.
PassResult runPass(const Pass& pass);

}  // namespace heddle::compiler
