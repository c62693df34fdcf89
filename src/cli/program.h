// The form that every subcommand which runs a program takes: [nvcc flags] SOURCES...|PROGRAM [-- ARGS].
// A Python script counts as a program.
#pragma once

#include <memory>
#include <optional>

#include "support/process.h"
#include "support/scratch_folder.h"

namespace heddle::cli {

struct Program {
  Command command;                         // its path, then its arguments
  std::unique_ptr<ScratchFolder> scratch;  // holds it if the cache could not
};

// Compiles sources unless the cache has the result. Returns nothing if the compiler reported errors.
// `sourceFlags` come before the user's own.
std::optional<Program> prepareProgram(const Command& words, const Command& sourceFlags = {});

// "the program exited with status 1"
std::string describe(Ending ending, std::optional<double> timeout);

}  // namespace heddle::cli
