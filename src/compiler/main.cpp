// heddlecc, also known as nvcc.

#include "compiler/build.h"
#include "compiler/command_line.h"
#include "compiler/flags.h"
#include "compiler/host_tools.h"
#include "compiler/job.h"

#include "support/format.h"
#include "support/hash.h"
#include "support/termination.h"
#include "support/toolkit.h"

namespace heddle::compiler {
namespace {

// Build systems look for the second line's phrase and the third line's numbers. Caches of compiled
// kernels hash the whole, so it names the build.
std::string versionText(const Options& options) {
  std::string release = format("{}.{}", options.cudaVersion / 1000, options.cudaVersion % 1000 / 10);
  return format(
      "Heddle {}, an independent CUDA compiler that is not made or endorsed by NVIDIA\n"
      "Compatible with nvcc: NVIDIA (R) Cuda compiler driver\n"
      "Cuda compilation tools, release {}, V{}.0\n"
      "Build heddle_{}\n",
      HEDDLE_VERSION, release, release, digest(toolkitStamp()).substr(0, 12));
}

std::string listArchitectures(std::string_view prefix) {
  std::string text;
  for (uint32_t architecture : supportedArchitectures()) text += format("{}_{}\n", prefix, architecture);
  return text;
}

int print(const std::string& text) {
  writeStandardOutput(text);
  return 0;
}

int run(const Options& options) {
  switch (options.goal) {
    case Goal::Version: return print(versionText(options));
    case Goal::ListArchitectures: return print(listArchitectures("compute"));
    case Goal::ListCodes: return print(listArchitectures("sm"));
    case Goal::Help:
      return print("Usage: heddlecc [FLAGS] FILES...\n\n" + describeFlags() +
                   "\nnvcc's other flags are accepted where they would change nothing here.\n");
    default: return build(options);
  }
}

}  // namespace
}  // namespace heddle::compiler

int main(int count, char** arguments) {
  using namespace heddle::compiler;
  heddle::tidyUpOnTermination();
  int failure = kBadCommandLine;
  try {
    Options options = parseCommandLine({arguments + 1, arguments + count});
    failure = 1;
    addWrapperHeaders(options);
    addNativeTarget(options);
    return run(options);
  } catch (const std::exception& error) {
    printError(error.what());
    return failure;
  }
}
