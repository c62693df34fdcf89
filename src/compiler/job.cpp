#include "compiler/job.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <utility>

#include "support/diagnostic.h"
#include "support/error.h"
#include "support/process.h"

namespace heddle::compiler {

Job::Job(std::string name, const std::function<bool()>& work) : name_(std::move(name)) {
  std::fflush(nullptr);
  process_ = ::fork();
  if (process_ < 0) throw Error("cannot start {}: {}", name_, std::strerror(errno));
  if (process_ > 0) {
    leftover_.emplace(process_);
    return;
  }
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);

  bool succeeded = false;
  try {
    succeeded = work();
  } catch (const std::exception& error) {
    printError(error.what());
  }
  std::fflush(nullptr);
  ::_exit(succeeded ? 0 : 1);
}

Job::~Job() {
  if (!process_) return;
  ::kill(process_, SIGKILL);
  ::waitpid(process_, nullptr, 0);
}

bool Job::wait() { return waitForProcess(std::exchange(process_, 0), name_) == 0; }

void printError(const std::string& message) { std::fputs(render({.headline = message}).c_str(), stderr); }

}  // namespace heddle::compiler
