#include "compiler/flags.h"

#include <algorithm>
#include <charconv>
#include <thread>

#include "compiler/word_list.h"
#include "support/error.h"

namespace heddle::compiler {
namespace {

using Value = const std::string&;
using enum Takes;

size_t choose(Value value, std::initializer_list<std::string_view> choices) {
  auto found = std::ranges::find(choices, value);
  if (found != choices.end()) return found - choices.begin();
  std::string expected;
  for (std::string_view choice : choices) expected.append(expected.empty() ? "" : ", ").append(choice);
  throw Error("'{}' is not one of {}", value, expected);
}

uint32_t number(Value value) {
  uint32_t result = 0;
  auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), result);
  if (error != std::errc() || *end) throw Error("'{}' is not a number", value);
  return result;
}

template <Goal goal>
void aim(Options& options, Value) {
  options.goal = goal;
}

template <auto member, bool state = true>
void turn(Options& options, Value) {
  options.*member = state;
}

// Reports name the host's lines too. A later -g still adds the rest.
template <bool Options::* field>
void keepLines(Options& options, Value) {
  options.*field = true;
  options.hostFlags.insert(options.hostFlags.begin(), "-g1");
}

template <auto member>
void truth(Options& options, Value value) {
  options.*member = choose(value, {"false", "true", "0", "1"}) % 2 == 1;
}

template <auto member>
void set(Options& options, Value value) {
  options.*member = value;
}

template <auto member>
void add(Options& options, Value value) {
  (options.*member).push_back(value);
}

template <bool relocatable>
void compileObject(Options& options, Value) {
  options.goal = Goal::Object;
  options.relocatable = relocatable;
}

template <bool only, bool system>
void dependencies(Options& options, Value) {
  if (only) options.goal = Goal::Dependencies;
  options.writeDependencies = true;
  options.systemDependencies = system;
}

void addTargets(Options& options, Value name) {
  if (name == "native")
    options.nativeTarget = true;
  else
    for (Target target : parseTargets(name)) options.targets.push_back(target);
}

// PTX is all that is stored, so of arch=compute_80,code=sm_86 only the first half has an effect.
void generateCode(Options& options, Value specification) {
  bool found = false;
  for (const std::string& part : splitList(specification, ",", false)) {
    if (!part.starts_with("arch=")) continue;
    addTargets(options, part.substr(part.find('=') + 1));
    found = true;
  }
  if (!found) throw Error("expected arch=compute_NN,code=..., not '{}'", specification);
}

void setStandard(Options& options, Value value) {
  constexpr std::string_view kYears[] = {"98", "03", "0x", "11", "1y", "14",
                                         "1z", "17", "2a", "20", "2b", "23"};
  if (std::ranges::none_of(kYears, [&](std::string_view year) {
        return value == format("c++{}", year) || value == format("gnu++{}", year);
      }))
    throw Error("'{}' is not a C++ standard such as c++17", value);
  options.standard = value;
}

void warningsAsErrors(Options& options, Value kind) {
  if (kind == "all-warnings") options.languageFlags.push_back("-Werror");
  if (kind == "reorder" || kind == "deprecated-declarations")
    options.languageFlags.push_back("-Werror=" + kind);
}

void extendedLambda(Options& options, Value) { options.macros.push_back("-D__CUDACC_EXTENDED_LAMBDA__"); }

