#include "cli/diagnosis.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <set>
#include <sstream>

#include "support/cache.h"
#include "support/error.h"
#include "support/process.h"
#include "support/scratch_folder.h"
#include "support/settings.h"
#include "support/system_packages.h"
#include "support/toolkit.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTrialProgram = R"(
__global__ void count(int* total) { atomicAdd(total, 1); }
int main() {
  int* total;
  if (cudaMallocManaged(&total, sizeof(int))) return 1;
  *total = 0;
  count<<<2, 32>>>(total);
  return cudaDeviceSynchronize() || *total != 64;
}
)";

void show(std::string_view label, const std::string& finding) {
  std::string text = format("  {:<24} ", label);
  for (char c : finding) text += c == '\n' ? "\n      " : std::string(1, c);
  std::printf("%s\n", text.c_str());
  std::fflush(stdout);
}

// Shows what `trial` returns, or the problem that it throws.
template <class Trial>
bool attempt(std::string_view label, Trial trial) {
  try {
    show(label, trial());
    return true;
  } catch (const std::exception& error) {
    show(label, format("PROBLEM: {}", error.what()));
    return false;
  }
}

// Returns the first line of the output.
std::string runOrExplain(const Command& command, const char* failure) {
  Answer answer = askProgram(command);
  if (answer.status != 0) throw Error("{}:\n{}", failure, explainLoadFailure(answer.output));
  return answer.firstLine();
}

// Each is loaded in a process of its own, where it can do no harm.
bool tryLibraries() {
  std::set<fs::path> libraries;
  for (const fs::directory_entry& entry : fs::directory_iterator(toolkitRoot() / "lib64"))
    if (entry.path().string().ends_with(".so.1")) libraries.insert(entry.path());
  bool allLoad = true;
  for (const fs::path& library : libraries) {
    pid_t process = ::fork();
    if (process < 0) throw Error("cannot start a process");
    if (process == 0) {
      if (::dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL)) ::_exit(0);
      show(library.filename().string(), "PROBLEM: " + explainLoadFailure(::dlerror()));
      ::_exit(1);
    }
    allLoad &= waitForProcess(process, "the loading of " + library.string()) == 0;
  }
  if (allLoad) show("libraries", format("all {} load", libraries.size()));
  return allLoad;
}

std::string tryProgram(bool withDevice) {
  ScratchFolder scratch;
  const fs::path source = scratch.path() / "trial.cu";
  const fs::path program = scratch.path() / "trial";
  writeFile(source, kTrialProgram);
  runOrExplain({toolkitRoot() / "bin/heddlecc", source, "-o", program}, "it does not build");
  if (!withDevice) return "builds, but there is no device to run it";
  runOrExplain({program}, "it builds, but fails");
  return "builds and runs";
}

std::string describeCache() {
  Cache cache("programs", UINT64_MAX);
  const std::string trial = std::to_string(::getpid());
  cache.store("trial", trial);
  if (cache.load("trial") == trial) return cache.folder().parent_path();
  return "none that can be written, so new code is compiled each time; set XDG_CACHE_HOME to a folder that "
         "only you can write";
}

std::string describeCccl() {
  if (fs::exists(ccclFolder() / "thrust/version.h")) return ccclFolder();
  return "not installed; pip install 'nvidia-cuda-cccl==13.0.*' beside the wheel, or build with "
         "HEDDLE_WITH_CCCL";
}

std::string describeNvcc() {
  std::istringstream folders(setting("PATH").value_or(""));
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path nvcc = fs::path(folder) / "nvcc";
    std::error_code ignored;
    if (::access(nvcc.c_str(), X_OK) != 0) continue;
    if (fs::equivalent(nvcc, toolkitRoot() / "bin/nvcc", ignored)) return "this toolkit's";
    return format("another, {}; under `heddle exec` it is Heddle's", nvcc.string());
  }
  return "none; under `heddle exec` it is Heddle's";
}

}  // namespace

bool diagnoseSetUp(bool withDevice) {
  std::printf("\nSet-up\n");
  show("toolkit", toolkitRoot());
  bool compiler = attempt("compiler", [] {
    runOrExplain({toolkitRoot() / "bin/heddlecc", "--version"}, "it cannot start");
    return "Heddle " HEDDLE_VERSION;
  });
  bool hostCompiler = attempt("host compiler", [] {
    std::string command = setting("NVCC_CCBIN").value_or("g++");
    return runOrExplain({fs::is_directory(command) ? command + "/g++" : command, "--version"}, "it fails");
  });
  bool libraries = tryLibraries();
  bool works = compiler && hostCompiler && attempt("a trial program", [&] { return tryProgram(withDevice); });
  show("Thrust, CUB, libcu++", describeCccl());
  show("cache", describeCache());
  show("nvcc on the PATH", describeNvcc());
  return works && libraries;
}

}  // namespace heddle::cli
