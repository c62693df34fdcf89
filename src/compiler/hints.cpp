#include "compiler/hints.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include "support/diagnostic.h"
#include "support/files.h"
#include "support/format.h"

namespace heddle::compiler {
namespace {

struct Slip {
  const char* line;  // this and the next are regular expressions
  const char* message;
  const char* help;  // {} is the line's second group
};

constexpr Slip kSlips[] = {
    {"(^|[^_[:alnum:]])_{1,2}(global|device|host|shared|constant|managed)_?([^_[:alnum:]]|$)", "",
     "write `__{}__`, with two underscores on each side"},
    {"(^|[^_[:alnum:]])_(global|device|host|shared|constant|managed)__", "",
     "write `__{}__`, with two underscores on each side"},
    {"(^|[^_[:alnum:]])_?(syncthreads)_* *\\(", "undeclared",
     "write `__{}()`, with two underscores in front"},
    {"(^|[^_[:alnum:]])([_[:alnum:]]+) *<<[^<]+,.*>> *\\(", "",
     "a launch has three brackets on each side: `{}<<<blocks, threads>>>(...)`"},
    {"(^|[^_[:alnum:]])([_[:alnum:]]+) *<<<.*[^>]>> *\\(", "",
     "a launch has three brackets on each side: `{}<<<blocks, threads>>>(...)`"},
    {"", "call to global function .* not configured",
     "launch a kernel as `kernel<<<blocks, threads>>>(...)`"},
    {"", "kernel call to non-global function", "only a `__global__` function can be launched"},
    {"", "reference to __host__ .* in __host__ __device__ function",
     "device code reaches this line; guard it with `#ifndef __CUDA_ARCH__`"},
    {"", "^'(thrust|cub|cuda|nv)/.*' file not found",
     "Thrust, CUB and libcu++ are a separate package; `heddle devices` says whether it is installed"},
    {"",
     "^'(c(stddef|stdlib|math|stdint|limits)|new|type_traits|(stdlib|stdio|math|string)\\.h)' file not found",
     "the C++ library's headers are missing; install the package g++ (on conda-forge, gxx)"},
    {"", "byte order mark detected|illegal character encoding|not valid UTF-8", "save the file as UTF-8"},
    {"", "requires relocatable device code", "add -rdc=true"},
    {"", "must have void return type", "a kernel gives its results through a pointer parameter"},
    {"std::cout|cout *<<", "__host__ (variable|function)|invalid operands",
     "device code has no streams; print with `printf`"},
};

}  // namespace

std::string hintForCudaError(std::string_view line, std::string_view message) {
  for (const Slip& slip : kSlips) {
    llvm::SmallVector<llvm::StringRef> groups;
    if (*slip.message && !llvm::Regex(slip.message).match(message)) continue;
    if (*slip.line && !llvm::Regex(slip.line).match(line, &groups)) continue;
    groups.resize(3);
    std::string name = groups[2].str();
    return heddle::vformat(slip.help, fmt::make_format_args(name));
  }
  return {};
}

std::string hintForHostSource(const std::string& path) {
  llvm::Regex cuda("^([^/\"]|/[^/*])*(<<<[^<].*>>>|__global__)");
  std::string text = std::filesystem::is_regular_file(path) ? readFile(path) : "";
  uint32_t number = 1;
  for (llvm::StringRef rest = text; !rest.empty(); ++number) {
    auto [line, after] = rest.split('\n');
    rest = after;
    llvm::SmallVector<llvm::StringRef> groups;
    if (line.ltrim().starts_with("*") || !cuda.match(line, &groups)) continue;
    return render(
        {.headline = "kernels and launches need CUDA source, and this file was compiled as host code",
         .location = {path, number, uint32_t(groups[2].data() - line.data() + 1)},
         .help = "name the file .cu, or pass -x cu"});
  }
  return {};
}

}  // namespace heddle::compiler
