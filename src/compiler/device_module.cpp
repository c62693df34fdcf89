#include "compiler/device_module.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/checkable.h"
#include "compiler/reconvergence.h"
#include "support/format.h"

namespace heddle::compiler {
namespace {

constexpr unsigned kSharedSpace = 3;

bool isKernel(const llvm::Function& function) {
  return function.getCallingConv() == llvm::CallingConv::PTX_Kernel;
}

// The device itself supplies these: its system calls, the device runtime and dynamic shared memory.
bool suppliedByDevice(const llvm::GlobalValue& value) {
  llvm::StringRef name = value.getName();
  return value.getAddressSpace() == kSharedSpace || name.starts_with("llvm.") || name.starts_with("cuda") ||
         name.starts_with("__cuda") || name.starts_with("__heddle") || name == "vprintf" ||
         name == "malloc" || name == "free" || name == "__assertfail";
}

void markManaged(llvm::Module& module, llvm::GlobalVariable& variable) {
  llvm::LLVMContext& context = module.getContext();
  llvm::Constant* one = llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), 1);
  module.getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(llvm::MDNode::get(
          context, {llvm::ValueAsMetadata::get(&variable), llvm::MDString::get(context, "managed"),
                    llvm::ValueAsMetadata::get(one)}));
  variable.setSection("");
}

// Under separate compilation clang renames a file-local variable once host code uses it, and leaves the old
// name in the kernels that came before that use.
void followRenamedVariables(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    auto [oldName, suffix] = variable.getName().rsplit("__static__");
    if (llvm::GlobalVariable* old = suffix.empty() ? nullptr : module.getNamedGlobal(oldName))
      old->replaceAllUsesWith(&variable);
  }
}

// A program finds its NVRTC variables by name, `static` ones too.
void exposeStaticVariables(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (!variable.hasLocalLinkage() || !variable.getName().starts_with("_ZL") ||
        variable.getAddressSpace() == kSharedSpace)
      continue;
    // A table of constants is better left for the optimizer to read.
    if (variable.isConstant() && variable.hasInitializer() && !variable.getInitializer()->isNullValue())
      continue;
    variable.setExternallyInitialized(true);
    variable.setName(llvm::demangle(variable.getName()));
    llvm::appendToCompilerUsed(module, &variable);
  }
}

// __cluster_dims__ arrives as an annotation: {function, text, file, line, arguments}.
void applyClusterDimensions(llvm::Module& module) {
  llvm::GlobalVariable* annotations = module.getGlobalVariable("llvm.global.annotations");
  if (!annotations) return;
  for (llvm::Value* value : annotations->getInitializer()->operand_values()) {
    auto* entry = llvm::cast<llvm::Constant>(value);
    auto field = [&](unsigned index) { return entry->getOperand(index)->stripPointerCasts(); };
    auto* kernel = llvm::dyn_cast<llvm::Function>(field(0));
    auto* arguments = llvm::dyn_cast<llvm::GlobalVariable>(field(4));
    llvm::StringRef text;
    if (!kernel || !arguments || !llvm::getConstantStringInfo(field(1), text) ||
        text != "heddle.cluster_dims")
      continue;
    std::string sizes;
    for (unsigned axis = 0; axis < 3; ++axis) {
      auto* size =
          llvm::dyn_cast_or_null<llvm::ConstantInt>(arguments->getInitializer()->getAggregateElement(axis));
      sizes += format("{}{}", axis ? "," : "", size ? size->getZExtValue() : 1);
    }
    kernel->addFnAttr("nvvm.cluster_dim", sizes);
  }
  annotations->eraseFromParent();
}

// Vtables name this for their pure virtual functions, and no library defines it for the device.
void definePureVirtualTrap(llvm::Module& module) {
  llvm::Function* function = module.getFunction("__cxa_pure_virtual");
  if (!function || !function->isDeclaration()) return;
  function->setLinkage(llvm::GlobalValue::InternalLinkage);
  auto* block = llvm::BasicBlock::Create(module.getContext(), "", function);
  llvm::CallInst::Create(llvm::Intrinsic::getOrInsertDeclaration(&module, llvm::Intrinsic::trap), "", block);
  new llvm::UnreachableInst(module.getContext(), block);
}

