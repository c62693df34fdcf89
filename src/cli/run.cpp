#include <cstdio>

#include "cli/commands.h"
#include "cli/options.h"
#include "cli/program.h"
#include "support/error.h"

namespace heddle::cli {

int run(const Command& arguments) {
  Command words = arguments;
  std::optional<double> timeout = takeTimeout(words);
  std::optional<Program> program = prepareProgram(words);
  if (!program) return 1;
  if (!program->scratch && !timeout) becomeProgram(program->command);
  Ending ending = superviseProgram(program->command, {}, timeout);
  if (ending.kind == Ending::Kind::Exited) return ending.code;
  std::fputs(format("heddle: {}\n", describe(ending, timeout)).c_str(), stderr);
  return ending.kind == Ending::Kind::TimedOut ? kTimedOut : 128 + ending.code;
}

}  // namespace heddle::cli
