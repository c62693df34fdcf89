#include "check/call_site.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <llvm/DebugInfo/Symbolize/Symbolize.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <unordered_map>

#include "support/format.h"
#include "support/toolkit.h"

namespace heddle::check {
namespace {

enum class Owner { Program, Driver, Runtime, Library };

const link_map* moduleOf(uintptr_t address) {
  Dl_info info;
  void* module = nullptr;
  return dladdr1(reinterpret_cast<void*>(address), &info, &module, RTLD_DL_LINKMAP)
             ? static_cast<link_map*>(module)
             : nullptr;
}

Owner ownerOf(uintptr_t address) {
  static auto& known = *new std::unordered_map<uintptr_t, Owner>;
  auto [entry, fresh] = known.try_emplace(address, Owner::Program);
  const link_map* module = fresh ? moduleOf(address) : nullptr;
  if (!module) return entry->second;
  // Prebuilt programs know the libraries under other names.
  std::error_code ignored;
  std::string name = std::filesystem::canonical(module->l_name, ignored).filename();
  if (!name.starts_with("libheddle_")) return Owner::Program;
  name = name.substr(0, name.find('.'));
  return entry->second = name == "libheddle_cudart" ? Owner::Runtime
                         : name == "libheddle_check" || name == "libheddle_cpu" || name == "libheddle_cuda"
                             ? Owner::Driver
                             : Owner::Library;
}

const std::filesystem::path& startingFolder = *new std::filesystem::path([] {
  std::error_code ignored;
  return std::filesystem::current_path(ignored);
}());

}  // namespace

CallSite CallSite::here(const void* code) {
  void* stack[48];
  void **next = stack, **end = stack + backtrace(stack, std::size(stack));
  // A sanitizer's backtrace() puts a frame of its own first.
  next = std::find_if(
      next, end, [](void* each) { return ownerOf(reinterpret_cast<uintptr_t>(each) - 1) == Owner::Driver; });
  CallSite site;
  size_t kept = 0;
  if (code) {
    next = std::find(next, end, code);
    next += next != end;
    Owner owner = ownerOf(reinterpret_cast<uintptr_t>(code));
    site.frames_[kept++] = owner == Owner::Program ? reinterpret_cast<uintptr_t>(code) : 0;
    if (owner == Owner::Library) site.caller = Caller::Library;
  }
  for (; next != end && kept < site.frames_.size(); ++next) {
    uintptr_t call = reinterpret_cast<uintptr_t>(*next) - 1;
    Owner owner = ownerOf(call);
    if (owner == Owner::Program) site.frames_[kept++] = call;
    if (owner == Owner::Runtime && !kept) site.caller = std::max(site.caller, Caller::Runtime);
    if (owner == Owner::Library) site.caller = Caller::Library;
  }
  return site;
}

SourceLocation CallSite::locate() const {
  static auto& symbolizer = *new llvm::symbolize::LLVMSymbolizer({.Demangle = false});
  for (uintptr_t address : frames_) {
    const link_map* module = address ? moduleOf(address) : nullptr;
    if (!module || isLibraryFile(module->l_name)) continue;
    auto inlined = symbolizer.symbolizeInlinedCode(
        std::string(*module->l_name ? module->l_name : "/proc/self/exe"),
        {address - module->l_addr, llvm::object::SectionedAddress::UndefSection});
    if (!inlined) {
      llvm::consumeError(inlined.takeError());
      continue;
    }
    for (uint32_t depth = 0; depth < inlined->getNumberOfFrames(); ++depth) {
      const llvm::DILineInfo& line = inlined->getFrame(depth);
      if (line.Line && !isLibraryFile(line.FileName) &&
          line.FunctionName.find("__device_stub__") == std::string::npos)
        return {shownPath(line.FileName), line.Line, line.Column};
    }
  }
  return {};
}

std::string shownPath(const std::string& path) {
  std::filesystem::path plain = std::filesystem::path(path).lexically_normal();
  std::filesystem::path inside = plain.lexically_relative(startingFolder);
  return inside.empty() || *inside.begin() == ".." ? plain : inside;
}

std::string spell(const SourceLocation& location) {
  return location.line ? format("{}:{}", location.file, location.line) : "an unknown line";
}

bool isLibraryFile(const std::string& path) {
  std::string plain = std::filesystem::path(path).lexically_normal();
  return isToolkitHeader(plain) || plain.starts_with("/usr/lib/") || plain.starts_with("/lib/");
}

}  // namespace heddle::check
