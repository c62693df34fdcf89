#include "compiler/host_module.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace heddle::compiler {
namespace {

using llvm::Constant;
using llvm::Function;
using llvm::GlobalValue;
using llvm::GlobalVariable;
using llvm::Module;

// The program's own static constructors may launch kernels, so registration comes before them.
constexpr int kRegistrationPriority = 101;
constexpr llvm::StringLiteral kUnitSection = "heddle_device_units";

// Returns its last instruction.
llvm::Instruction* addConstructor(Module& module, llvm::StringRef name, int priority, bool oncePerLink) {
  llvm::LLVMContext& context = module.getContext();
  Function* function = Function::Create(
      llvm::FunctionType::get(llvm::Type::getVoidTy(context), false),
      oncePerLink ? GlobalValue::LinkOnceODRLinkage : GlobalValue::InternalLinkage, name, module);
  if (oncePerLink) {
    function->setComdat(module.getOrInsertComdat(name));
    function->setVisibility(GlobalValue::HiddenVisibility);
  }
  llvm::appendToGlobalCtors(module, function, priority, oncePerLink ? function : nullptr);
  return llvm::ReturnInst::Create(context, llvm::BasicBlock::Create(context, "", function));
}

Constant* linkerSymbol(Module& module, const llvm::Twine& name) {
  GlobalVariable* symbol = module.getOrInsertGlobal(name.str(), llvm::Type::getInt8Ty(module.getContext()));
  symbol->setVisibility(GlobalValue::HiddenVisibility);
  return symbol;
}

// A table that nothing in the module reads, and that the linker keeps.
GlobalVariable* addTable(Module& module, llvm::ArrayRef<Constant*> entries, llvm::StringRef name) {
  Constant* value = llvm::ConstantStruct::getAnon(entries);
  auto* table = new GlobalVariable(module, value->getType(), false, GlobalValue::PrivateLinkage, value, name);
  table->setAlignment(llvm::Align(alignof(void*)));
  llvm::appendToUsed(module, table);
  return table;
}

// `registration` is clang's __cudaRegisterLinkedBinary<id>(registerSymbols, wrapper, ...).
void listRelocatableUnit(Module& module, llvm::CallBase& registration) {
  auto argument = [&](unsigned i) { return llvm::cast<Constant>(registration.getArgOperand(i)); };
  addTable(module, {argument(1), argument(0)}, "heddle.unit")->setSection(kUnitSection);
  registration.eraseFromParent();

  llvm::Type* pointer = llvm::PointerType::getUnqual(module.getContext());
  llvm::CallInst::Create(
      module.getOrInsertFunction("__heddleRegisterUnits", llvm::Type::getVoidTy(module.getContext()), pointer,
                                 pointer, pointer),
      {linkerSymbol(module, "__start_" + kUnitSection), linkerSymbol(module, "__stop_" + kUnitSection),
       linkerSymbol(module, "__dso_handle")},
      "", addConstructor(module, "__heddle_register_units", kRegistrationPriority, true)->getIterator());
}

void registerFirst(Module& module, Function& constructor) {
  llvm::transformGlobalCtors(module, [&](Constant* entry) {
    return entry->getAggregateElement(1) == &constructor ? nullptr : entry;
  });
  for (llvm::Instruction& instruction : constructor.getEntryBlock()) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call && call->getCalledOperand()->getName().starts_with("__cudaRegisterLinkedBinary"))
      return listRelocatableUnit(module, *call);
  }
  llvm::appendToGlobalCtors(module, &constructor, kRegistrationPriority);
}

void findHolders(llvm::Value& value, llvm::SetVector<GlobalVariable*>& holders) {
  for (llvm::User* user : value.users()) {
    if (auto* variable = llvm::dyn_cast<GlobalVariable>(user)) {
      if (!variable->getName().starts_with("llvm.")) holders.insert(variable);
    } else if (llvm::isa<Constant>(user)) {
      findHolders(*user, holders);
    }
  }
}

