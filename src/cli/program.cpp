// The cache holds, for each command line, a manifest: the files that its last build read, each with a
// fingerprint. The manifest's own digest names the program.

#include "cli/program.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <sstream>

#include "support/cache.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/make_rule.h"
#include "support/settings.h"
#include "support/toolkit.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kCacheBytes = 500 << 20;
constexpr int kLoaderFailure = 127;

constexpr const char* kBuildVariables[] = {
    "CPATH",        "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH",    "HEDDLE_CUDA_VERSION",
    "LIBRARY_PATH", "NVCC_CCBIN",         "NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS",
    "PATH"};

bool isProgram(const std::string& word) {
  std::error_code ignored;
  if (!fs::is_regular_file(word, ignored) || ::access(word.c_str(), X_OK) != 0) return false;
  // Some file systems mark sources executable too.
  std::string bytes = readFile(word, 4);
  return bytes.starts_with("\177ELF") || bytes.starts_with("#!");
}

// Every library of the toolkit is offered to the linker, which keeps those that the program calls.
Command toolkitLibraries() {
  std::set<std::string> flags;
  for (const fs::directory_entry& entry : fs::directory_iterator(toolkitRoot() / "lib64")) {
    std::string name = entry.path().stem();
    if (entry.path().extension() == ".so" && !name.starts_with("libheddle") && entry.exists())
      flags.insert("-l" + name.substr(3));
  }
  return {flags.begin(), flags.end()};
}

// Installed files are many and change only by being replaced, so they are not read.
std::string fingerprint(const std::string& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return "absent";
  bool installed =
      path.starts_with("/usr/") || path.starts_with("/lib") || path.starts_with(toolkitRoot().string());
  return installed ? buildStamp(path) : digest(readFile(path));
}

std::string writeManifest(const std::set<std::string>& files) {
  std::string manifest;
  for (const std::string& file : files) manifest += format("{} {}\n", fingerprint(file), file);
  return manifest;
}

bool isCurrent(const std::string& manifest) {
  std::istringstream lines(manifest);
  for (std::string print, file; std::getline(lines, print, ' ') && std::getline(lines, file);)
    if (fingerprint(file) != print) return false;
  return true;
}

std::string commandKey(const Command& command) {
  std::string text = toolkitStamp() + fs::current_path().string();
  for (const char* name : kBuildVariables) text += '\0' + setting(name).value_or("");
  for (const std::string& word : command) text += '\0' + word;
  return digest(text);
}

std::set<std::string> filesRead(const fs::path& compilerRules, const fs::path& linkerRules) {
  std::vector<std::string> headers = readMakeRules(readFile(compilerRules));
  std::set<std::string> files(headers.begin(), headers.end());
  // The linker escapes nothing, but gives each input an empty rule on a line of its own.
  std::istringstream lines(readFile(linkerRules));
  for (std::string line; std::getline(lines, line);) {
    if (!line.ends_with(':')) continue;
    line.pop_back();
    if (std::error_code ignored; fs::exists(line, ignored)) files.insert(line);
  }
  return files;
}

std::optional<Program> build(const Command& flags) {
  Command command = {toolkitRoot() / "bin/heddlecc", "--threads=0"};
  command.insert(command.end(), flags.begin(), flags.end());
  command.insert(command.end(), {"--link", "-Xlinker", "--as-needed"});
  std::ranges::copy(toolkitLibraries(), std::back_inserter(command));

  Cache cache("programs", kCacheBytes);
  const std::string key = commandKey(command);
  if (auto manifest = cache.load(key); manifest && isCurrent(*manifest))
    if (auto program = cache.find(digest(key + *manifest))) return Program{{*program}};

  auto scratch = std::make_unique<ScratchFolder>();
  const fs::path program = scratch->path() / "program";
  const fs::path compilerRules = scratch->path() / "compiled";
  const fs::path linkerRules = scratch->path() / "linked";
  command.insert(command.end(), {"-o", program, "-MD", "-MT", "program", "-MF", compilerRules,
                                 "--heddle-link-dependencies", linkerRules});
  const auto started = fs::last_write_time(scratch->path());
  int status = runProgram(command);
  if (status == kLoaderFailure)
    throw Error("the compiler cannot start; `heddle devices` says what to install");
  if (status != 0) return std::nullopt;
  if (!fs::exists(program)) throw Error("these flags build no program");

  const std::set<std::string> files = filesRead(compilerRules, linkerRules);
  const std::string manifest = writeManifest(files);
  // A file saved during the build may not be what was compiled, and a pipe gives other text each time.
  auto isSettled = [&](const std::string& file) {
    std::error_code ignored;
    return fs::is_regular_file(file, ignored) && fs::last_write_time(file, ignored) <= started;
  };
  if (std::ranges::all_of(files, isSettled)) {
    if (auto cached = cache.storeCopy(digest(key + manifest), program)) {
      cache.store(key, manifest);
      return Program{{*cached}};
    }
  }
  return Program{{program}, std::move(scratch)};
}

// A script takes no flags of nvcc's, so its arguments need no `--` before them.
Program pythonScript(const Command& words) {
  refuseWideText(words[0], readFile(words[0], kWideTextSample));
  Command command = {toolkitRoot() / "bin/heddle",
                     "exec",
                     setting("HEDDLE_PYTHON").value_or("python3"),
                     "-m",
                     "heddle",
                     words[0]};
  command.insert(command.end(), words.begin() + (words.size() > 1 && words[1] == "--" ? 2 : 1), words.end());
  return {command};
}

}  // namespace

std::optional<Program> prepareProgram(const Command& words, const Command& sourceFlags) {
  auto divider = std::ranges::find(words, "--");
  Command head(words.begin(), divider);
  if (head.empty()) throw Error("name a source file or a program");
  if (head[0].ends_with(".py")) return pythonScript(words);
  bool prebuilt = isProgram(head[0]) && fs::path(head[0]).extension() != ".so" && !head[0].ends_with(".o");
  if (prebuilt && head.size() > 1) throw Error("{} is a program already; its arguments go after --", head[0]);
  if (!prebuilt) head.insert(head.begin(), sourceFlags.begin(), sourceFlags.end());
  std::optional<Program> program = prebuilt ? Program{{fs::absolute(head[0])}} : build(head);
  if (program && divider != words.end())
    program->command.insert(program->command.end(), divider + 1, words.end());
  return program;
}

std::string describe(Ending ending, std::optional<double> timeout) {
  switch (ending.kind) {
    case Ending::Kind::Exited: return format("the program exited with status {}", ending.code);
    case Ending::Kind::Killed: return format("the program ended abnormally: {}", ::strsignal(ending.code));
    default: return format("the program was stopped at its timeout of {} s", timeout.value_or(0));
  }
}

}  // namespace heddle::cli
