// A program that belongs to no context, and is loaded into each that uses it.
#pragma once

#include "cpu/device/module.h"

namespace heddle::cpu {

class Library;

class Kernel final : public Object {
 public:
  using Handle = CUkernel;
  static constexpr const char* kNoun = "kernel";

  Kernel(Library& library, size_t index) : library(library), index(index) {}

  Function& functionIn(Context& context) const;
  void passAttributesTo(Function& function, CUdevice device) const;

  Library& library;
  const size_t index;

  std::map<std::pair<CUdevice, CUfunction_attribute>, int> attributes;  // those that have been set
};

class Library final : public Object {
 public:
  using Handle = CUlibrary;
  static constexpr const char* kNoun = "library";

  explicit Library(std::shared_ptr<Program> program);
  void unload();

  Module& moduleIn(Context& context);
  Kernel& kernel(std::string_view name) const;

  const std::shared_ptr<Program> program;
  std::vector<std::shared_ptr<Kernel>> kernels;
  std::map<Context*, CUmodule> modules;  // stale once the context has been destroyed

 private:
  std::unordered_map<std::string_view, Kernel*> kernelsByName_;
};

}  // namespace heddle::cpu
