// Running other programs. No argument passes through a shell.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace heddle {

using Command = std::vector<std::string>;

// The exit status of a child that the host program's own handling of SIGCHLD has taken away.
constexpr int kUnknownStatus = -1;

// Returns the exit status. Throws an Error if the program cannot start or is killed. Unless it is empty,
// `log` receives stdout and stderr.
int runProgram(const Command& command, const std::filesystem::path& log = {});

struct Answer {
  int status;
  std::string output;  // stdout and stderr

  std::string firstLine() const { return output.substr(0, output.find('\n')); }
};

// The same, for a program that is run for what it prints.
Answer askProgram(const Command& command);

// Returns the exit status of a child process. Throws an Error that calls it `name` if it is killed.
int waitForProcess(pid_t process, const std::string& name);

struct Ending {
  enum class Kind { Exited, Killed, TimedOut };

  Kind kind;
  int code;  // the exit status, or the signal
};

// Runs a program to its end, however that comes: Ctrl-C and SIGTERM end the program and not the caller.
// `settings` are NAME=value. Throws an Error if it cannot start.
Ending superviseProgram(const Command& command, const std::vector<std::string>& settings,
                        std::optional<double> seconds = std::nullopt);

// Turns this process into the command, or throws an Error.
[[noreturn]] void becomeProgram(const Command& command);

// A word as a shell would need it, for commands that are shown to the user.
std::string shellQuoted(const std::string& word);

}  // namespace heddle
