#include "cpu/jit/program.h"

#include <llvm/Demangle/Demangle.h>

#include <chrono>
#include <cstring>
#include <map>
#include <mutex>

#include "cpu/exec/observer.h"
#include "cpu/exec/runtime_functions.h"
#include "cpu/jit/compile.h"
#include "cpu/jit/llvm_statics.h"
#include "cpu/jit/loaded_object.h"
#include "cpu/lower/probe_plan.h"
#include "support/cache.h"
#include "support/error.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/log.h"
#include "support/settings.h"

namespace heddle::cpu {
namespace {

constexpr uint64_t kCodeCacheBytes = 256 << 20;
constexpr uint64_t kMaxParameterBytes = 32764;

// "scale<float>", from its mangled name.
std::string sourceName(std::string_view name) {
  llvm::ItaniumPartialDemangler demangler;
  // Separate compilation appends a tag to file-local names.
  std::string mangled(name.substr(0, std::min(name.find("__intern__"), name.find("__static__"))));
  if (demangler.partialDemangle(mangled.c_str())) return mangled;
  std::unique_ptr<char, void (*)(void*)> text(demangler.getFunctionName(nullptr, nullptr), std::free);
  return text ? text.get() : mangled;
}

Dim3 directive(const ptx::Function& kernel, std::string_view name) {
  auto found = kernel.directives.find(name);
  return found == kernel.directives.end() ? Dim3{0, 0, 0}
                                          : Dim3{found->second[0], found->second[1], found->second[2]};
}

uint32_t saturated(uint64_t value) { return std::min<uint64_t>(value, INT32_MAX); }

KernelInfo describeKernel(const ptx::Module& module, const ptx::Function& kernel) {
  KernelLayout layout = layOutKernel(module, kernel);
  Segment parameters = layOutParameters(kernel);
  if (parameters.end() > kMaxParameterBytes)
    throw Error("the parameters of kernel `{}` take {} bytes, and the limit is {}", sourceName(kernel.name),
                parameters.end(), kMaxParameterBytes);
  KernelInfo info{.name = std::string(kernel.name),
                  .parameterBytes = saturated(parameters.end()),
                  .staticSharedBytes = saturated(layout.staticSharedBytes),
                  .localBytes = saturated(layout.localBytes),
                  .maxThreads = saturated(directive(kernel, "maxntid").count()),
                  .maxRegisters = directive(kernel, "maxnreg").x,
                  .requiredBlock = directive(kernel, "reqntid"),
                  .requiredCluster = directive(kernel, "reqnctapercluster"),
                  .architecture = kernel.unit->architecture,
                  .address = functionAddress(kernel),
                  .function = &kernel,
                  .sourceName = sourceName(kernel.name)};
  for (const ptx::Variable* parameter : kernel.parameters)
    info.parameters.push_back({saturated(parameters.offset(*parameter)), saturated(parameter->bytes())});
  return info;
}

VariableInfo describeVariable(const ptx::Variable& variable, uint64_t offset) {
  using enum VariableInfo::Kind;
  auto kind = variable.type.kind == ptx::Type::Kind::SurfaceReference ? SurfaceReference
              : variable.type.isReference()                           ? TextureReference
              : variable.space == ptx::Space::Constant                ? Constant
              : variable.managed                                      ? Managed
                                                                      : Global;
  return {std::string(variable.name), kind, offset, variable.bytes()};
}

// An entry of the code cache is the plan, the reason with a NUL, and the object file.
std::optional<CompiledKernel> loadCached(const Cache& cache, const std::string& key) {
  auto entry = setting("HEDDLE_DUMP") ? std::nullopt : cache.load(key);
  if (!entry) return std::nullopt;
  CompiledKernel compiled{.whyNotWide = entry->c_str() + sizeof(KernelPlan)};
  std::memcpy(&compiled.plan, entry->data(), sizeof(KernelPlan));
  compiled.object = entry->substr(sizeof(KernelPlan) + compiled.whyNotWide.size() + 1);
  return compiled;
}

void storeCached(const Cache& cache, const std::string& key, const CompiledKernel& compiled) {
  std::string entry(reinterpret_cast<const char*>(&compiled.plan), sizeof(KernelPlan));
  cache.store(key, entry + compiled.whyNotWide + '\0' + compiled.object);
}

std::string describeSchedule(const CompiledKernel& compiled) {
  if (compiled.plan.schedule == Schedule::Stepped) return format("stepped, 1 lane ({})", compiled.whyNotWide);
  return format("wide, {} lanes, {}", compiled.plan.lanes,
                compiled.plan.schedule == Schedule::Phased ? "phased" : "resumable");
}

struct Specialization {
  std::mutex mutex;
  std::optional<ProbePlan> probes;
  std::optional<LoadedObject> object;
  KernelCode code;
};

}  // namespace

struct Program::State {
  void compile(const ptx::Function& kernel, Dim3 block, bool clustered, Specialization& result) const;

