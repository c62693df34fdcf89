#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

#include "support/termination.h"

namespace heddle::compiler {

// Work done in a forked copy of the compiler. Jobs run side by side, share the libraries already loaded,
// and keep LLVM's process-wide options and its crashes to themselves.
class Job {
 public:
  // `work` returns whether it succeeded. An Error that it throws is printed.
  Job(std::string name, const std::function<bool()>& work);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  // Throws an Error if the job crashed.
  bool wait();

 private:
  std::string name_;
  pid_t process_;
  std::optional<Leftover> leftover_;
};

void printError(const std::string& message);

}  // namespace heddle::compiler
