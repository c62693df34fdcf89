#include "cpu/device/module.h"

#include <cstring>

#include "cpu/device/allocation.h"
#include "cpu/device/capture.h"
#include "cpu/device/context.h"
#include "cpu/device/range_allocator.h"
#include "cpu/device/texture.h"
#include "support/rounding.h"

namespace heddle::cpu {
namespace {

bool isReference(VariableInfo::Kind kind) {
  return kind == VariableInfo::Kind::TextureReference || kind == VariableInfo::Kind::SurfaceReference;
}

bool isMemory(const VariableInfo& variable) { return !isReference(variable.kind) && variable.size > 0; }

}  // namespace

Module::Module(Context& context, std::shared_ptr<Program> loaded)
    : Object(&context),
      program(std::move(loaded)),
      buffer_(Buffer::Use::Device, program->dataBytes() + kPageBytes),
      data_(bytesAt(roundUp(addressOf(buffer_.data()), kPageBytes))) {
  if (!buffer_.ownsPages()) std::memset(data_, 0, program->dataBytes());
  program->initializeData(data_);
  for (size_t i = 0; i < program->kernels().size(); ++i)
    functions.push_back(std::make_unique<Function>(*this, i));
  for (const auto& function : functions) functionsByName_.emplace(function->info.name, function.get());
  for (const VariableInfo& variable : program->variables())
    variablesByName_.emplace(variable.name, &variable);
}

Module::~Module() = default;

std::shared_ptr<Module> Module::load(Context& context, std::shared_ptr<Program> program) {
  auto module = create<Module>(context, std::move(program));
  for (const auto& function : module->functions) addHandle({module, function.get()});
  for (const VariableInfo& variable : module->program->variables())
    if (isMemory(variable))
      addAllocation({.source = Allocation::Source::Variable,
                     .start = addressOf(module->data_ + variable.offset),
                     .bytes = variable.size,
                     .context = &context,
                     .device = context.device,
                     .managed = variable.kind == VariableInfo::Kind::Managed,
                     .name = variable.name});
  return module;
}

void Module::unload() {
  for (const VariableInfo& variable : program->variables())
    if (isMemory(variable)) removeAllocation(addressOf(data_ + variable.offset));
  for (const auto& function : functions) removeHandle(*function);
  for (const auto& [offset, reference] : references_) removeHandle(*reference);
  // Queued copies may still use its variables.
  context->releaseWhenIdle(shared_from_this());
  removeHandle(*this);
}

Function& Module::function(std::string_view name) const {
  if (auto found = functionsByName_.find(name); found != functionsByName_.end()) return *found->second;
  for (const auto& function : functions)
    require(
        !function->readableName().starts_with(format("{}(", name)), CUDA_ERROR_NOT_FOUND,
        "the module has no kernel `{}`, but it has `{}`; declare the kernel extern \"C\" to keep its name",
        name, function->info.name);
  throw Failure(CUDA_ERROR_NOT_FOUND, "the module has no kernel `{}`", name);
}

const VariableInfo& Module::variable(std::string_view name, VariableInfo::Kind kind) const {
  for (auto [named, last] = variablesByName_.equal_range(name); named != last; ++named)
    if (const VariableInfo& variable = *named->second;
        kind == VariableInfo::Kind::Global ? !isReference(variable.kind) : variable.kind == kind)
      return variable;
  throw Failure(CUDA_ERROR_NOT_FOUND, "the module has no {} `{}`",
                isReference(kind) ? "reference" : "variable", name);
}

TextureReference& Module::reference(std::string_view name, VariableInfo::Kind kind) {
  auto& reference = references_[variable(name, kind).offset];
  if (!reference) reference = create<TextureReference>(context);
  require(findHandle(reference->id), CUDA_ERROR_NOT_FOUND, "the reference `{}` has been destroyed", name);
  return *reference;
}

void Module::publishReferences() {
  for (const auto& [offset, reference] : references_) {
    if (!reference->changed) continue;
    // Kernels that are already queued must see the old binding.
    if (!Capture::anyActive()) context->drain();
    *reinterpret_cast<Texture*>(data_ + offset) = reference->publish();
  }
}

}  // namespace heddle::cpu
