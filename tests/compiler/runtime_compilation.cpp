// Compiles the file that the first argument names with NVRTC, giving it the second as the header value.h.
// Like a server, it leaves its children to the system.

#include <nvrtc.h>

#include <csignal>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>

std::string textOf(const char* path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

int main(int, char** words) {
  std::signal(SIGCHLD, SIG_IGN);
  const std::string source = textOf(words[1]), header = textOf(words[2]);
  const char *headerText = header.c_str(), *headerName = "value.h";
  nvrtcProgram program;
  nvrtcCreateProgram(&program, source.c_str(), words[1], 1, &headerText, &headerName);
  const nvrtcResult result = nvrtcCompileProgram(program, 0, nullptr);
  size_t size;
  nvrtcGetProgramLogSize(program, &size);
  std::string log(size, '\0');
  nvrtcGetProgramLog(program, log.data());
  std::printf("%s\n%s", nvrtcGetErrorString(result), log.c_str());
}
