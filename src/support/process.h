// Running other programs. No argument passes through a shell.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace heddle {

using Command = std::vector<std::string>;

struct ProcessOptions {
  std::filesystem::path log;  // if set, receives stdout and stderr
};

// Returns the exit status. Throws an Error if the program cannot start or is killed.
int runProgram(const Command& command, const ProcessOptions& options = {});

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

// A private folder under TMPDIR, removed with its contents.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace heddle
