#include "compiler/host_tools.h"

#include <algorithm>
#include <cstdio>
#include <optional>

#include "compiler/hints.h"
#include "compiler/word_list.h"
#include "support/error.h"
#include "support/process.h"
#include "support/settings.h"
#include "support/toolkit.h"

namespace heddle::compiler {
namespace {

namespace fs = std::filesystem;

std::string libraryFolder() { return toolkitRoot() / "lib64"; }

bool run(const Options& options, const Words& command) {
  showStep(options, command);
  return options.dryRun || runProgram(command) == 0;
}

std::string hostCompiler(const Options& options) {
  std::error_code ignored;
  return fs::is_directory(options.hostCompiler, ignored) ? options.hostCompiler + "/g++"
                                                         : options.hostCompiler;
}

// Makefiles often name another CUDA toolkit's headers, which must not displace Heddle's.
bool holdsCudaHeaders(const std::string& folder) {
  std::error_code ignored;
  return fs::exists(fs::path(folder) / "cuda_runtime_api.h", ignored);
}

// The wheel has no LLVM to rely on, so its toolkit carries clang's headers and the OpenMP runtime.
std::optional<fs::path> carriedLlvm() {
  fs::path folder = toolkitRoot() / "llvm";
  return fs::exists(folder) ? std::optional(folder) : std::nullopt;
}

// Empty if the host compiler has no answer.
std::string askHostCompiler(const Options& options, const char* question) {
  Answer answer = askProgram({hostCompiler(options), question});
  return answer.status == 0 ? answer.firstLine() : "";
}

// clang's OpenMP code, unlike gcc's, calls LLVM's runtime. That also serves gcc's, so it goes first.
Words openMpLibrary(const Options& options, const Words& inputs) {
  auto wanted = [](const std::string& word) { return word == "-fopenmp" || word.ends_with("gomp"); };
  if (std::ranges::none_of(options.hostFlags, wanted) && std::ranges::none_of(inputs, wanted)) return {};
  std::optional<fs::path> llvm = carriedLlvm();
  const fs::path folder = llvm ? *llvm / "lib" : HEDDLE_LLVM_LIBRARY_DIR;
  return {folder / "libomp.so", "-Xlinker", "-rpath=" + folder.string()};
}

}  // namespace

Words clangCommand(const Options& options) {
  std::optional<fs::path> llvm = carriedLlvm();
  if (!llvm) return {HEDDLE_CLANG_PATH};
  Words command = {*llvm / "bin/clang++", "-resource-dir", *llvm / "lib/clang"};
  if (options.runtimeCompilation) return command;
  // This clang was not set up for the machine. It would miss conda's g++, or prefer a gcc that has no C++.
  if (fs::path libgcc = askHostCompiler(options, "-print-libgcc-file-name"); libgcc.filename() == "libgcc.a")
    command.push_back("--gcc-install-dir=" + libgcc.parent_path().string());
  if (std::string root = askHostCompiler(options, "-print-sysroot"); !root.empty())
    command.push_back("--sysroot=" + root);
  return command;
}

Words toolkitMacros(const Options& options) {
  uint32_t major = options.cudaVersion / 1000;
  uint32_t minor = options.cudaVersion % 1000 / 10;
  Words macros = {
      "-D__HEDDLE__",
      "-D__CUDACC_VER_BUILD__=0",
      format("-D__CUDACC_VER_MAJOR__={}", major),
      format("-D__CUDACC_VER_MINOR__={}", minor),
      format("-D__CUDA_API_VER_MAJOR__={}", major),
      format("-D__CUDA_API_VER_MINOR__={}", minor),
      format("-DHEDDLE_CUDA_VERSION={}", options.cudaVersion),
      options.runtimeCompilation ? "-D__CUDACC_RTC__" : "-D__NVCC__",
  };
  if (options.perThreadStream) macros.push_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  return macros;
}

Words toolkitIncludeFlags() { return {"-isystem", toolkitRoot() / "include", "-isystem", ccclFolder()}; }

Words userIncludeFlags(const Options& options) {
  Words flags;
  for (const std::string& folder : options.includeFolders)
    append(flags, {holdsCudaHeaders(folder) ? "-idirafter" : "-I", folder});
  for (const std::string& folder : options.systemIncludeFolders)
    append(flags, {holdsCudaHeaders(folder) ? "-idirafter" : "-isystem", folder});
  for (const std::string& header : options.forcedIncludes) append(flags, {"-include", header});
  return flags;
}

void addWrapperHeaders(Options& options) {
  if (!fs::path(hostCompiler(options)).filename().string().starts_with("mpi")) return;
  Answer answer = askProgram({options.hostCompiler, "-show"});
  if (answer.status != 0) throw Error("{} -show failed: {}", options.hostCompiler, answer.output);
  for (const std::string& word : splitList(answer.output, " \n", false))
    if (word.starts_with("-I")) options.includeFolders.push_back(word.substr(2));
}

void addNativeTarget(Options& options) {
  if (!options.nativeTarget) return;
  Answer answer = askProgram({toolkitRoot() / "bin/__nvcc_device_query"});
  if (answer.status != 0) throw Error("-arch=native found no device: {}", answer.firstLine());
  // What HEDDLE_LOG prints comes before the answer.
  options.targets.push_back(parseTargets("sm_" + answer.output.substr(answer.output.rfind('\n') + 1))[0]);
}

bool compileHostSource(const Options& options, const Input& source, const std::string& output,
                       const std::string& rule, const std::string& ruleTarget) {
  bool isC = source.language == Language::C;
  Words command = {hostCompiler(options)};
  if (!isC && !options.standard.empty()) command.push_back("-std=" + options.standard);
  for (const Words& flags : {toolkitMacros(options), options.macros, toolkitIncludeFlags(),
                             userIncludeFlags(options), options.languageFlags, options.hostFlags})
    append(command, flags);
  if (!rule.empty()) {
    bool only = options.goal == Goal::Dependencies;
    command.push_back(format("-M{}{}", options.systemDependencies ? "" : "M", only ? "" : "D"));
    append(command, {"-MF", rule, "-MT", ruleTarget});
    if (options.phonyDependencies) command.push_back("-MP");
  }
  if (options.goal != Goal::Dependencies)
    append(command, {options.goal == Goal::Preprocess ? "-E" : "-c", "-o", output});
  append(command, {"-x", isC ? "c" : "c++", source.name});
  if (run(options, command)) return true;
  std::fputs(hintForHostSource(source.name).c_str(), stderr);
  return false;
}

bool linkProgram(const Options& options, const Words& inputs, const std::string& output) {
  Words command = {hostCompiler(options), "-o", output, "-L" + libraryFolder()};
  if (options.shared) command.push_back("-shared");
  append(command, options.hostFlags);
  for (const std::string& folder : options.libraryFolders) command.push_back("-L" + folder);
  append(command, {"-Xlinker", "-rpath=$ORIGIN", "-Xlinker",
                   "-rpath=" + (searchableToolkitRoot() / "lib64").string()});
  if (!options.linkDependencyFile.empty())
    append(command, {"-Xlinker", "--dependency-file=" + options.linkDependencyFile});

  // In a group, a library may come before the code that needs it. A shared one must then be kept too.
  append(command, {"-Wl,--no-as-needed", "-Wl,--start-group"});
  append(command, openMpLibrary(options, inputs));
  append(command, inputs);
  append(command, {"-Wl,--end-group", "-Wl,--as-needed"});
  // Makefiles that name cuDNN tend to forget the cuBLAS that goes with it.
  if (std::ranges::count(inputs, "-lcudnn")) command.push_back("-lcublas");
  if (options.linkRuntime) command.push_back("-lcudart");
  // -ccbin may name a C compiler, which adds neither of the first two.
  append(command, {"-lstdc++", "-lm", "-lrt", "-lpthread", "-ldl"});
  return run(options, command);
}

bool linkObject(const Options& options, const Words& objects, const std::string& output) {
  Words command = {hostCompiler(options), "-r", "-nostdlib", "-o", output};
  append(command, objects.empty() ? Words{"-x", "c", "/dev/null"} : objects);
  return run(options, command);
}

bool writeArchive(const Options& options, const Words& objects, const std::string& output) {
  if (!options.dryRun) fs::remove(output);
  Words command = {options.archiver, "qcs"};
  append(command, options.archiverFlags);
  command.push_back(output);
  append(command, objects);
  return run(options, command);
}

void showSettings(const Options& options) {
  if (!options.verbose && !options.dryRun) return;
  const fs::path& root = toolkitRoot();
  std::string text = format("#$ _HERE_={}\n#$ TOP={}\n", (root / "bin").string(), root.string());
  text += format("#$ NVVMIR_LIBRARY_DIR={}\n", (root / "nvvm/libdevice").string());
  text += format("#$ PATH={}:{}\n", (root / "bin").string(), setting("PATH").value_or(""));
  text += format("#$ INCLUDES=\"-I{}\"\n", (root / "include").string());
  text += format("#$ SYSTEM_INCLUDES=\"-isystem\" \"{}\"\n", ccclFolder().string());
  text += format("#$ LIBRARIES={}\n", shellQuoted("-L" + libraryFolder()));
  std::fputs(text.c_str(), stderr);
}

void showStep(const Options& options, const Words& command) {
  if (!options.verbose && !options.dryRun) return;
  std::string line = "#$";
  for (const std::string& word : command) line += " " + shellQuoted(word);
  std::fprintf(stderr, "%s\n", line.c_str());
}

}  // namespace heddle::compiler
