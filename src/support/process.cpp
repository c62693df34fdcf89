#include "support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>

#include "support/error.h"
#include "support/files.h"
#include "support/scratch_folder.h"
#include "support/system_packages.h"

namespace heddle {
namespace {

std::vector<char*> argumentVector(const Command& command) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  return arguments;
}

Error cannotRun(const std::string& program, int error) {
  return Error("cannot run {}: {}{}", program, std::strerror(error),
               error == ENOENT ? adviceForProgram(program) : "");
}

}  // namespace

int runProgram(const Command& command, const std::filesystem::path& log) {
  std::vector<char*> arguments = argumentVector(command);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!log.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  }
  pid_t process;
  int error = posix_spawnp(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error) throw cannotRun(command[0], error);
  return waitForProcess(process, command[0]);
}

Answer askProgram(const Command& command) {
  ScratchFolder scratch;
  const std::filesystem::path log = scratch.path() / "log";
  int status = runProgram(command, log);
  return {status, readFile(log)};
}

int waitForProcess(pid_t process, const std::string& name) {
  Leftover child(process);
  int status;
  while (::waitpid(process, &status, 0) < 0)
    if (errno != EINTR) return kUnknownStatus;
  if (WIFSIGNALED(status)) throw Error("{} ended abnormally: {}", name, ::strsignal(WTERMSIG(status)));
  return WEXITSTATUS(status);
}

Ending superviseProgram(const Command& command, const std::vector<std::string>& settings,
                        std::optional<double> seconds) {
  using namespace std::chrono;
  // The CPU device ends the program itself, once it has said where the kernels were.
  constexpr auto kGrace = 2s;
  const auto deadline = seconds ? ceil<milliseconds>(steady_clock::now() + duration<double>(*seconds))
                                : time_point_cast<milliseconds>(steady_clock::now() + 24h * 365 * 100);
  Command variables = settings;
  if (seconds) variables.push_back(format("HEDDLE_DEADLINE={}", deadline.time_since_epoch().count()));
  for (char** entry = environ; *entry; ++entry) {
    std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
    if (std::ranges::none_of(variables, [&](const std::string& each) { return each.starts_with(name); }))
      variables.emplace_back(*entry);
  }

  sigset_t awaited, before;
  sigemptyset(&awaited);
  for (int signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP}) sigaddset(&awaited, signal);
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &awaited, &before);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &before);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t process;
  int error = posix_spawnp(&process, command[0].c_str(), nullptr, &attributes, argumentVector(command).data(),
                           argumentVector(variables).data());
  posix_spawnattr_destroy(&attributes);

  int status = 0;
  while (!error && ::waitpid(process, &status, WNOHANG) == 0) {
    if (steady_clock::now() > deadline + kGrace) ::kill(process, SIGKILL);
    const timespec pause{.tv_nsec = 100'000'000};
    siginfo_t info;
    // A terminal has sent its signal to the program too.
    if (int signal = sigtimedwait(&awaited, &info, &pause);
        signal > 0 && signal != SIGCHLD && info.si_code <= 0)
      ::kill(process, signal);
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
  if (error) throw cannotRun(command[0], error);
  if (steady_clock::now() >= deadline) return {Ending::Kind::TimedOut, 0};
  return WIFSIGNALED(status) ? Ending{Ending::Kind::Killed, WTERMSIG(status)}
                             : Ending{Ending::Kind::Exited, WEXITSTATUS(status)};
}

void becomeProgram(const Command& command) {
  std::vector<char*> arguments = argumentVector(command);
  ::execvp(arguments[0], arguments.data());
  throw cannotRun(command[0], errno);
}

std::string shellQuoted(const std::string& word) {
  auto plain = [](unsigned char c) { return std::isalnum(c) || std::strchr("%+,-./:=@_", c); };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string quoted = "'";
  for (char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace heddle