constexpr Flag kFlags[] = {
    {"compile", "c", Nothing, aim<Goal::Object>, "Compile each source to an object"},
    {"device-c", "dc", Nothing, compileObject<true>, "The same, with relocatable device code"},
    {"device-w", "dw", Nothing, compileObject<false>, "The same, without"},
    {"device-link", "dlink", Nothing, aim<Goal::DeviceLink>,
     "Write the object that ends separate compilation"},
    {"link", "link", Nothing, aim<Goal::Program>, "Compile and link (the default)"},
    {"lib", "lib", Nothing, aim<Goal::Archive>, "Compile into an archive"},
    {"run", "run", Nothing, aim<Goal::Run>, "Compile, link and run"},
    {"ptx", "ptx", Nothing, aim<Goal::Ptx>, "Write the device code as PTX"},
    {"cubin", "cubin", Nothing, aim<Goal::Cubin>, "Write PTX ending in a NUL, which loads as a cubin does"},
    {"fatbin", "fatbin", Nothing, aim<Goal::Fatbin>, "Write a container of PTX images"},
    {"cuda", "cuda", Nothing, aim<Goal::HostSource>, "Write the object as a source for the host compiler"},
    {"preprocess", "E", Nothing, aim<Goal::Preprocess>, "Preprocess"},
    {"generate-dependencies", "M", Nothing, dependencies<true, true>, "Write a make rule"},
    {"generate-nonsystem-dependencies", "MM", Nothing, dependencies<true, false>,
     "The same, less system headers"},
    {"generate-dependencies-with-compile", "MD", Nothing, dependencies<false, true>,
     "Also write a make rule"},
    {"generate-nonsystem-dependencies-with-compile", "MMD", Nothing, dependencies<false, false>,
     "The same, less system headers"},
    {"dependency-output", "MF", One, set<&Options::dependencyFile>, "The file for the make rule"},
    {"dependency-target-name", "MT", One, set<&Options::dependencyTarget>, "The rule's target"},
    {"generate-dependency-targets", "MP", Nothing, turn<&Options::phonyDependencies>,
     "Add an empty rule for each header"},
    {"output-file", "o", One, set<&Options::output>, "The output file"},
    {"output-directory", "odir", One, set<&Options::outputFolder>, "The folder for outputs"},
    {"x", "x", One, [](Options& o, Value v) { o.language = Language(choose(v, {"cu", "c", "c++"})); },
     "The language of the sources: cu, c or c++"},

    {"define-macro", "D", List, [](Options& o, Value v) { o.macros.push_back("-D" + v); }, "Define a macro"},
    {"undefine-macro", "U", List, [](Options& o, Value v) { o.macros.push_back("-U" + v); },
     "Undefine a macro"},
    {"include-path", "I", Paths, add<&Options::includeFolders>, "Search a folder for headers"},
    {"system-include", "isystem", Paths, add<&Options::systemIncludeFolders>, "The same, for system headers"},
    {"pre-include", "include", Paths, add<&Options::forcedIncludes>, "Include a header first"},
    {"std", "std", One, setStandard, "The C++ standard (default c++17)"},
    {"extended-lambda", "extended-lambda", Nothing, extendedLambda, "Define __CUDACC_EXTENDED_LAMBDA__"},
    {"expt-extended-lambda", "expt-extended-lambda", Nothing, extendedLambda, "The same"},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", Nothing,
     [](Options& o, Value) { o.macros.push_back("-D__CUDACC_RELAXED_CONSTEXPR__"); },
     "Define __CUDACC_RELAXED_CONSTEXPR__"},
    {"ftemplate-depth", "ftemplate-depth", One,
     [](Options& o, Value v) { o.languageFlags.push_back("-ftemplate-depth=" + v); }, "The limit on nesting"},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", One,
     [](Options& o, Value v) { o.languageFlags.push_back("-ftemplate-backtrace-limit=" + v); },
     "The limit on instantiation notes"},
    {"no-exceptions", "noeh", Nothing, [](Options& o, Value) { o.hostFlags.push_back("-fno-exceptions"); },
     "Disable exceptions"},
    {"disable-warnings", "w", Nothing, [](Options& o, Value) { o.languageFlags.push_back("-w"); },
     "Print no warnings"},
    {"Werror", "Werror", List, warningsAsErrors,
     "Make errors of: all-warnings, reorder, deprecated-declarations"},
    {"Wreorder", "Wreorder", Nothing, [](Options& o, Value) { o.languageFlags.push_back("-Wreorder"); },
     "Warn of reordered member initializers"},
    {"Wno-deprecated-declarations", "Wno-deprecated-declarations", Nothing,
     [](Options& o, Value) { o.languageFlags.push_back("-Wno-deprecated-declarations"); },
     "Do not warn of deprecated names"},

    {"optimize", "O", One, [](Options& o, Value v) { o.hostFlags.push_back("-O" + v); },
     "Optimize host code"},
    {"debug", "g", Nothing, [](Options& o, Value) { o.hostFlags.push_back("-g"); }, "Debug host code"},
    {"profile", "pg", Nothing, [](Options& o, Value) { o.hostFlags.push_back("-pg"); }, "Profile with gprof"},
    {"machine", "m", One, [](Options&, Value v) { choose(v, {"64"}); }, "The pointer width: 64"},
    {"compiler-bindir", "ccbin", One, set<&Options::hostCompiler>,
     "The compiler for .c and .cpp files and for linking, or its folder"},
    {"compiler-options", "Xcompiler", Arguments, add<&Options::hostFlags>, "Flags for host code"},
    {"archiver-binary", "arbin", One, set<&Options::archiver>, "The archiver"},
    {"archive-options", "Xarchive", Arguments, add<&Options::archiverFlags>, "Flags for the archiver"},
    {"library", "l", List,
     [](Options& o, Value v) { o.inputs.push_back({.name = "-l" + v, .isFlag = true}); }, "Link a library"},
    {"library-path", "L", Paths, add<&Options::libraryFolders>, "Search a folder for libraries"},
    {"linker-options", "Xlinker", Arguments,
     [](Options& o, Value v) { o.inputs.push_back({.name = "-Wl," + v, .isFlag = true}); },
     "Flags for the linker"},
    {"shared", "shared", Nothing, turn<&Options::shared>, "Link a shared library"},
    {"relocatable-link", "r", Nothing, turn<&Options::partialLink>, "Link into one object"},
    {"cudart", "cudart", One,
     [](Options& o, Value v) { o.linkRuntime = choose(v, {"none", "shared", "static", "hybrid"}) != 0; },
     "With `none`, do not link the runtime"},
    {"run-args", "run-args", Arguments, add<&Options::runArguments>, "Arguments for --run"},

    {"gpu-architecture", "arch", One, addTargets, "The GPU architecture (default sm_75)"},
    {"generate-code", "gencode", One, generateCode, "One of several: arch=compute_NN,code=..."},
    {"relocatable-device-code", "rdc", One, truth<&Options::relocatable>,
     "Let device code refer to other files"},
    {"device-debug", "G", Nothing, keepLines<&Options::deviceDebug>, "Debug device code, unoptimized"},
    {"checkable", "checkable", Nothing, keepLines<&Options::checkable>,
     "Keep every access, for `heddle check`"},
    {"dopt", "dopt", One, turn<&Options::optimizeDeviceDebug>, "With `on`, optimize despite -G"},
    {"use_fast_math", "use_fast_math", Nothing, turn<&Options::fastMath>, "Trade accuracy for speed"},
    {"ftz", "ftz", One, truth<&Options::flushDenormals>, "Flush denormal floats to zero"},
    {"prec-div", "prec-div", One, truth<&Options::preciseDivision>, "Round float division correctly"},
    {"prec-sqrt", "prec-sqrt", One, truth<&Options::preciseSquareRoot>, "Round float square roots correctly"},
    {"fmad", "fmad", One, truth<&Options::fuseMultiplyAdd>, "Fuse multiplications with additions"},
    {"maxrregcount", "maxrregcount", One, [](Options& o, Value v) { o.maxRegisters = number(v); },
     "The most registers a thread uses on a GPU"},
    {"default-stream", "default-stream", One,
     [](Options& o, Value v) { o.perThreadStream = choose(v, {"per-thread", "legacy", "null"}) == 0; },
     "What stream 0 means: legacy or per-thread"},
    {"keep-device-functions", "keep-device-functions", Nothing, turn<&Options::keepDeviceFunctions>,
     "Keep unused device functions"},

    {"threads", "t", One,
     [](Options& o, Value v) {
       o.threads = number(v) ? number(v) : std::max(1u, std::thread::hardware_concurrency());
     },
     "How many sources to compile at once; 0 for one a core"},
    {"keep", "keep", Nothing, turn<&Options::keep>, "Keep the PTX of each source"},
    {"save-temps", "save-temps", Nothing, turn<&Options::keep>, "The same"},
    {"keep-dir", "keep-dir", One, set<&Options::keepFolder>, "The folder for --keep"},
    {"verbose", "v", Nothing, turn<&Options::verbose>, "Print each step"},
    {"dryrun", "dryrun", Nothing, turn<&Options::dryRun>, "Print each step and take none"},
    {"options-file", "optf", Paths, add<&Options::optionFiles>, "Read flags from a file"},
    {"list-gpu-arch", "arch-ls", Nothing, aim<Goal::ListArchitectures>, "List the compute_NN names"},
    {"list-gpu-code", "code-ls", Nothing, aim<Goal::ListCodes>, "List the sm_NN names"},
    {"version", "V", Nothing, aim<Goal::Version>, "Print the version"},
    {"help", "h", Nothing, aim<Goal::Help>, "Print this list"},

    // Heddle's build, `heddle run` and NVRTC use these.
    {"heddle-link-dependencies", "", One, set<&Options::linkDependencyFile>},
    {"heddle-ship-prelude", "", Nothing, turn<&Options::shipPrelude>},
    {"heddle-runtime-compilation", "", Nothing, turn<&Options::runtimeCompilation>},

    // These steer tools and formats that Heddle does not have, or ask for what it always does.
    {"allow-unsupported-compiler", "allow-unsupported-compiler"},
    {"augment-host-linker-script", "aug-hls"},
    {"brief-diagnostics", "brief-diag", One},
    {"compile-as-tools-patch", "astoolspatch"},
    {"compress-mode", "compress-mode", One},
    {"cudadevrt", "cudadevrt", One},
    {"device-emulation", "deviceemu"},
    {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", One},
    {"device-stack-protector", "device-stack-protector", One},
    {"diag-error", "diag-error", One},
    {"diag-suppress", "diag-suppress", One},
    {"diag-warn", "diag-warn", One},
    {"display-error-number", "err-no"},
    {"dlink-time-opt", "dlto"},
    {"dont-use-profile", "noprof"},
    {"entries", "e", One},
    {"extensible-whole-program", "ewp"},
    {"extra-device-vectorization", "extra-device-vectorization"},
    {"fatbin-options", "Xfatbin", One},
    {"forward-unknown-opts", "forward-unknown-opts"},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler"},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker"},
    {"frandom-seed", "frandom-seed", One},
    {"gen-opt-lto", "gen-opt-lto"},
    {"generate-line-info", "lineinfo"},
    {"gpu-code", "code", One},
    {"host-linker-script", "hls", One},
    {"jobserver", "jobserver"},
    {"jump-table-density", "jtd", One},
    {"libdevice-directory", "ldir", One},
    {"lto", "lto"},
    {"m64", "m64"},
    {"no-align-double", "no-align-double"},
    {"no-compress", "no-compress"},
    {"no-device-link", "nodlink"},
    {"no-display-error-number", "no-err-no"},
    {"no-host-device-initializer-list", "nohdinitlist"},
    {"no-host-device-move-forward", "nohdmoveforward"},
    {"nvlink-options", "Xnvlink", One},
    {"objdir-as-tempdir", "objtemp"},
    {"Ofast-compile", "Ofc", One},
    {"optimization-info", "opt-info", One},
    {"ptxas-options", "Xptxas", One},
    {"relocatable-ptx", "reloc-ptx"},
    {"resource-usage", "res-usage"},
    {"restrict", "restrict"},
    {"source-in-ptx", "src-in-ptx"},
    {"split-compile", "split-compile", One},
    {"split-compile-extended", "split-compile-extended", One},
    {"static-global-template-stub", "static-global-template-stub", One},
    {"target-directory", "target-dir", One},
    {"time", "time", One},
    {"use-local-env", "use-local-env"},
    {"Wdefault-stream-launch", "Wdefault-stream-launch"},
    {"Wext-lambda-captures-this", "Wext-lambda-captures-this"},
    {"Wmissing-launch-bounds", "Wmissing-launch-bounds"},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets"},
    {"Xcicc", "Xcicc", One},
    {"Xcudafe", "Xcudafe", One},
    {"Xopencc", "Xopencc", One},
};

}  // namespace

std::span<const Flag> allFlags() { return kFlags; }

std::string describeFlags() {
  std::string text;
  for (const Flag& flag : kFlags) {
    if (flag.help.empty()) continue;
    std::string names = format("-{}", flag.shortName);
    if (flag.longName != flag.shortName) names += format(", --{}", flag.longName);
    if (flag.takes != Nothing) names += " VALUE";
    text += format("  {:<38} {}\n", names, flag.help);
  }
  return text;
}

}  // namespace heddle::compiler
