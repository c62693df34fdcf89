#include "compiler/command_line.h"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "compiler/flags.h"
#include "compiler/word_list.h"
#include "heddle/version.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/files.h"
#include "support/settings.h"

namespace heddle::compiler {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSpaces = " \t\r\n";
constexpr size_t kMostOptionFiles = 1000, kMostOptionBytes = 16 << 20;

struct Match {
  const Flag* flag = nullptr;
  std::optional<std::string> value;  // if attached
};

Match matchFlag(std::string_view word) {
  bool isLong = word.starts_with("--");
  std::string_view rest = word.substr(isLong ? 2 : 1);
  std::string_view name = rest.substr(0, rest.find('='));
  if (name.empty()) return {};
  for (const Flag& flag : allFlags()) {
    if (name != flag.longName && (isLong || name != flag.shortName)) continue;
    if (name == rest) return {&flag};
    if (flag.takes != Takes::Nothing) return {&flag, std::string(rest.substr(name.size() + 1))};
  }
  if (isLong || rest.size() < 2) return {};
  // -march=native and -traditional are the host compiler's, not values of -m and -t.
  bool attached = std::string_view("DUILlOo").find(rest[0]) != rest.npos ||
                  (std::string_view("mt").find(rest[0]) != rest.npos &&
                   std::isdigit(static_cast<unsigned char>(rest[1]))) ||
                  rest.starts_with("xc");
  for (const Flag& flag : allFlags()) {
    if (attached && flag.shortName == rest.substr(0, 1)) return {&flag, std::string(rest.substr(1))};
    if (flag.shortName == "isystem" && rest.starts_with("isystem/"))
      return {&flag, std::string(rest.substr(7))};
  }
  return {};
}

// As in -rpath=/my folder, which is one word.
bool endsInPath(const std::string& value, std::string_view separators, const Files& files) {
  size_t path = value.find('/');
  return path < value.find_first_of(separators) && files.exists(value.substr(path));
}

Words splitValue(Takes takes, const std::string& value, const Files& files) {
  const std::string_view separators = value.starts_with("-Wl,") ? kSpaces : ", \t\r\n";
  switch (takes) {
    case Takes::List: return splitList(value, ",", true);
    case Takes::Paths: return files.exists(value) ? Words{value} : splitList(value, ",", false);
    case Takes::Arguments:
      return endsInPath(value, separators, files) ? Words{value} : splitList(value, separators, false);
    default: return {value};
  }
}

Words readOptionFile(const std::string& name, const Files& files, size_t& bytesLeft) {
  const std::string text = files.read(name, bytesLeft + 1);
  if (text.size() > bytesLeft)
    throw Error("with {}, the options files hold more than {} MB", name, kMostOptionBytes >> 20);
  bytesLeft -= text.size();
  refuseWideText(name, text);
  if (text.find('\0') != text.npos) throw Error("the options file {} is not text", name);
  return splitList(withoutByteOrderMark(text), kSpaces, false);
}

// Some host flags take their value as the next word, which must not be mistaken for an input.
bool hostFlagTakesValue(std::string_view flag) {
  return flag == "-iquote" || flag == "-idirafter" || flag == "-isysroot" || flag == "--param";
}

// Words that are not nvcc's flags or inputs are returned.
Words readArguments(Options& options, Words words, const Files& files, bool& forwardUnknown) {
  Words unknown;
  size_t optionBytesLeft = kMostOptionBytes;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string word = words[i];
    if (word.empty()) continue;
    if (word[0] != '-' && word[0] != '@') {
      options.inputs.push_back({word});
      continue;
    }
    auto [flag, value] = word[0] == '@' ? matchFlag("-optf=" + word.substr(1)) : matchFlag(word);
    // A bare -Werror or -O is the host compiler's.
    bool last = i + 1 == words.size();
    if ((word == "-Werror" && (last || words[i + 1].starts_with('-'))) ||
        (word == "-O" && (last || words[i + 1].size() != 1))) {
      options.hostFlags.push_back(word);
      continue;
    }
    if (!flag) {
      unknown.push_back(word);
      if (hostFlagTakesValue(word) && !last) unknown.push_back(words[++i]);
      if (word.starts_with("-Wl,")) options.inputs.push_back({.name = word, .isFlag = true});
      continue;
    }
    if (flag->takes != Takes::Nothing && !value) {
      if (last) throw Error("{} needs a value", word);
      value = words[++i];
    }
    forwardUnknown |= flag->longName.starts_with("forward-unknown");
    if (!flag->apply) continue;

    size_t filesRead = options.optionFiles.size();
    try {
      for (const std::string& item : splitValue(flag->takes, value.value_or(""), files))
        flag->apply(options, item);
    } catch (const Error& error) {
      throw Error("-{}: {}", flag->shortName, error.what());
    }
    if (options.optionFiles.size() > kMostOptionFiles)
      throw Error("there are more than {} options files; does {} include itself?", kMostOptionFiles, *value);
    for (size_t file = options.optionFiles.size(); file-- > filesRead;) {
      Words more = readOptionFile(options.optionFiles[file], files, optionBytesLeft);
      words.insert(words.begin() + i + 1, more.begin(), more.end());
    }
  }
  return unknown;
}

