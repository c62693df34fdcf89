#include <chrono>

#include "cpu/api/entry.h"
#include "cpu/device/library.h"
#include "cpu/device/limits.h"
#include "cpu/device/machine.h"
#include "cpu/device/texture.h"
#include "driver/boundary/image.h"
#include "driver/boundary/jit_options.h"
#include "support/container.h"

using namespace heddle;
using namespace heddle::cpu;
using driver::JitOptions;

namespace {

struct LinkState final : Object {
  using Handle = CUlinkState;
  static constexpr const char* kNoun = "linker";

  LinkState(Context* context, const JitOptions& options) : Object(context), options(options) {}

  JitOptions options;
  std::vector<std::string> units;
  std::string linked;
};

[[noreturn]] void refuseMachineCode() {
  driver::failAloud(CUDA_ERROR_NO_BINARY_FOR_GPU,
                    "the image is machine code for a GPU, and the CPU device runs only PTX; build it with "
                    "Heddle's nvcc, or load its PTX");
}

std::shared_ptr<Program> parse(std::span<const std::string_view> units, const JitOptions& options) {
  Unlocked unlocked;
  auto start = std::chrono::steady_clock::now();
  try {
    auto program = std::make_shared<Program>(units);
    for (const KernelInfo& kernel : program->kernels())
      if (kernel.staticSharedBytes > limits::kBlockSharedBytes)
        throw Error("kernel `{}` has {} bytes of static shared memory, but the limit is {}", kernel.name,
                    kernel.staticSharedBytes, limits::kBlockSharedBytes);
    options.answer(
        "", std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count());
    return program;
  } catch (const Error& error) {
    options.answer(error.what(), 0);
    require(!options.find(CU_JIT_ERROR_LOG_BUFFER), CUDA_ERROR_INVALID_PTX, "{}", error.what());
    driver::failAloud(CUDA_ERROR_INVALID_PTX, error.what());
  }
}

// `bytes` is empty if the image is known only by its address.
std::shared_ptr<Program> parseImage(const void* image, std::string_view bytes, const JitOptions& options) {
  requireValue(image, "the image is null");
  if (!driver::holdsPtx(image)) refuseMachineCode();
  auto units = driver::unitsOfImage(bytes.empty() ? driver::imageAt(image) : bytes, limits::architecture());
  require(isContainer(image) || units[0].find(".version") != std::string_view::npos, CUDA_ERROR_INVALID_IMAGE,
          "the image is neither PTX nor device code built by Heddle");
  return parse(units, options);
}

std::shared_ptr<Program> parseFile(const char* path, const JitOptions& options) {
  std::string image = driver::readImage(path);
  return parseImage(image.c_str(), image, options);
}

void addInput(LinkState& state, CUjitInputType type, const std::string& input) {
  requireAtMost(type, CU_JIT_INPUT_NVVM, "kind of input");
  if (driver::isForeignLinkInput(type, input)) refuseMachineCode();
  for (std::string_view unit : driver::unitsOfLinkInput(type, input, limits::architecture()))
    state.units.emplace_back(unit);
}

void locate(const Module& module, const char* name, VariableInfo::Kind kind, CUdeviceptr* pointer,
            size_t* bytes) {
  requireValue(pointer || bytes, "there is no place for the address or the size");
  const VariableInfo& variable = module.variable(&at(name), kind);
  setIfWanted(pointer, addressOf(module.data() + variable.offset));
  setIfWanted(bytes, variable.size);
}

Module& moduleOf(CUlibrary library) { return resolve<Library>(library)->moduleIn(Context::current()); }

}  // namespace

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return entry([&] {
    CUmodule& result = at(module);
    Context& context = Context::current();
    result = handleOf(*Module::load(context, parseFile(path, {0, nullptr, nullptr})));
  });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
  return cuModuleLoadData(module, image);
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned int optionCount,
                            CUjit_option* options, void** optionValues) {
  return entry([&] {
    CUmodule& result = at(module);
    Context& context = Context::current();
    result = handleOf(*Module::load(context, parseImage(image, {}, {optionCount, options, optionValues})));
  });
}

CUresult cuModuleUnload(CUmodule module) {
  return entry([&] {
    auto unloaded = resolve<Module>(module);
    require(!unloaded->ofLibrary, CUDA_ERROR_NOT_PERMITTED,
            "a library's module is unloaded with the library");
    unloaded->unload();
  });
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  return entry([&] { at(mode) = CU_MODULE_LAZY_LOADING; });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return entry([&] { at(function) = handleOf(resolve<Module>(module)->function(&at(name))); });
}

CUresult cuModuleGetFunctionCount(unsigned int* count, CUmodule module) {
  return entry([&] { at(count) = resolve<Module>(module)->functions.size(); });
}

