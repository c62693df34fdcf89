// PTX text, from parsing to LLVM IR: plain, with the tools' probes, and for the debugger. Any text must give
// an Error or valid IR. With TO_MACHINE_CODE set, it goes on through both schedules, a hundred times more
// slowly.
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include "cpu/exec/runtime_functions.h"
#include "cpu/jit/compile.h"
#include "cpu/jit/program.h"
#include "cpu/lower/probe_plan.h"
#include "support/error.h"
#include "support/settings.h"

namespace heddle::cpu {
namespace {

void lower(const KernelSource& source) {
  llvm::LLVMContext context;
  llvm::Module module("", context);
  KernelPlan plan;
  try {
    lowerKernel(source, module, plan);
  } catch (const Error&) {
    return;
  }
  bool garbledDebugInformation = false;
  if (llvm::verifyModule(module, &llvm::errs(), source.debugged ? &garbledDebugInformation : nullptr))
    std::abort();

  static const bool toMachineCode = setting("TO_MACHINE_CODE").has_value();
  if (!toMachineCode || garbledDebugInformation) return;
  for (bool wide : {true, false}) {
    try {
      compileKernel(source, wide);
    } catch (const Error& error) {
      if (!std::string_view(error.what()).starts_with("a bug in Heddle")) return;
      llvm::errs() << error.what();
      std::abort();
    }
  }
}

void load(std::string_view text) {
  // A form feed divides units that are linked.
  std::vector<std::string_view> units;
  for (llvm::StringRef unit : llvm::split(text, '\f')) units.push_back(unit);
  Program program(units);
  if (program.dataBytes() < 1 << 20)
    program.initializeData(std::vector<std::byte>(program.dataBytes()).data());

  std::unique_ptr<ptx::Module> module = ptx::parse(units);
  Segment data = layOutData(*module, false);
  for (const ptx::Function& kernel : module->functions) {
    if (!kernel.kernel || !kernel.defined) continue;
    bool clustered = text.size() % 2;
    KernelSource source{*module, data, kernel, {48, 2, 1}, isSystemFunction, clustered};
    lower(source);
    ProbePlan probes(*module, kernel, {.counts = text.size() % 3 == 0, .checks = true}, clustered);
    source.debugged = !kernel.unit->sections.empty();
    if (source.debugged) lower(source);
    source.debugged = false;
    source.probes = &probes;
    lower(source);
  }
}

}  // namespace
}  // namespace heddle::cpu

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    heddle::cpu::load({reinterpret_cast<const char*>(data), size});
  } catch (const heddle::Error& error) {
    if (!*error.what()) std::abort();
  }
  return 0;
}