// A managed variable lives where the runtime puts it, so every use of its address asks the runtime.
void redirectManaged(Module& module, GlobalVariable& shadow) {
  shadow.setSection("");
  llvm::SetVector<GlobalVariable*> holders;
  findHolders(shadow, holders);
  for (GlobalVariable* holder : holders) {
    llvm::Instruction* end = addConstructor(module, "heddle.managed", kRegistrationPriority + 1, false);
    new llvm::StoreInst(holder->getInitializer(), holder, end->getIterator());
    holder->setInitializer(Constant::getNullValue(holder->getValueType()));
    holder->setConstant(false);
  }
  llvm::convertUsersOfConstantsToInstructions({&shadow});

  llvm::FunctionCallee locate =
      module.getOrInsertFunction("__heddleManagedAddress", shadow.getType(), shadow.getType());
  std::vector<llvm::Use*> uses;
  for (llvm::Use& use : shadow.uses()) uses.push_back(&use);
  for (llvm::Use* use : uses) {
    auto* user = llvm::dyn_cast<llvm::Instruction>(use->getUser());
    if (!user || use->get() != &shadow || user->getFunction()->getName() == "__cuda_register_globals")
      continue;
    auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
    llvm::Instruction* place = phi ? phi->getIncomingBlock(*use)->getTerminator() : user;
    llvm::CallInst* address = llvm::CallInst::Create(locate, {&shadow}, "", place->getIterator());
    // The answer holds until the next call into the runtime, so a loop asks once.
    address->setMemoryEffects(llvm::MemoryEffects::inaccessibleMemOnly(llvm::ModRefInfo::Ref));
    address->setDoesNotThrow();
    address->addFnAttr(llvm::Attribute::WillReturn);
    if (phi)
      phi->setIncomingValueForBlock(place->getParent(), address);
    else
      use->set(address);
  }
}

}  // namespace

void prepareHostModule(Module& module) {
  if (Function* constructor = module.getFunction("__cuda_module_ctor")) registerFirst(module, *constructor);
  std::vector<GlobalVariable*> managed;
  for (GlobalVariable& variable : module.globals())
    if (variable.getSection() == llvm::StringRef(kManagedSection)) managed.push_back(&variable);
  for (GlobalVariable* shadow : managed) redirectManaged(module, *shadow);
  // A launch then has the line of its <<<...>>>, and not the kernel's.
  for (Function& function : module)
    if (function.getName().contains("__device_stub__")) llvm::stripDebugInfo(function);
}

void embedDeviceCode(Module& module, std::string_view container) {
  for (GlobalVariable& variable : module.globals()) {
    if (variable.getSection() != ".nv_fatbin" && variable.getSection() != "__nv_relfatbin") continue;
    variable.replaceInitializer(llvm::ConstantDataArray::getString(module.getContext(), container, false));
    // NVIDIA's tools would take the section for their own format.
    variable.setSection(".heddle.container");
  }
}

void mirrorDeviceSymbols(Module& module, std::span<const DeviceSymbols> images) {
  llvm::Type* byte = llvm::Type::getInt8Ty(module.getContext());
  // The linker quotes these names to the user.
  auto mirror = [&](const std::string& name) {
    return module.getOrInsertGlobal("__device__ " + llvm::demangle(name), byte);
  };
  auto define = [&](const std::string& name, GlobalValue::LinkageTypes linkage) {
    GlobalVariable* symbol = mirror(name);
    symbol->setInitializer(Constant::getNullValue(byte));
    symbol->setLinkage(linkage);
    symbol->setVisibility(GlobalValue::HiddenVisibility);
  };
  std::vector<Constant*> needed;
  for (const DeviceSymbols& image : images) {
    for (const std::string& name : image.defined) define(name, GlobalValue::ExternalLinkage);
    for (const std::string& name : image.mergeable) define(name, GlobalValue::WeakAnyLinkage);
    for (const std::string& name : image.needed) needed.push_back(mirror(name));
  }
  if (!needed.empty()) addTable(module, needed, "heddle.needed");
}

}  // namespace heddle::compiler
