// Loaded programs, and their kernels.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "cpu/device/arena.h"
#include "cpu/device/object.h"
#include "cpu/device/operation.h"
#include "cpu/jit/program.h"

namespace heddle::cpu {

class Module;
class TextureReference;

// What the old launch calls have set.
struct PendingLaunch {
  Dim3 block;
  uint32_t sharedBytes = 0;
  size_t parameterBytes = 0;
  std::vector<std::byte> parameters;
};

struct LaunchShape {
  static LaunchShape of(const CUlaunchConfig& config);
  void apply(CUlaunchAttributeID attribute, const CUlaunchAttributeValue& value);

  Dim3 grid, block;
  uint32_t sharedBytes = 0;
  Dim3 cluster{0, 0, 0};  // zero if the launch names none
  bool cooperative = false;
};

// It is part of its module, which a pointer to it keeps alive.
class Function final : public Object {
 public:
  using Handle = CUfunction;
  static constexpr const char* kNoun = "function";

  Function(Module& module, size_t index);

  // Takes a library's kernel too, which stands for its function in `context`, or else in the current one.
  static std::shared_ptr<Function> named(CUfunction handle, Context* context = nullptr);

  // Throws if the attribute cannot have that value.
  void setAttribute(CUfunction_attribute attribute, int value);

  std::string readableName() const;
  unsigned mostThreads() const;
  unsigned registers() const;
  unsigned residentBlocks(unsigned threads, size_t dynamicSharedBytes) const;

  // Checks the shape against the limits, and gives the launch all but its code and parameters. Thread-safe.
  KernelLaunch shapeLaunch(const LaunchShape& shape);

  // Compiles the kernel, which takes long the first time. Thread-safe.
  const KernelCode& compile(const Launch& launch) const;

  // Both, with arguments as cuLaunchKernel takes them.
  KernelLaunch prepareLaunch(const LaunchShape& shape, void** arguments, void** extra);

  Module& module;
  const KernelInfo& info;
  std::atomic<uint32_t> mostDynamicSharedBytes;
  Dim3 requiredCluster;
  bool allowsLargeClusters = false;
  int carveout = -1, clusterPolicy = 0;
  std::set<CUfunction_attribute> ownAttributes;  // those that its kernel's no longer change
  PendingLaunch pending;

 private:
  std::vector<std::byte> packParameters(void** arguments, void** extra) const;

  size_t index_;
  Dim3 lastBlock_{0, 0, 0};
  bool lastClustered_ = false;
  const KernelCode* lastCode_ = nullptr;
};

class Module final : public Object, public std::enable_shared_from_this<Module> {
 public:
  using Handle = CUmodule;
  static constexpr const char* kNoun = "module";

  // Gives handles to the module and its functions, and makes its variables known.
  static std::shared_ptr<Module> load(Context& context, std::shared_ptr<Program> program);
  Module(Context& context, std::shared_ptr<Program> program);
  ~Module() override;
  void unload();

  Function& function(std::string_view name) const;
  const VariableInfo& variable(std::string_view name, VariableInfo::Kind kind) const;
  TextureReference& reference(std::string_view name, VariableInfo::Kind kind);

  // Makes kernels see how the texture references are bound now.
  void publishReferences();

  const std::shared_ptr<Program> program;
  std::byte* data() const { return data_; }
  std::vector<std::unique_ptr<Function>> functions;
  bool ofLibrary = false;

 private:
  Buffer buffer_;
  std::byte* data_;
  std::unordered_map<std::string_view, Function*> functionsByName_;
  std::multimap<std::string_view, const VariableInfo*> variablesByName_;
  std::map<uint64_t, std::shared_ptr<TextureReference>> references_;  // by offset
};

}  // namespace heddle::cpu
