#include "support/system_packages.h"

#include "support/format.h"

namespace heddle {
namespace {

struct Package {
  std::string_view file;  // a program, or a library up to its .so
  std::string_view debian;
  std::string_view conda;
};

constexpr Package kPackages[] = {
    {"g++", "g++", "gxx"},
    {"ar", "binutils", "binutils"},
    {"gdb", "gdb", "gdb"},
    {"python3", "python3", "python"},
    {"libLLVM", "libllvm22", "libllvm22"},
    {"libclang-cpp", "libclang-cpp22", "libclang-cpp"},
    {"libopenblas", "libopenblas0", "libopenblas"},
    {"libdnnl", "libdnnl2", "onednn"},
    {"libgomp", "libgomp1", "libgomp"},
};

std::string adviceFor(std::string_view file) {
  for (const Package& package : kPackages)
    if (package.file == file)
      return format("; install the package {}{}", package.debian,
                    package.conda == package.debian ? "" : format(" (on conda-forge, {})", package.conda));
  return {};
}

}  // namespace

std::string adviceForProgram(std::string_view program) { return adviceFor(program); }

std::string explainLoadFailure(std::string_view message) {
  std::string text(message.substr(0, message.find_last_not_of('\n') + 1));
  size_t end = message.find(": cannot open shared object file");
  if (end == message.npos) return text;
  std::string_view file = message.substr(0, end);
  file.remove_prefix(file.find_last_of(" /") + 1);
  if (file.starts_with("libheddle_"))
    return text + "; it is a part of Heddle, so copy it from the toolkit's lib64, or install Heddle again";
  std::string advice = adviceFor(file.substr(0, file.find(".so")));
  return text + (advice.empty() ? format("; `apt-file search {}` names its package", file) : advice);
}

}  // namespace heddle
