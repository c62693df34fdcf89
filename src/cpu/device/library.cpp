#include "cpu/device/library.h"

#include "cpu/device/context.h"

namespace heddle::cpu {

Function& Kernel::functionIn(Context& context) const { return *library.moduleIn(context).functions[index]; }

void Kernel::passAttributesTo(Function& function, CUdevice device) const {
  for (const auto& [key, value] : attributes)
    if (key.first == device && !function.ownAttributes.contains(key.second))
      function.setAttribute(key.second, value);
}

Library::Library(std::shared_ptr<Program> loaded) : program(std::move(loaded)) {
  for (size_t i = 0; i < program->kernels().size(); ++i)
    kernelsByName_.emplace(program->kernels()[i].name, kernels.emplace_back(create<Kernel>(*this, i)).get());
}

Kernel& Library::kernel(std::string_view name) const {
  auto found = kernelsByName_.find(name);
  require(found != kernelsByName_.end(), CUDA_ERROR_NOT_FOUND, "the library has no kernel `{}`", name);
  return *found->second;
}

void Library::unload() {
  for (auto [context, handle] : modules)
    if (auto module = find<Module>(handle)) module->unload();
  for (const auto& kernel : kernels) removeHandle(*kernel);
  removeHandle(*this);
}

Module& Library::moduleIn(Context& context) {
  CUmodule& handle = modules[&context];
  if (auto module = find<Module>(handle)) return *module;
  auto module = Module::load(context, program);
  handle = handleOf(*module);
  module->ofLibrary = true;
  for (const auto& kernel : kernels)
    kernel->passAttributesTo(*module->functions[kernel->index], context.device);
  return *module;
}

}  // namespace heddle::cpu
