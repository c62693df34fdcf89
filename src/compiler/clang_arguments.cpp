#include "compiler/clang_arguments.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "compiler/host_tools.h"
#include "support/format.h"
#include "support/hash.h"
#include "support/toolkit.h"

namespace heddle::compiler {
namespace {

namespace fs = std::filesystem;

const Words kCommonFlags = {
    "-x",
    "cuda",
    // Keeps clang from looking for NVIDIA's toolkit. The version selects how launches are compiled.
    "--cuda-path=/dev/null",
    "-nogpuinc",
    "-nogpulib",
    "--no-offload-new-driver",
    "-Xclang",
    "-target-sdk-version=12.9",
    "-D__CUDACC__",
    // Code that nvcc runs despite its undefined behaviour, such as a forgotten return.
    "-fno-strict-return",
    "-fno-delete-null-pointer-checks",
    "-fno-finite-loops",
    // Lanes pass a shuffle values that they never set.
    "-Xclang",
    "-no-enable-noundef-analysis",
    // The dialect needs to see every error.
    "-ferror-limit=0",
    // Errors in clang that nvcc lets pass.
    "-Wno-c++11-narrowing",
    "-Wno-register",
    "-Wno-reserved-user-defined-literal",
    "-Wno-missing-template-arg-list-after-template-kw",
    "-Wno-error=address-of-temporary",
    "-Wno-error=non-pod-varargs",
    "-Wno-error=dynamic-exception-spec",
    "-Wno-error=return-mismatch",
    "-Wno-error=extra-qualification",
    "-Wno-invalid-constexpr",
    "-fbracket-depth=2048",
    // Warnings that say nothing to a CUDA programmer.
    "-Wno-cuda-compat",
    "-Wno-pass-failed",
    "-Wno-unknown-warning-option",
    "-Wno-vla-cxx-extension",
    "-Wno-deprecated-attributes",
    // A string in an encoding such as CP949 keeps its bytes.
    "-Wno-invalid-source-encoding",
};

bool startsWithAny(std::string_view word, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

// The prelude tests only macros from the implementation's and CUDA's namespaces.
bool steersPrelude(std::string_view macroFlag) {
  return startsWithAny(macroFlag.substr(2), {"_", "NDEBUG", "CUDA", "HEDDLE"});
}

// Host flags that change what the source means, which the two sides must agree on.
bool sharedWithDevice(std::string_view flag) {
  return startsWithAny(flag, {"-std=", "-fno-exceptions", "-fno-rtti", "-fshort-", "-funsigned-char",
                              "-fsigned-char", "-fms-extensions", "-fconstexpr-", "-ftemplate-", "-pthread",
                              "-fno-strict-aliasing", "-fwrapv", "-fno-operator-names"});
}

void addHostFlags(const Pass& pass, ClangArguments& arguments) {
  const Words& flags = pass.options.hostFlags;
  for (size_t i = 0; i < flags.size(); ++i) {
    Words flag = {flags[i]};
    bool hasValue = i + 1 < flags.size() && !flags[i + 1].starts_with('-');
    if (hasValue) flag.push_back(flags[++i]);
    if (startsWithAny(flag[0], {"-D", "-U"})) {
      std::string macro = hasValue ? flag[0] + flag[1] : flag[0];
      (steersPrelude(macro) ? arguments.prelude : arguments.source).push_back(macro);
    } else if (flag[0] == "-Werror" || flag[0] == "-pedantic-errors") {
      continue;  // code that is clean under gcc's warnings need not be under clang's
    } else if (startsWithAny(flag[0], {"-I", "-i", "-W", "-w", "-P", "-pedantic", "-fpermissive"})) {
      append(arguments.source, flag);
    } else if (!pass.target && flag[0].starts_with("-g")) {
      append(arguments.source, flag);
    } else if (pass.target && flag[0] == "-fopenmp") {
      arguments.prelude.push_back("-D_OPENMP=201511");
    } else if (startsWithAny(flag[0], {"-flto", "-M", "-std=c9", "-std=gnu9"})) {
      continue;  // the host's linker cannot read clang's bitcode, and the rest are not for this source
    } else if (!pass.target || sharedWithDevice(flag[0])) {
      append(arguments.prelude, flag);
    }
  }
}

void addDeviceFlags(const Options& options, Target target, ClangArguments& arguments) {
  append(arguments.prelude, {"--cuda-device-only", "-fno-verbose-asm"});
  // Full-range complex arithmetic would call the host's support library.
  arguments.prelude.push_back("-fcomplex-arithmetic=improved");
  if (target.specific)
    for (const char* macro : {"__CUDA_ARCH_SPECIFIC__", "__CUDA_ARCH_FAMILY_SPECIFIC__"})
      arguments.prelude.push_back(format("-D{}={}0", macro, target.architecture));
  if (options.checkable) {
    append(arguments.prelude, {"-O0", "-gline-directives-only"});
    append(arguments.source, {"-Xclang", "-disable-O0-optnone", "-fno-discard-value-names"});
  } else if (options.deviceDebug && !options.optimizeDeviceDebug)
    append(arguments.prelude, {"-O0", "-g", "--cuda-noopt-device-debug"});
  else
    append(arguments.prelude, {"-O3", "-gline-directives-only"});

  // Twice LLVM's limit, which unrolls an inner loop about as far as nvcc does.
  append(arguments.source, {"-mllvm", "-unroll-partial-threshold=150"});
  // Keeps __builtin_sinf and the like, which <cmath> uses, as calls that the device library defines.
  arguments.prelude.push_back("-fmath-errno");
  if (options.fastMath) append(arguments.prelude, {"-D__USE_FAST_MATH__", "-fgpu-approx-transcendentals"});
  if (options.flushDenormals.value_or(options.fastMath))
    arguments.prelude.push_back("-fgpu-flush-denormals-to-zero");
  if (!options.fuseMultiplyAdd) arguments.prelude.push_back("-ffp-contract=off");
  if (!options.preciseDivision.value_or(!options.fastMath))
    append(arguments.source, {"-mllvm", options.fastMath ? "-nvptx-prec-divf32=0" : "-nvptx-prec-divf32=1"});
  if (options.preciseSquareRoot.value_or(!options.fastMath))
    append(arguments.source, {"-Xclang", "-fcuda-prec-sqrt"});
  else
    append(arguments.source, {"-mllvm", "-nvptx-prec-sqrtf32=0"});

  append(arguments.source, {"-Xclang", "-mlink-builtin-bitcode", "-Xclang",
                            toolkitRoot() / "nvvm/libdevice/heddle_devicelib.bc"});
}

std::string architectureList(const std::vector<Target>& targets) {
  std::string list;
  uint32_t previous = 0;
  for (Target target : targets)
    if (std::exchange(previous, target.architecture) != target.architecture)
      list += format("{}{}0", list.empty() ? "" : ",", target.architecture);
  return list;
}

// Makes the names of file-local kernels and variables unique among separately compiled files. One source
// may be compiled twice with different macros.
std::string unitId(const Pass& pass) {
  std::string identity = fs::absolute(pass.source);
  for (const std::string& macro : pass.options.macros) identity += macro;
  return digest(identity);
}

}  // namespace

ClangArguments clangArguments(const Pass& pass, uint32_t ptxVersion) {
  const Options& options = pass.options;
  ClangArguments arguments{clangCommand(options)};
  Words& prelude = arguments.prelude;
  append(prelude, kCommonFlags);

  // CUDA's headers need C++11.
  bool old = options.standard.ends_with("++03") || options.standard.ends_with("++98");
  prelude.push_back("-std=" + (options.standard.empty() ? "gnu++17" : old ? "gnu++11" : options.standard));
  append(prelude, toolkitMacros(options));
  append(prelude, toolkitIncludeFlags());
  prelude.push_back("-D__CUDA_ARCH_LIST__=" + architectureList(pass.targets));
  if (options.deviceDebug) prelude.push_back("-D__CUDACC_DEBUG__");
  if (options.relocatable) append(prelude, {"-fgpu-rdc", "-D__CUDACC_RDC__"});
  if (options.runtimeCompilation) prelude.push_back("-nostdlibinc");
  for (const std::string& macro : options.macros)
    (steersPrelude(macro) ? prelude : arguments.source).push_back(macro);
  append(arguments.source, userIncludeFlags(options));
  append(arguments.source, options.languageFlags);
  arguments.source.push_back("-cuid=" + unitId(pass));

  Target target = pass.target.value_or(pass.targets.back());
  append(prelude, {"--offload-arch=" + target.name(),
                   format("--cuda-feature=+ptx{}", std::max(ptxVersion, oldestPtxVersion(target)))});
  if (pass.target) {
    addDeviceFlags(options, *pass.target, arguments);
  } else {
    // Objects may end up in shared libraries. Host floating point is left unfused, as gcc leaves it.
    append(prelude,
           {"--cuda-host-only", "-fPIC", "-ffp-contract=off", "-fno-addrsig", "-fdebug-default-version=4"});
    // gcc lets most signed overflow wrap, and programs have come to rely on it.
    prelude.push_back("-fwrapv");
    // Stands in for the container until the device passes finish: see embedDeviceCode().
    append(arguments.source, {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null"});
  }
  addHostFlags(pass, arguments);
  return arguments;
}

}  // namespace heddle::compiler
