#include "runtime/modules.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <heddle/driver/extensions.h>
#include <heddle/runtime/hooks.h>
#include <sys/auxv.h>

#include <atomic>
#include <cstring>
#include <shared_mutex>
#include <unordered_map>

#include "runtime/context.h"
#include "support/container.h"
#include "support/fork.h"

namespace heddle::runtime {
namespace {

struct Registry {
  std::shared_mutex mutex;
  std::unordered_map<const Module*, std::shared_ptr<Module>> modules;
  // Every object that instantiates a kernel template registers the same address. Any one of them serves.
  std::unordered_multimap<const void*, Symbol*> symbols;

  // Those of unloaded shared objects. They are unloaded later, because this may be happening during exit.
  std::multimap<unsigned long long, CUmodule> retired;
  std::mutex retiredMutex;
};

Registry& registry() {
  static auto& instance = *new Registry;
  return instance;
}

// The program or shared object that holds `address`, or null.
const void* objectHolding(const void* address) {
  Dl_info info;
  return dladdr(address, &info) ? info.dli_fbase : nullptr;
}

std::vector<CUmodule> takeRetired(unsigned long long context) {
  std::lock_guard lock(registry().retiredMutex);
  std::vector<CUmodule> modules;
  while (auto entry = registry().retired.extract(context)) modules.push_back(entry.mapped());
  return modules;
}

std::shared_ptr<Symbol> share(Symbol* symbol) {
  return symbol ? std::shared_ptr<Symbol>(symbol->module->shared_from_this(), symbol) : nullptr;
}

// The device code of separately compiled objects as one container, which the driver links when it loads it.
std::string joinContainers(const std::vector<const void*>& containers) {
  uint32_t architecture = 10 * currentDeviceAttribute(cudaDevAttrComputeCapabilityMajor) +
                          currentDeviceAttribute(cudaDevAttrComputeCapabilityMinor);
  PtxImage joined;
  for (const void* container : containers) {
    std::vector<PtxImage> images = unpackContainer(containerAt(container));
    const PtxImage* image = chooseImage(images, architecture);
    // Given that container alone, the driver explains what it lacks.
    if (!image) return std::string(containerAt(container));
    joined.architecture = std::max(joined.architecture, image->architecture);
    joined.specific |= image->specific;
    joined.units.insert(joined.units.end(), image->units.begin(), image->units.end());
  }
  return packContainer({&joined, 1});
}

CUmodule load(Module& module) {
  Module::Instance& instance = module.instances[thisThread.context];
  if (instance.failure) throw Failure(*instance.failure);
  if (instance.handle) return instance.handle;

  for (CUmodule retired : takeRetired(thisThread.context)) cuModuleUnload(retired);
  CUmodule handle = nullptr;
  std::string joined = module.containers.size() > 1 ? joinContainers(module.containers) : "";
  if (CUresult result = heddleLoadModule(&handle, joined.empty() ? module.containers[0] : joined.data())) {
    Failure failure = driverFailure(result);
    if (result >= CUDA_ERROR_INVALID_IMAGE && result <= CUDA_ERROR_INVALID_SOURCE) instance.failure = failure;
    throw failure;
  }
  return instance.handle = handle;
}

// A loaded symbol in the current context, by what the driver calls it.
template <class Matches>
std::shared_ptr<Symbol> findLoaded(Matches matches) {
  std::shared_lock registryLock(registry().mutex);
  for (auto& [host, symbol] : registry().symbols) {
    std::lock_guard lock(symbol->module->mutex);
    auto instance = symbol->instances.find(thisThread.context);
    if (instance != symbol->instances.end() && matches(instance->second)) return share(symbol);
  }
  return nullptr;
}

std::shared_ptr<Symbol> findLoaded(CUfunction function) {
  return findLoaded([&](const Symbol::Instance& instance) { return instance.function == function; });
}

void add(void** handle, Symbol::Kind kind, const void* host, const char* name, bool readsNormalized = false) {
  if (isForkedChild) return;
  auto* module = reinterpret_cast<Module*>(handle);
  std::lock_guard lock(registry().mutex);
  Symbol& symbol = module->symbols.emplace_back(Symbol{kind, module, host, name, readsNormalized});
  registry().symbols.emplace(host, &symbol);
  if (kind == Symbol::Kind::Texture) module->textures.push_back(&symbol);
}

}  // namespace

std::shared_ptr<Symbol> findSymbol(const void* host, Symbol::Kind kind) {
  std::shared_lock lock(registry().mutex);
  auto found = registry().symbols.find(host);
  return found != registry().symbols.end() && found->second->kind == kind ? share(found->second) : nullptr;
}

std::shared_ptr<Symbol> findSymbolOrName(const void* hostOrName, Symbol::Kind kind) {
  if (auto symbol = findSymbol(hostOrName, kind)) return symbol;
  // Only what lies in a loaded object is sure to be readable.
  if (!objectHolding(hostOrName)) return nullptr;
  Symbol* named = nullptr;
  std::shared_lock lock(registry().mutex);
  for (auto& [host, symbol] : registry().symbols) {
    if (symbol->kind != kind ||
        std::strcmp(demangled(symbol->name).c_str(), static_cast<const char*>(hostOrName)) != 0)
      continue;
    if (named && named->host != host) return nullptr;  // several files have their own
    named = symbol;
  }
  static std::atomic<bool> warned;
  if (named && !warned.exchange(true))
    warnNotPortable(format("the symbol `{}` was given by its name in quotes", demangled(named->name)),
                    "Heddle looks the name up", "remove the quotes");
  return share(named);
}

Symbol::Instance& instanceOf(Symbol& symbol) {
  auto found = symbol.instances.find(thisThread.context);
  if (found != symbol.instances.end()) return found->second;

  CUmodule module = load(*symbol.module);
  Symbol::Instance instance;
  CUresult result = CUDA_SUCCESS;
  switch (symbol.kind) {
    case Symbol::Kind::Kernel:
      result = cuModuleGetFunction(&instance.function, module, symbol.name);
      if (result == CUDA_ERROR_NOT_FOUND)
        throw Failure(cudaErrorInvalidDeviceFunction, "the device code has no kernel `{}`",
                      demangled(symbol.name))
            .withHelp("a kernel must be defined, or instantiated, whether or not __CUDA_ARCH__ is");
      break;
    case Symbol::Kind::Variable:
      result = cuModuleGetGlobal_v2(&instance.address, &instance.bytes, module, symbol.name);
      if (result == CUDA_ERROR_NOT_FOUND)
        throw Failure(cudaErrorInvalidSymbol, "the device code has no variable `{}`", demangled(symbol.name));
      break;
    case Symbol::Kind::Texture: result = cuModuleGetTexRef(&instance.texture, module, symbol.name); break;
    case Symbol::Kind::Surface: result = cuModuleGetSurfRef(&instance.surface, module, symbol.name); break;
  }
  if (result != CUDA_ERROR_NOT_FOUND) check(result);
  return symbol.instances[thisThread.context] = instance;
}

Kernel findKernel(const void* func) {
  if (auto symbol = findSymbol(func, Symbol::Kind::Kernel)) {
    std::lock_guard lock(symbol->module->mutex);
    return {instanceOf(*symbol).function, symbol};
  }
  // Handles are on the heap. NVIDIA's driver trusts them, so nothing else may reach it.
  if (!func || objectHolding(func))
    throw Failure(func ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction,
                  "{} is not the address of a __global__ function", func);
  auto function = convert<CUfunction>(func);
  if (auto symbol = findLoaded(function)) return {function, symbol};
  CUfunction ofKernel = nullptr;
  return {forward(cuKernelGetFunction, &ofKernel, func) == CUDA_SUCCESS ? ofKernel : function, nullptr};
}

const void* hostAddressOf(CUfunction function) {
  auto symbol = findLoaded(function);
  return symbol ? symbol->host : function;
}

Variable findVariable(const void* host) {
  auto symbol = findSymbolOrName(host, Symbol::Kind::Variable);
  // Host code knows a __managed__ variable by its real address.
  if (!symbol && host && !objectHolding(host))
    symbol = findLoaded([&](const Symbol::Instance& instance) {
      int managed = 0;
      return instance.address == convert<CUdeviceptr>(host) &&
             cuPointerGetAttribute(&managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, instance.address) ==
                 CUDA_SUCCESS &&
             managed;
    });
  if (!symbol)
    throw Failure(cudaErrorInvalidSymbol, "the symbol is not a __device__ or __constant__ variable")
        .withHelp("pass the variable itself: not its address or a part of it");
  std::lock_guard lock(symbol->module->mutex);
  const Symbol::Instance& instance = instanceOf(*symbol);
  return {convert<char*>(instance.address), instance.bytes};
}

void* variableRange(const void* symbol, size_t offset, size_t count) {
  Variable variable = findVariable(symbol);
  if (offset > variable.bytes || count > variable.bytes - offset)
    throw Failure(cudaErrorInvalidValue, "{} bytes at offset {} do not fit a variable of {} bytes", count,
                  offset, variable.bytes);
  return variable.address + offset;
}

std::string demangled(const char* name) {
  if (!std::string_view(name).starts_with("_Z")) return name;
  std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(name, nullptr, nullptr, nullptr), free);
  return text ? text.get() : name;
}