  std::unique_ptr<ptx::Module> module;
  std::string digest;
  Segment data;
  std::vector<KernelInfo> kernels;
  std::vector<VariableInfo> variables;

  std::mutex mutex;
  std::map<std::tuple<size_t, Dim3, bool>, Specialization> specializations;
};

Program::Program(std::span<const std::string_view> units) : state_(std::make_unique<State>()) {
  const ptx::Module& module = *(state_->module = ptx::parse(units));
  checkOpcodes(module);
  for (std::string_view unit : units) state_->digest += digest(unit);
  state_->data = layOutData(module, isChecked());
  for (const ptx::Function& function : module.functions) {
    if (!function.kernel || !function.defined) continue;
    state_->kernels.push_back(describeKernel(module, function));
  }
  for (const ptx::Variable& variable : module.variables)
    if (state_->data.contains(variable))
      state_->variables.push_back(describeVariable(variable, state_->data.offset(variable)));
}

Program::~Program() = default;

const std::vector<KernelInfo>& Program::kernels() const { return state_->kernels; }
const std::vector<VariableInfo>& Program::variables() const { return state_->variables; }
uint64_t Program::dataBytes() const { return state_->data.end(); }
void Program::initializeData(std::byte* data) const {
  cpu::initializeData(*state_->module, state_->data, data);
}

const KernelCode& Program::code(size_t kernel, Dim3 block, bool clustered) {
  std::unique_lock all(state_->mutex);
  Specialization& specialization = state_->specializations[{kernel, block, clustered}];
  all.unlock();
  std::lock_guard one(specialization.mutex);
  if (!specialization.object)
    state_->compile(*state_->kernels.at(kernel).function, block, clustered, specialization);
  return specialization.code;
}

void Program::State::compile(const ptx::Function& kernel, Dim3 block, bool clustered,
                             Specialization& result) const {
  LastingLlvmStatics lasting;
  auto started = std::chrono::steady_clock::now();
  bool wide = choiceSetting("HEDDLE_SCHEDULE", {"wide", "stepped"}) == "wide";
  static const std::string& build = *new std::string(buildStamp(ownBinary()) + hostDescription());
  const ProbePlan* probes =
      observer ? &result.probes.emplace(*module, kernel, observer->wishes, clustered) : nullptr;
  std::string observed = probes ? format("{} {}", probes->wishes.counts, probes->wishes.checks) : "";
  std::string key =
      heddle::digest(format("{} {} {} {} {} {} {} {} {} {}", build, digest, kernel.index, block.x, block.y,
                            block.z, clustered, wide, observed, isDebugged()));

  Cache cache("kernels", kCodeCacheBytes);
  auto compiled = loadCached(cache, key);
  bool cached = compiled.has_value();
  if (!cached) {
    compiled = compileKernel(
        {*module, data, kernel, block, isSystemFunction, clustered, probes, isDebugged()}, wide);
    storeCached(cache, key, *compiled);
  }
  const LoadedObject& object = result.object.emplace(std::move(compiled->object));
  result.code = {sourceName(kernel.name), compiled->plan, object.entry(),
                 [&object](const void* code) { return object.locate(code); },
                 probes ? &probes->probes : nullptr};

  std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - started;
  log(Log::Jit, format("kernel `{}`, block {}x{}x{}: {}; {} in {:.0f} ms", result.code.name, block.x, block.y,
                       block.z, describeSchedule(*compiled), cached ? "loaded" : "compiled", taken.count()));
}

}  // namespace heddle::cpu
