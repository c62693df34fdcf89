// What Heddle's commands do when Ctrl-C or another signal ends them. Its libraries leave signals to the
// program that they are in.
#pragma once

#include <sys/types.h>

#include <string>

namespace heddle {

// From now on, such a signal first ends the children and removes the folders that are noted as below.
// It is for processes with one thread.
void tidyUpOnTermination();

// Notes a child process or a folder for as long as it lives. Does nothing without the call above.
class Leftover {
 public:
  explicit Leftover(pid_t child);
  explicit Leftover(std::string folder);
  Leftover(const Leftover&) = delete;
  Leftover& operator=(const Leftover&) = delete;
  ~Leftover();

 private:
  friend void tidyUpOnTermination();
  static void tidyUp(int signal);
  void enlist();

  pid_t child_ = 0;
  std::string folder_;
  pid_t owner_ = 0;  // a forked copy of the process has the list too
  Leftover* next_ = nullptr;
};

// Removes a file, or a folder with its contents. It follows no link, and is safe in a signal handler.
void removeTree(const char* path);

}  // namespace heddle