void forgetModulesIn(unsigned long long context) {
  std::shared_lock registryLock(registry().mutex);
  for (auto& [address, module] : registry().modules) {
    std::lock_guard lock(module->mutex);
    module->instances.erase(context);
    for (Symbol& symbol : module->symbols) symbol.instances.erase(context);
  }
  takeRetired(context);
}

}  // namespace heddle::runtime

using heddle::isForkedChild;
using namespace heddle::runtime;

// The calls of each object's constructor, as clang emits them.
__HEDDLE_RUNTIME_BEGIN

struct Wrapper {
  uint32_t magic, version;
  const void* container;
};

void** __cudaRegisterFatBinary(const Wrapper* wrapper) {
  // A forked child can use no device code, and the registry may be locked for good.
  if (isForkedChild) return reinterpret_cast<void**>(new Module);
  auto module = std::make_shared<Module>();
  module->containers = {wrapper->container};
  std::lock_guard lock(registry().mutex);
  registry().modules.emplace(module.get(), module);
  return reinterpret_cast<void**>(module.get());
}

// Loading waits for the first use, so the end of a module's list calls for nothing.
void __cudaRegisterFatBinaryEnd(void**) {}

void __cudaRegisterFunction(void** handle, const void* host, const char*, const char* name, int, void*, void*,
                            void*, void*, int*) {
  add(handle, Symbol::Kind::Kernel, host, name);
}