CUresult cuModuleEnumerateFunctions(CUfunction* functions, unsigned int count, CUmodule module) {
  return entry([&] {
    const auto& all = resolve<Module>(module)->functions;
    for (size_t i = 0; i < std::min<size_t>(count, all.size()); ++i) (&at(functions))[i] = handleOf(*all[i]);
  });
}

CUresult cuModuleGetGlobal_v2(CUdeviceptr* pointer, size_t* bytes, CUmodule module, const char* name) {
  return entry([&] { locate(*resolve<Module>(module), name, VariableInfo::Kind::Global, pointer, bytes); });
}

CUresult cuModuleGetTexRef(CUtexref* reference, CUmodule module, const char* name) {
  return entry([&] {
    at(reference) =
        handleOf(resolve<Module>(module)->reference(&at(name), VariableInfo::Kind::TextureReference));
  });
}

CUresult cuModuleGetSurfRef(CUsurfref* reference, CUmodule module, const char* name) {
  return entry([&] {
    at(reference) = reinterpret_cast<CUsurfref>(
        handleOf(resolve<Module>(module)->reference(&at(name), VariableInfo::Kind::SurfaceReference)));
  });
}

CUresult cuLinkCreate_v2(unsigned int optionCount, CUjit_option* options, void** optionValues,
                         CUlinkState* state) {
  return entry([&] {
    CUlinkState& result = at(state);
    result =
        handleOf(*create<LinkState>(&Context::current(), JitOptions(optionCount, options, optionValues)));
  });
}

CUresult cuLinkAddData_v2(CUlinkState state, CUjitInputType type, void* data, size_t bytes, const char*,
                          unsigned int, CUjit_option*, void**) {
  return entry([&] {
    driver::require(bytes <= machine().memoryBytes, CUDA_ERROR_OUT_OF_MEMORY,
                    "an input of {} bytes is larger than memory", bytes);
    addInput(*resolve<LinkState>(state), type, {&at(static_cast<const char*>(data)), bytes});
  });
}

CUresult cuLinkAddFile_v2(CUlinkState state, CUjitInputType type, const char* path, unsigned int,
                          CUjit_option*, void**) {
  return entry([&] { addInput(*resolve<LinkState>(state), type, driver::readImage(path)); });
}

CUresult cuLinkComplete(CUlinkState state, void** image, size_t* bytes) {
  return entry([&] {
    auto linker = resolve<LinkState>(state);
    PtxImage linked{limits::architecture(), false, {linker->units.begin(), linker->units.end()}};
    parse(linked.units, linker->options);
    linker->linked = packContainer({&linked, 1});
    setIfWanted(image, linker->linked.data());
    setIfWanted(bytes, linker->linked.size());
  });
}

CUresult cuLinkDestroy(CUlinkState state) {
  return entry([&] { removeHandle(*resolve<LinkState>(state)); });
}

CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* options, void** optionValues,
                           unsigned int optionCount, CUlibraryOption*, void**, unsigned int) {
  return entry([&] {
    CUlibrary& result = at(library);
    result = handleOf(*create<Library>(parseImage(image, {}, {optionCount, options, optionValues})));
  });
}

CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* path, CUjit_option* options,
                               void** optionValues, unsigned int optionCount, CUlibraryOption*, void**,
                               unsigned int) {
  return entry([&] {
    CUlibrary& result = at(library);
    result = handleOf(*create<Library>(parseFile(path, {optionCount, options, optionValues})));
  });
}

CUresult cuLibraryUnload(CUlibrary library) {
  return entry([&] { resolve<Library>(library)->unload(); });
}

CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name) {
  return entry([&] { at(kernel) = handleOf(resolve<Library>(library)->kernel(&at(name))); });
}

CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library) {
  return entry([&] { at(module) = handleOf(moduleOf(library)); });
}

CUresult cuLibraryGetGlobal(CUdeviceptr* pointer, size_t* bytes, CUlibrary library, const char* name) {
  return entry([&] { locate(moduleOf(library), name, VariableInfo::Kind::Global, pointer, bytes); });
}

CUresult cuLibraryGetManaged(CUdeviceptr* pointer, size_t* bytes, CUlibrary library, const char* name) {
  return entry([&] { locate(moduleOf(library), name, VariableInfo::Kind::Managed, pointer, bytes); });
}

CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel) {
  return entry([&] { at(function) = handleOf(resolve<Kernel>(kernel)->functionIn(Context::current())); });
}

CUresult cuKernelGetLibrary(CUlibrary* library, CUkernel kernel) {
  return entry([&] { at(library) = handleOf(resolve<Kernel>(kernel)->library); });
}

CUresult cuKernelGetName(const char** name, CUkernel kernel) {
  return entry([&] {
    requireValue(kernel, "the kernel is null");
    auto named = resolve<Kernel>(kernel);
    at(name) = named->library.program->kernels()[named->index].name.c_str();
  });
}
