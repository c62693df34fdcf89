#include "compiler/checkable.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "support/checkable.h"
#include "support/format.h"
#include "support/toolkit.h"

namespace heddle::compiler {
namespace {

using namespace llvm;

constexpr unsigned kGenericSpace = 0, kGlobalSpace = 1, kLocalSpace = 5;

// The program's own functions are inlined up to this many instructions; a library's always.
constexpr unsigned kMostInlined = 300;

void runPasses(Module& module, StringRef pipeline, bool inferSpaces = false) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  ModulePassManager passes;
  if (inferSpaces) passes.addPass(createModuleToFunctionPassAdaptor(InferAddressSpacesPass(kGenericSpace)));
  cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

class Headers {
 public:
  bool contain(const DIFile* file) {
    auto [entry, fresh] = known_.try_emplace(file);
    if (fresh && file)
      entry->second = isToolkitHeader(
          (std::filesystem::path(file->getDirectory().str()) / file->getFilename().str()).lexically_normal());
    return entry->second;
  }

 private:
  DenseMap<const DIFile*, bool> known_;
};

void chooseInlining(Module& module, Headers& headers) {
  for (Function& function : module) {
    const DISubprogram* source = function.getSubprogram();
    if (function.isDeclaration() || function.getCallingConv() == CallingConv::PTX_Kernel) continue;
    if (function.getInstructionCount() > kMostInlined && !(source && headers.contain(source->getFile())))
      continue;
    function.removeFnAttr(Attribute::NoInline);
    function.addFnAttr(Attribute::AlwaysInline);
  }
}

// A library's code takes the line that called it. It has no column, by which the checker knows it.
void blameCallers(Function& function, Headers& headers) {
  for (Instruction& instruction : instructions(function)) {
    const DILocation *own = instruction.getDebugLoc(), *caller = own;
    while (caller && headers.contain(caller->getFile())) caller = caller->getInlinedAt();
    if (caller && caller != own)
      instruction.setDebugLoc(DILocation::get(function.getContext(), caller->getLine(), 0, caller->getScope(),
                                              caller->getInlinedAt()));
  }
}

bool holdsArray(Type* type) { return type->isArrayTy() || any_of(type->subtypes(), holdsArray); }

// LLVM would drop an access at a constant index that is out of bounds.
bool strays(const Value* pointer, int64_t offset, uint64_t bytes, const DataLayout& layout) {
  return any_of(pointer->users(), [&](const User* user) {
    if (getLoadStorePointerOperand(user) == pointer)
      return offset < 0 || offset + layout.getTypeStoreSize(getLoadStoreType(user)) > bytes;
    APInt step(64, 0);
    const auto* element = dyn_cast<GetElementPtrInst>(user);
    return (isa<AddrSpaceCastInst>(user) || (element && element->accumulateConstantOffset(layout, step))) &&
           strays(user, offset + step.getSExtValue(), bytes, layout);
  });
}

// The back end would put all of a function's arrays in one variable, where an index can cross between them.
void declareApart(AllocaInst& array, uint64_t bytes, unsigned number) {
  std::string name = array.getName().split('.').first.str();
  std::ranges::replace_if(name, [](char c) { return !isAlnum(c); }, '_');
  std::string symbol = heddle::format("{}{}$${}", kLocalVariablePrefix, number, name);
  IRBuilder<> b(&array);
  auto* declaration = InlineAsm::get(FunctionType::get(b.getInt64Ty(), false),
                                     heddle::format(".local .align {} .b8 {}[{}];\n\tmov.u64 $0, {};",
                                                    array.getAlign().value(), symbol, bytes, symbol),
                                     "=l", true);
  array.replaceAllUsesWith(b.CreateAddrSpaceCast(
      b.CreateIntToPtr(b.CreateCall(declaration), b.getPtrTy(kLocalSpace)), array.getType()));
  array.eraseFromParent();
}

void declareArraysApart(Module& module, bool onlyStraying, unsigned& count) {
  const DataLayout& layout = module.getDataLayout();
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    for (Instruction& instruction : make_early_inc_range(function.getEntryBlock())) {
      auto* array = dyn_cast<AllocaInst>(&instruction);
      if (!array || !array->isStaticAlloca() || !holdsArray(array->getAllocatedType())) continue;
      uint64_t bytes = *array->getAllocationSize(layout);
      if (bytes && (!onlyStraying || strays(array, 0, bytes, layout))) declareApart(*array, bytes, count++);
    }
  }
}

}  // namespace

void copyAlignedAsVectors(Module& module) {
  constexpr uint64_t kLeastVector = 8, kMostVector = 16, kMostBytes = 64;
  for (Function& function : module)
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      auto* copy = dyn_cast<MemCpyInst>(&instruction);
      auto* length = copy && !copy->isVolatile() ? dyn_cast<ConstantInt>(copy->getLength()) : nullptr;
      if (!length) continue;
      Align alignment = std::min(
          {copy->getSourceAlign().valueOrOne(), copy->getDestAlign().valueOrOne(), Align(kMostVector)});
      uint64_t bytes = length->getZExtValue(), step = alignment.value();
      if (step < kLeastVector || bytes % step || bytes > kMostBytes) continue;
      IRBuilder<> b(copy);
      auto at = [&](Value* start, uint64_t offset) {
        return b.CreateConstGEP1_64(b.getInt8Ty(), start, offset);
      };
      Type* vector = FixedVectorType::get(b.getInt32Ty(), step / 4);
      for (uint64_t offset = 0; offset < bytes; offset += step)
        b.CreateAlignedStore(b.CreateAlignedLoad(vector, at(copy->getRawSource(), offset), alignment),
                             at(copy->getRawDest(), offset), alignment);
      copy->eraseFromParent();
    }
}

void makeCheckable(Module& module) {
  Headers headers;
  runPasses(module, "globaldce,function(mem2reg,instsimplify,simplifycfg)");
  chooseInlining(module, headers);
  runPasses(module, "always-inline,globaldce,function(mem2reg,instsimplify)");
  unsigned arrays = 0;
  declareArraysApart(module, true, arrays);
  runPasses(module, "function(sroa,instsimplify,simplifycfg),globaldce");
  declareArraysApart(module, false, arrays);
  runPasses(module, "function(dce)", true);
  for (Function& function : module) blameCallers(function, headers);

  Type* byte = Type::getInt8Ty(module.getContext());
  appendToCompilerUsed(
      module, new GlobalVariable(module, byte, false, GlobalValue::InternalLinkage, ConstantInt::get(byte, 0),
                                 kCheckableMark, nullptr, GlobalValue::NotThreadLocal, kGlobalSpace));
}

}  // namespace heddle::compiler
