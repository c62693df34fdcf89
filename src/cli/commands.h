// The subcommands of `heddle`. Each takes the words after its name and returns the exit status.
#pragma once

#include "support/process.h"

namespace heddle::cli {

int run(const Command& arguments);
int check(const Command& arguments);
int profile(const Command& arguments);
int debug(const Command& arguments);
int devices(const Command& arguments);
int exec(const Command& arguments);
int env(const Command& arguments);

}  // namespace heddle::cli
