#include "nvrtc/compilation.h"

#include <algorithm>

#include "compiler/command_line.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/process.h"
#include "support/scratch_folder.h"
#include "support/toolkit.h"

namespace heddle::nvrtc {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHeaderFolder = "/nvrtc-headers/";  // exists only in the compiler's view
constexpr std::string_view kNamePrefix = "__heddle_name_";

struct Request {
  Command flags;
  bool deviceByDefault = false;
  bool moveAndForward = true;
  bool initializerList = true;
  bool realArchitecture = false;
};

// Most of NVRTC's options are nvcc's.
void addOption(Request& request, std::string_view option) {
  std::string_view rest = option.substr(std::min(option.find_first_not_of(" -"), option.size()));
  std::string_view name = rest.substr(0, rest.find_first_of("= "));
  std::string_view value = rest.substr(std::min(rest.find_first_not_of("= ", name.size()), rest.size()));
  auto among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
  };
  if (among({"device-as-default-execution-space", "default-device"})) {
    request.deviceByDefault = true;
  } else if (name == "builtin-move-forward") {
    request.moveAndForward = value != "false";
  } else if (name == "builtin-initializer-list") {
    request.initializerList = value != "false";
  } else if (among({"device-c", "dc"})) {
    request.flags.push_back("-rdc=true");
  } else if (among({"dlink-time-opt", "dlto", "optix-ir"})) {
    throw Error("{} is not supported: Heddle's only form of device code is PTX", option);
  } else if (name.starts_with("pch") || name.ends_with("-pch") ||
             among({"device-w", "dw", "device-int128", "device-float128", "minimal", "no-source-include",
                    "no-cache", "version-ident", "dQ", "instantiate-templates-in-pch"})) {
    return;
  } else if (option.starts_with('-') && !name.empty() && rest.size() > name.size() &&
             rest[name.size()] == ' ' &&
             (name.size() == 1 || (name[0] >= 'a' && name[0] <= 'z') || name[0] == 'X')) {
    request.flags.insert(request.flags.end(),
                         {std::string(option.substr(0, option.find(' '))), std::string(value)});
  } else if (!option.empty()) {
    request.flags.emplace_back(option);
  }
  if (option.find("sm_") != option.npos && (among({"arch", "gpu-architecture"}) || name.starts_with("sm_")))
    request.realArchitecture = true;
}

// Serves as a string in both C and JSON.
std::string quoted(std::string_view text) {
  std::string result = "\"";
  for (char c : text)
    result += c == '\n' ? "\\n" : c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return result + '"';
}

std::string wholeText(const Source& source, const Request& request) {
  // Libraries take these to mean that there are system headers.
  std::string text = "#undef __clang__\n#undef __GNUC__\n";
  if (request.moveAndForward) text += "#include <heddle/nvrtc/move_forward.h>\n";
  if (request.initializerList) text += "#include <heddle/nvrtc/initializer_list.h>\n";
  if (request.deviceByDefault) text += "#pragma clang force_cuda_host_device begin\n";
  text += format("#line 1 {}\n", nvrtc::quoted(source.name));
  text.append(withoutByteOrderMark(source.text)).append("\n\n");
  if (request.deviceByDefault) text += "#pragma clang force_cuda_host_device end\n";
  // Taking each address instantiates the template, and shows the name in the PTX.
  text += "#line 1 \"name expressions\"\n";
  for (size_t i = 0; i < source.nameExpressions.size(); ++i)
    text += format("extern \"C\" {{ __device__ const void* {}{} = (const void*)({}); }}\n", kNamePrefix, i,
                   source.nameExpressions[i]);
  return text;
}

// A header's name may be any path, so the compiler gets a map of names to files.
std::string writeHeaders(const Source& source, const fs::path& folder) {
  std::string entries;
  size_t count = 0;
  for (const auto& [name, text] : source.headers) {
    fs::path file = folder / format("{}.h", count++);
    writeFile(file, text);
    entries += format(R"({{"type": "file", "name": {}, "external-contents": {}}},)",
                      nvrtc::quoted((fs::path(kHeaderFolder) / name).lexically_normal().string()),
                      nvrtc::quoted(file.string()));
  }
  fs::path map = folder / "headers.json";
  writeFile(map, format(R"({{"version": 0, "use-external-names": false, "roots": [{})"
                        R"({{"type": "directory", "name": "{}", "contents": []}}]}})",
                        entries, kHeaderFolder));
  return map;
}

// Removes a line such as `.global .u64 __heddle_name_0 = generic(table);` and returns `table`.
std::string takeLoweredName(std::string& ptx, size_t index) {
  size_t at = ptx.find(format("{}{} = ", kNamePrefix, index));
  if (at == ptx.npos) return {};
  size_t begin = ptx.rfind('\n', at);
  std::string line = ptx.substr(begin, ptx.find(';', at) + 1 - begin);
  ptx.erase(begin, line.size());
  size_t first = line.find_last_of(" (") + 1;
  return line.substr(first, line.find_first_of(");", first) - first);
}

}  // namespace

Compilation compile(const Source& source, std::span<const char* const> options) {
  Request request;
  try {
    for (const char* option : options) addOption(request, option);
  } catch (const Error& error) {
    return {NVRTC_ERROR_INVALID_OPTION, format("error: {}\n", error.what())};
  }

  if (isWideText(source.text))
    return {NVRTC_ERROR_COMPILATION, format("error: {}\n", describeWideText(source.name))};

  ScratchFolder scratch;
  const fs::path input = scratch.path() / "program.cu";
  const fs::path output = scratch.path() / "program.ptx";
  const fs::path log = scratch.path() / "log";
  writeFile(input, wholeText(source, request));
  Command command = {toolkitRoot() / "bin/heddlecc",
                     "--heddle-runtime-compilation",
                     "-I",
                     std::string(kHeaderFolder),
                     "-Xcompiler",
                     "-ivfsoverlay," + shellQuoted(writeHeaders(source, scratch.path()))};
  if (fs::path folder = fs::path(source.name).parent_path(); !folder.empty())
    for (const fs::path& searched : {(fs::path(kHeaderFolder) / folder).lexically_normal(), folder})
      command.insert(command.end(), {"-I", shellQuoted(searched)});  // the compiler would split it at commas
  command.insert(command.end(), request.flags.begin(), request.flags.end());
  command.insert(command.end(), {"-I.", "--ptx", input, "-o", output});
  int status = runProgram(command, log);

  Compilation result{.log = readFile(log), .forRealArchitecture = request.realArchitecture};
  for (size_t at; (at = result.log.find(kHeaderFolder)) != std::string::npos;)
    result.log.erase(at, kHeaderFolder.size());
  if (status == kUnknownStatus ? !fs::exists(output) : status != 0) {
    result.status =
        status == compiler::kBadCommandLine ? NVRTC_ERROR_INVALID_OPTION : NVRTC_ERROR_COMPILATION;
    return result;
  }
  result.ptx = readFile(output);
  for (size_t i = 0; i < source.nameExpressions.size(); ++i)
    if (std::string name = takeLoweredName(result.ptx, i); !name.empty())
      result.loweredNames[source.nameExpressions[i]] = name;
  return result;
}

}  // namespace heddle::nvrtc
