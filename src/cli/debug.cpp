#include <cstdlib>

#include "cli/commands.h"
#include "cli/program.h"
#include "support/toolkit.h"

namespace heddle::cli {

int debug(const Command& arguments) {
  std::optional<Program> program = prepareProgram(arguments, {"-g", "-G"});
  if (!program) return 1;
  ::setenv("HEDDLE_DEVICE", "cpu", true);
  ::setenv("HEDDLE_DEBUG", "on", true);
  // Blocks then run in order, and no other core reaches a breakpoint in the middle of a step.
  ::setenv("HEDDLE_CPU_THREADS", "1", false);
  Command command = {"gdb", "-q", "-x", toolkitRoot() / "share/heddle/heddle_gdb.py", "--args"};
  command.insert(command.end(), program->command.begin(), program->command.end());
  if (!program->scratch) becomeProgram(command);
  // Ctrl-C is for gdb, and must not end this process, which keeps the program's folder.
  Ending ending = superviseProgram(command, {});
  return ending.kind == Ending::Kind::Exited ? ending.code : 128 + ending.code;
}

}  // namespace heddle::cli