void __cudaRegisterVar(void** handle, const void* host, const char*, const char* name, int, size_t, int,
                       int) {
  add(handle, Symbol::Kind::Variable, host, name);
}

void __cudaRegisterTexture(void** handle, const void* host, const char*, const char* name, int, int readMode,
                           int) {
  add(handle, Symbol::Kind::Texture, host, name, readMode == cudaReadModeNormalizedFloat);
}

void __cudaRegisterSurface(void** handle, const void* host, const char*, const char* name, int, int) {
  add(handle, Symbol::Kind::Surface, host, name);
}

void __cudaUnregisterFatBinary(void** handle) {
  auto* module = reinterpret_cast<Module*>(handle);
  // The program itself is never unmapped, and destructors that have yet to run may launch its kernels.
  static const void* program = objectHolding(convert<const void*>(getauxval(AT_PHDR)));
  if (isForkedChild || objectHolding(module->containers[0]) == program) return;

  std::lock_guard lock(registry().mutex);
  for (const Symbol& symbol : module->symbols) {
    auto entry = registry().symbols.equal_range(symbol.host).first;
    while (entry->second != &symbol) ++entry;
    registry().symbols.erase(entry);
  }
  auto removed = registry().modules.extract(module);
  std::scoped_lock instancesLock(module->mutex, registry().retiredMutex);
  for (auto& [context, instance] : module->instances)
    if (instance.handle) registry().retired.emplace(context, instance.handle);
  expireCaches();
}

// Separately compiled objects have no constructor of their own. The linker gathers one of these from each.
struct RelocatableUnit {
  const Wrapper* wrapper;
  void (*registerSymbols)(void** handle);
};

void __heddleRegisterUnits(const RelocatableUnit* first, const RelocatableUnit* last, void* sharedObject) {
  void** handle = __cudaRegisterFatBinary(first->wrapper);
  for (const RelocatableUnit* unit = first; unit != last; unit++) {
    if (unit != first) reinterpret_cast<Module*>(handle)->containers.push_back(unit->wrapper->container);
    unit->registerSymbols(handle);
  }
  abi::__cxa_atexit([](void* module) { __cudaUnregisterFatBinary(static_cast<void**>(module)); }, handle,
                    sharedObject);
}

__HEDDLE_RUNTIME_END

void* __heddleManagedAddress(void* shadow) {
  // Host loops come here for every element.
  struct Known {
    void *shadow, *address;
    uint64_t epoch;
    int device;
  };
  constexpr size_t kSlots = 13;
  static constinit thread_local Known cache[kSlots] = {};
  Known& known = cache[convert<uintptr_t>(shadow) % kSlots];
  if (known.shadow == shadow && known.epoch == cacheEpoch() && known.device == thisThread.device)
    return known.address;

  auto find = [&] { known = {shadow, findVariable(shadow).address, cacheEpoch(), thisThread.device}; };
  return watchedEntry(find, "access to a __managed__ variable") == cudaSuccess ? known.address : shadow;
}

cudaError_t cudaGetSymbolAddress(void** devPtr, const void* symbol) {
  return watchedEntry([&] { required(devPtr, "devPtr") = findVariable(symbol).address; });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return entry([&] { required(size, "size") = findVariable(symbol).bytes; });
}
