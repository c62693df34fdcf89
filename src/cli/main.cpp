// The `heddle` command. It loads no compiler itself, so that a cached program starts at once.

#include <cstdio>

#include "cli/commands.h"
#include "support/diagnostic.h"
#include "support/error.h"
#include "support/files.h"
#include "support/termination.h"

namespace heddle::cli {
namespace {

struct Subcommand {
  std::string_view name;
  int (*function)(const Command&);
  std::string_view usage;
  std::string_view purpose;
};

constexpr Subcommand kSubcommands[] = {
    {"run", run, "[--timeout SECONDS] [nvcc flags] SOURCES...|PROGRAM [-- ARGS]",
     "Compile if anything has changed, then run. PROGRAM may be a Python script."},
    {"check", check,
     "[--json FILE] [--strict] [--gpu t4|a100|h100|rtx4090] [--timeout SECONDS] [nvcc flags] "
     "SOURCES...|PROGRAM [-- ARGS]",
     "Run on the CPU device, and report the bugs that a GPU hides."},
    {"profile", profile,
     "[--gpu t4|a100|h100|rtx4090] [--registers N] [--json FILE] [--html FILE] [--trace FILE] [--timeout "
     "SECONDS] [nvcc flags] "
     "SOURCES...|PROGRAM [-- ARGS]",
     "Show how the kernels would behave on a GPU, line by line; on a GPU, measure them."},
    {"debug", debug, "[nvcc flags] SOURCES...|PROGRAM [-- ARGS]",
     "Start gdb, with kernels on the CPU and their source in view."},
    {"devices", devices, "", "Show the devices and which one programs will use, and check the set-up."},
    {"exec", exec, "COMMAND [ARGS]", "Run a command, such as make, with Heddle as its CUDA toolkit."},
    {"env", env, "", "Print that environment, for eval \"$(heddle env)\"."},
};

std::string describe(const Subcommand& subcommand) {
  return format("  heddle {} {}\n      {}\n", subcommand.name, subcommand.usage, subcommand.purpose);
}

std::string usage() {
  std::string text = "Heddle runs CUDA programs on any CPU, or on an NVIDIA GPU.\n\n";
  for (const Subcommand& subcommand : kSubcommands) text += describe(subcommand);
  return text + "  heddle --version\n";
}

int print(const std::string& text) {
  writeStandardOutput(text);
  return 0;
}

bool asksForHelp(const std::string& word) { return word == "--help" || word == "-h"; }

int dispatch(const Command& words) {
  if (words.empty() || words[0] == "help" || asksForHelp(words[0])) return print(usage());
  if (words[0] == "--version") return print("Heddle " HEDDLE_VERSION "\n");
  for (const Subcommand& subcommand : kSubcommands) {
    if (subcommand.name != words[0]) continue;
    if (words.size() > 1 && asksForHelp(words[1])) return print(describe(subcommand));
    if (subcommand.usage.empty() != (words.size() == 1))
      throw Error("usage: heddle {} {}", subcommand.name, subcommand.usage);
    return subcommand.function({words.begin() + 1, words.end()});
  }
  if (words[0].ends_with(".cu"))
    throw Error("to compile and run it, write: heddle run {}", shellQuoted(words[0]));
  throw Error("unknown command '{}'; see heddle --help", words[0]);
}

}  // namespace
}  // namespace heddle::cli

int main(int count, char** arguments) {
  heddle::tidyUpOnTermination();
  try {
    return heddle::cli::dispatch({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::fputs(heddle::render({.headline = error.what()}).c_str(), stderr);
    return 1;
  }
}