// libfoo.so.1.2
bool isVersionedLibrary(std::string_view name) {
  size_t suffix = name.rfind(".so.");
  return suffix != name.npos && name.find_first_of("0123456789", suffix) == suffix + 4;
}

std::optional<Language> languageOf(const std::string& name, std::optional<Language> forced,
                                   const Files& files) {
  const std::string leaf = fs::path(name).filename(), extension = fs::path(name).extension();
  auto among = [&](std::initializer_list<std::string_view> list) {
    return std::ranges::find(list, extension) != list.end();
  };
  if (among({".o", ".obj", ".a", ".lib", ".so", ".lo"}) || isVersionedLibrary(leaf)) return std::nullopt;
  if (forced) return forced;
  if (extension == ".cu") return Language::Cuda;
  if (extension == ".c") return Language::C;
  if (among({".cpp", ".cc", ".cxx", ".c++", ".C", ".ii"})) return Language::Cxx;
  if (among({".ptx", ".cubin", ".fatbin"}))
    throw Error("{} is device code, which the compiler does not take; a program loads it with cuModuleLoad",
                name);
  // Makefiles give objects names such as kernel.cu_o.
  if (files.read(name, 4) == "\177ELF") return std::nullopt;
  throw Error("cannot tell from its name what {} is; if it is CUDA source, add -x cu", name);
}

}  // namespace

bool Files::exists(const std::string& path) const {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::string Files::read(const std::string& path, size_t mostBytes) const { return readFile(path, mostBytes); }

Options parseCommandLine(const Words& arguments, const Files& files) {
  bool isNvcc = std::ranges::count(arguments, "--heddle-runtime-compilation") == 0;
  auto flagsIn = [&](const char* variable) {
    return splitList(isNvcc ? setting(variable).value_or("") : "", kSpaces, false);
  };
  Words words = flagsIn("NVCC_PREPEND_FLAGS");
  append(words, arguments);
  append(words, flagsIn("NVCC_APPEND_FLAGS"));

  Options options;
  options.cudaVersion = cudaVersionSetting().value_or(HEDDLE_CUDA_VERSION);
  options.hostCompiler = setting("NVCC_CCBIN").value_or("g++");
  bool forwardUnknown = false;
  for (const std::string& word : readArguments(options, std::move(words), files, forwardUnknown)) {
    if (!forwardUnknown)
      throw Error("unknown option '{}'; if it is for the host compiler, write -Xcompiler {}", word, word);
    if (!word.starts_with("-Wl,")) options.hostFlags.push_back(word);
  }
  for (Input& input : options.inputs) {
    if (input.isFlag) continue;
    if (!options.dryRun && !files.exists(input.name)) throw Error("no such file: {}", input.name);
    input.language = languageOf(input.name, options.language, files);
  }
  return options;
}

}  // namespace heddle::compiler