// LLVM leaves a struct's copy as a memcpy. That keeps a temporary in local memory, and moves a float4 in
// pieces. As plain loads and stores, the back end puts the one in registers and joins the other.
void expandSmallCopies(llvm::Function& function) {
  constexpr uint64_t kMostPieces = 32, kWordBytes = 4;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction);
    auto* length =
        copy && !copy->isVolatile() ? llvm::dyn_cast<llvm::ConstantInt>(copy->getLength()) : nullptr;
    if (!length) continue;
    llvm::Align from = copy->getSourceAlign().valueOrOne(), to = copy->getDestAlign().valueOrOne();
    uint64_t bytes = length->getZExtValue(),
             piece = llvm::MinAlign(llvm::MinAlign(from.value(), to.value()), bytes | kWordBytes);
    if (bytes > kMostPieces * piece) continue;
    llvm::IRBuilder<> b(copy);
    auto at = [&](llvm::Value* start, uint64_t offset) {
      return b.CreateConstInBoundsGEP1_64(b.getInt8Ty(), start, offset);
    };
    llvm::SmallVector<llvm::Value*> pieces;
    for (uint64_t offset = 0; offset < bytes; offset += piece)
      pieces.push_back(b.CreateAlignedLoad(b.getIntNTy(8 * piece), at(copy->getRawSource(), offset),
                                           llvm::commonAlignment(from, offset)));
    for (uint64_t offset = 0; offset < bytes; offset += piece)
      b.CreateAlignedStore(pieces[offset / piece], at(copy->getRawDest(), offset),
                           llvm::commonAlignment(to, offset));
    copy->eraseFromParent();
  }
}

// A call keeps every array that it is passed in local memory, and serialises `wgmma`. LLVM gives up on a
// large callee even when inlining it would cost nothing.
void inlineIfCalledOnce(llvm::Function& function) {
  if (function.hasOneUse() && !function.hasAddressTaken() &&
      !function.hasFnAttribute(llvm::Attribute::NoInline))
    function.addFnAttr(llvm::Attribute::AlwaysInline);
}

void reportUndefined(llvm::GlobalValue& value) {
  std::string message = format(
      "'{}' is used in device code but not defined in this file; to link device code "
      "across files, add -rdc=true",
      llvm::demangle(value.getName()));
  for (llvm::User* user : value.users()) {
    if (auto* use = llvm::dyn_cast<llvm::Instruction>(user)) {
      value.getContext().diagnose(
          llvm::DiagnosticInfoUnsupported(*use->getFunction(), message, use->getDebugLoc()));
      return;
    }
  }
  value.getContext().emitError(message);
}

// PTX's names are ASCII. LLVM respells a file's own, but would abort on one that others may look up.
void checkName(llvm::GlobalValue& value) {
  if (llvm::isASCII(value.getName())) return;
  const std::string message = format("'{}' is a kernel or a device symbol, so its name must be in ASCII",
                                     llvm::demangle(value.getName()));
  if (auto* function = llvm::dyn_cast<llvm::Function>(&value))
    value.getContext().diagnose(
        llvm::DiagnosticInfoUnsupported(*function, message, function->getSubprogram()));
  else
    value.getContext().emitError(message);
  value.setName("misnamed");
}

}  // namespace

void prepareDeviceModule(llvm::Module& module, const Options& options) {
  if (options.relocatable) followRenamedVariables(module);
  if (options.runtimeCompilation) exposeStaticVariables(module);
  for (llvm::GlobalVariable& variable : module.globals())
    if (variable.getSection() == llvm::StringRef(kManagedSection)) markManaged(module, variable);
  applyClusterDimensions(module);
  definePureVirtualTrap(module);
  settleConvergence(module);
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    if (isKernel(function)) {
      if (options.maxRegisters && !function.hasFnAttribute("nvvm.maxntid"))
        function.addFnAttr("nvvm.maxnreg", std::to_string(options.maxRegisters));
    } else if (!options.relocatable && !options.keepDeviceFunctions) {
      // Nothing outside can call it, so it may be inlined and dropped.
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
      function.setComdat(nullptr);
      inlineIfCalledOnce(function);
    }
  }
}

DeviceSymbols finishDeviceModule(llvm::Module& module, const Options& options) {
  if (options.checkable || (options.deviceDebug && !options.optimizeDeviceDebug))
    copyAlignedAsVectors(module);
  if (options.checkable) makeCheckable(module);
  for (llvm::Function& function : module) {
    expandSmallCopies(function);
    anchorLoopHeaders(function);
  }
  DeviceSymbols symbols;
  for (llvm::GlobalValue& value : module.global_values()) {
    if (value.hasLocalLinkage()) continue;
    checkName(value);
    if (suppliedByDevice(value)) continue;
    value.removeDeadConstantUsers();
    if (!value.isDeclaration())
      (value.isWeakForLinker() ? symbols.mergeable : symbols.defined).push_back(value.getName().str());
    else if (value.use_empty())
      continue;
    else if (options.relocatable || options.goal == Goal::Ptx)
      symbols.needed.push_back(value.getName().str());
    else
      reportUndefined(value);
  }
  return symbols;
}

}  // namespace heddle::compiler
