// The environment in which build systems take Heddle for the CUDA toolkit.

#include <cstdlib>
#include <utility>

#include "cli/commands.h"
#include "support/error.h"
#include "support/settings.h"
#include "support/toolkit.h"

namespace heddle::cli {
namespace {

std::vector<std::pair<std::string, std::string>> toolkitVariables() {
  const std::filesystem::path& root = searchableToolkitRoot();
  std::vector<std::pair<std::string, std::string>> variables;
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDA_DIR", "CUDA_INSTALL_PATH",
                           "CUDA_BIN_PATH", "CUDAToolkit_ROOT"})
    variables.emplace_back(name, root);
  variables.emplace_back("CUDACXX", root / "bin/nvcc");

  auto prepend = [&](const char* name, const std::string& items, char separator = ':') {
    auto old = setting(name);
    bool present = old && (*old + separator).starts_with(items + separator);
    variables.emplace_back(name, present ? *old : old ? items + separator + *old : items);
  };
  prepend("PATH", root / "bin");
  prepend("CPATH", (root / "include").string() + ":" + ccclFolder().string());
  prepend("PYTHONPATH", pythonFolder());
  // LD_RUN_PATH lets what g++ links find its libraries later, outside this environment.
  for (const char* name : {"LIBRARY_PATH", "LD_RUN_PATH"}) prepend(name, root / "lib64");
  // compat is for programs that open libcuda.so.1 by name.
  prepend("LD_LIBRARY_PATH", (root / "lib64/compat").string() + ":" + (root / "lib64").string());
  // CMake stores these, so its later builds work without this environment too. Both g++ and nvcc take them.
  prepend("LDFLAGS",
          format("{} -Xlinker {}", shellQuoted("-L" + (root / "lib64").string()),
                 shellQuoted("-rpath=" + (root / "lib64").string())),
          ' ');
  return variables;
}

}  // namespace

int exec(const Command& arguments) {
  Command command(arguments.begin() + (arguments[0] == "--"), arguments.end());
  if (command.empty()) throw Error("name a command to run");
  for (const auto& [name, value] : toolkitVariables()) ::setenv(name.c_str(), value.c_str(), 1);
  becomeProgram(command);
}

int env(const Command&) {
  for (const auto& [name, value] : toolkitVariables())
    writeStandardOutput(format("export {}={}\n", name, shellQuoted(value)));
  return 0;
}

}  // namespace heddle::cli
