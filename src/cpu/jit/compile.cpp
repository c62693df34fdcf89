// The pipeline from PTX to machine code.
#include "cpu/jit/compile.h"

#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include "cpu/lower/probe_plan.h"
#include "cpu/simt/passes.h"
#include "support/error.h"
#include "support/files.h"
#include "support/settings.h"

namespace heddle::cpu {
namespace {

#define HEDDLE_COMBINE "instcombine<no-verify-fixpoint>"

// PTX is optimised already. What is left to gain comes from inlining and the constant block shape, which
// gives loops such as a reduction's a known length. None of these passes merges barriers or makes one
// depend on a new condition.
constexpr const char* kPromoteRegisters = "function(sroa,simplifycfg),globaldce";
constexpr const char* kSimplifyThread = "globaldce,function(sroa,early-cse," HEDDLE_COMBINE
                                        ",simplifycfg,"
                                        "loop(loop-unroll-full)," HEDDLE_COMBINE ",simplifycfg)";
constexpr const char* kSimplifyBlock =
    "always-inline,globaldce,function(sroa,early-cse,simplifycfg," HEDDLE_COMBINE
    ",loop-mssa(licm),early-cse<memssa>,simplifycfg)";

#undef HEDDLE_COMBINE

llvm::orc::JITTargetMachineBuilder hostMachine() {
  initializeLlvm();
  auto host = llvm::cantFail(llvm::orc::JITTargetMachineBuilder::detectHost());
  host.setRelocationModel(llvm::Reloc::PIC_).setCodeModel(llvm::CodeModel::Small);
  return host;
}

// The back end's schedulers are quadratic in a basic block's accesses, unless something divides them.
void divideLongBlocks(llvm::Function& function) {
  constexpr long kMostStores = 128, kStoresBetweenFences = 32;
  for (llvm::BasicBlock& block : function) {
    auto stores = llvm::make_filter_range(block, llvm::IsaPred<llvm::StoreInst>);
    if (std::distance(stores.begin(), stores.end()) <= kMostStores) continue;
    for (long count = 0; llvm::Instruction& store : stores)
      if (++count % kStoresBetweenFences == 0)
        llvm::IRBuilder<>(&store).CreateFence(llvm::AtomicOrdering::SequentiallyConsistent,
                                              llvm::SyncScope::SingleThread);
  }
}

std::string emitObject(llvm::Module& module, const KernelPlan& plan, llvm::TargetMachine& machine) {
  // The optimising back end is worse than linear. Kernels this large are mostly unrolled matrix products,
  // whose time goes to the functions that they call, as that of any kernel with wgmma does.
  unsigned mostOptimized = plan.accumulatorBytes ? 5000 : 40000;
  if (module.getInstructionCount() > mostOptimized) machine.setOptLevel(llvm::CodeGenOptLevel::None);
  llvm::SmallString<0> object;
  llvm::raw_svector_ostream stream(object);
  llvm::legacy::PassManager passes;
  machine.addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile);
  passes.run(module);
  return std::string(object);
}

// HEDDLE_DUMP names a folder for the IR after each stage.
void dump(const KernelSource& source, std::string_view suffix, llvm::function_ref<std::string()> contents) {
  if (auto folder = setting("HEDDLE_DUMP"))
    writeFile(format("{}/{}.{}", *folder, source.kernel.name.substr(0, 200), suffix), contents());
}

}  // namespace

void initializeLlvm() {
  [[maybe_unused]] static const bool failed =
      llvm::InitializeNativeTarget() || llvm::InitializeNativeTargetAsmPrinter();
}

bool isDebugged() { return choiceSetting("HEDDLE_DEBUG", {"off", "on"}) == "on"; }

std::string hostDescription() {
  static const std::string& description = *new std::string([] {
    auto host = hostMachine();
    std::vector<std::string> features = host.getFeatures().getFeatures();
    llvm::sort(features);
    return host.getCPU() + llvm::join(features, "");
  }());
  return description;
}

CompiledKernel compileKernel(const KernelSource& source, bool wide) {
  std::unique_ptr<llvm::TargetMachine> machine = llvm::cantFail(hostMachine().createTargetMachine());
  llvm::LLVMContext context;
  llvm::Module module("", context);
  module.setDataLayout(machine->createDataLayout());
  module.setTargetTriple(machine->getTargetTriple());
  PassRunner passes(*machine);
  auto finished = [&](std::string_view stage) {
    dump(source, format("{}.ll", stage), [&] {
      std::string text;
      llvm::raw_string_ostream(text) << module;
      return text;
    });
    // Broken IR would crash the user's program somewhere inside LLVM.
    std::string problems;
    llvm::raw_string_ostream stream(problems);
    if (llvm::verifyModule(module, &stream))
      throw Error("a bug in Heddle broke kernel `{}` at stage {}: {}", source.kernel.name, stage, problems);
  };

  CompiledKernel compiled;
  llvm::Function* kernel = &lowerKernel(source, module, compiled.plan);
  finished("1-lowered");

  if (source.debugged) {
    passes.run(module, "function(mem2reg)");
  } else {
    passes.run(module, kPromoteRegisters);
    inlineCalls(*kernel);
    passes.run(module, kSimplifyThread);
  }
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    if (source.probes && source.probes->wishes.checks) traceShuffles(function, passes);
    canonicalizeNans(function);
    compiled.plan.polls |= markPolls(function, passes, !source.debugged);
  }
  finished("2-thread");

  compiled.whyNotWide = source.debugged ? "HEDDLE_DEBUG asks for it"
                        : wide          ? whyNotWide(*kernel)
                                        : "HEDDLE_SCHEDULE asks for it";
  if (compiled.whyNotWide.empty())
    kernel = &scheduleWide(*kernel, source.block, compiled.plan, passes);
  else
    scheduleStepped(*kernel, compiled.plan, passes);
  kernel->setName(kEntryName);
  finished("3-block");

  if (source.debugged) {
    machine->setOptLevel(llvm::CodeGenOptLevel::None);
    // Every value may then have a place of its own on the stack.
    compiled.plan.frameBytes = 16 * module.getInstructionCount();
  } else {
    passes.run(module, kSimplifyBlock);
    promoteMasks(*kernel, passes);
    divideLongBlocks(*kernel);
  }
  finished("4-optimized");

  compiled.object = emitObject(module, compiled.plan, *machine);
  dump(source, "o", [&] { return compiled.object; });
  return compiled;
}

}  // namespace heddle::cpu
