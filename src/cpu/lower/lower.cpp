#include "cpu/lower/lower.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

#include "cpu/lower/forms.h"
#include "cpu/lower/probe_plan.h"
#include "cpu/lower/probes.h"
#include "cpu/lower/source_map.h"

namespace heddle::cpu {
namespace {

constexpr uint64_t kMaxLocalBytes = 512 << 10;

llvm::SmallVector<llvm::Type*> wordsOf(llvm::LLVMContext& context,
                                       llvm::ArrayRef<const ptx::Variable*> variables) {
  llvm::SmallVector<llvm::Type*> words;
  for (const ptx::Variable* variable : variables) {
    if (variable->bytes() > kMaxPassedBytes) throw Error("the parameter `{}` is too large", variable->name);
    llvm::IntegerType* word = parameterWord(context, variable->bytes());
    words.append(variable->bytes() * 8 / word->getBitWidth(), word);
  }
  return words;
}

// A device function is {result words} (block, thread, local address of its frame, parameter words...).
llvm::Function* declare(const ptx::Function& function, Dim3 block, llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  Builder b(context);
  llvm::SmallVector<llvm::Type*> parameters = {b.getPtrTy(), b.getInt32Ty()};
  llvm::Type* result = b.getVoidTy();
  if (!function.kernel) {
    parameters.push_back(b.getInt32Ty());
    parameters.append(wordsOf(context, function.parameters));
    result = llvm::StructType::get(context, wordsOf(context, function.results));
  }
  auto linkage = function.kernel ? llvm::Function::ExternalLinkage : llvm::Function::InternalLinkage;
  auto* declared = llvm::Function::Create(llvm::FunctionType::get(result, parameters, false), linkage,
                                          "ptx." + llvm::Twine(function.name), module);
  declared->setDoesNotThrow();
  declared->setConvergent();
  declared->addFnAttr(llvm::Attribute::NullPointerIsValid);
  declared->addDereferenceableParamAttr(0, sizeof(BlockState));
  declared->addParamAttr(0, llvm::Attribute::getWithAlignment(context, llvm::Align(alignof(BlockState))));
  declared->addParamAttr(1, llvm::Attribute::get(context, llvm::Attribute::Range,
                                                 llvm::ConstantRange({32, 0}, {32, block.count()})));
  return declared;
}

ptx::Operand naming(const ptx::Variable* variable) {
  return {.kind = ptx::Operand::Kind::Variable, .variable = variable, .name = variable->name};
}

// Recursion is limited as on a GPU, by the thread's local memory, and also by the native stack.
void checkStack(Statement& s) {
  Builder& b = s.b;
  Value* local = emitBlockField(b, b.getInt32Ty(), offsetof(BlockState, localBytes));
  Value* needed = b.CreateAdd(s.scope.frame, b.getInt32(s.scope.layout.localBytes));
  Value* native = b.CreateIntrinsic(llvm::Intrinsic::frameaddress, b.getPtrTy(), b.getInt32(0));
  Value* limit = b.CreateLoad(b.getPtrTy(), s.offsetBy(blockArgument(b), offsetof(BlockState, stackLimit)));
  s.when(b.CreateOr(b.CreateICmpUGT(needed, local), b.CreateICmpULT(native, limit)),
         [&] { emitAbort(b, Abort::StackOverflow); });
}

void lowerPrologue(Statement& s) {
  Builder& b = s.b;
  FunctionScope& scope = s.scope;
  bool recursive = scope.layout.recursive.contains(&scope.function);
  uint64_t frameBytes = std::max<uint64_t>(scope.layout.frames.at(&scope.function).end(), recursive);
  scope.frame = scope.function.kernel ? static_cast<Value*>(b.getInt32(0)) : scope.target.getArg(2);
  if (auto fixed = scope.layout.fixedFrames.find(&scope.function); fixed != scope.layout.fixedFrames.end())
    scope.frame = b.getInt32(fixed->second);
  scope.stack = b.CreateAlloca(b.getInt32Ty());
  scope.carry = b.CreateAlloca(b.getInt1Ty());
  b.CreateStore(b.getFalse(), scope.carry);
  b.CreateStore(b.CreateAdd(scope.frame, b.getInt32(llvm::alignTo(frameBytes, scope.layout.frameAlignment))),
                scope.stack);
  if (scope.function.kernel) {
    scope.parameters = layOutParameters(scope.function);
    return;
  }
  if (recursive) checkStack(s);
  unsigned next = 3;
  for (const ptx::Variable* parameter : scope.function.parameters) {
    Values words;
    for (size_t count = wordsOf(b.getContext(), parameter).size(); count; --count)
      words.push_back(scope.target.getArg(next++));
    s.writeParameter(naming(parameter), words);
  }
}

void lowerEpilogue(Statement& s) {
  if (s.scope.function.kernel) {
    s.b.CreateRetVoid();
    return;
  }
  Value* result = llvm::Constant::getNullValue(s.scope.target.getReturnType());
  unsigned next = 0;
  for (const ptx::Variable* variable : s.scope.function.results)
    for (Value* word : s.readParameter(naming(variable), variable->bytes()))
      result = s.b.CreateInsertValue(result, word, next++);
  s.b.CreateRet(result);
}

// Registers start at zero, so that nothing is undefined. Most are written once before every use, and are
// much quicker to promote without that extra store.
void dropUnseenZeros(const FunctionScope& scope) {
  llvm::DominatorTree dominators(scope.target);
  llvm::SmallVector<llvm::Instruction*> unseen;
  for (auto [name, slot] : scope.storage) {
    llvm::SmallVector<llvm::User*> stores;
    llvm::copy_if(slot->users(), std::back_inserter(stores), llvm::IsaPred<llvm::StoreInst>);
    if (name.first->space != ptx::Space::Register || stores.size() != 2) continue;
    auto* zero = slot->getNextNode();
    auto* real = llvm::cast<llvm::Instruction>(stores[stores[0] == zero]);
    if (llvm::all_of(slot->users(), [&](llvm::User* user) {
          return llvm::isa<llvm::StoreInst>(user) ||
                 dominators.dominates(real, llvm::cast<llvm::Instruction>(user));
        }))
      unseen.push_back(zero);
  }
  for (llvm::Instruction* zero : unseen) zero->eraseFromParent();
}

void lowerFunction(FunctionScope scope, SourceMap& map) {
  Builder b(llvm::BasicBlock::Create(scope.target.getContext(), "", &scope.target));
  const ptx::Instruction boundary{.opcode = ".func"};
  Statement frame(b, scope, boundary);
  Statement first(b, scope, scope.function.body.empty() ? boundary : scope.function.body[0]);
  map.locate(first);
  lowerPrologue(frame);
  map.declareVariables(frame);

  const auto& body = scope.function.body;
  scope.epilogue = scope.blocks[body.size()] = frame.newBlock();
  for (const ptx::Label& label : scope.function.labels)
    if (!scope.blocks.contains(label.position)) scope.blocks[label.position] = frame.newBlock();

  for (uint32_t position = 0; position <= body.size(); ++position) {
    llvm::BasicBlock* labelled = scope.blocks.contains(position) ? scope.blocks[position] : nullptr;
    if (b.GetInsertBlock()->getTerminator()) {
      b.SetInsertPoint(labelled ? labelled : frame.newBlock());
    } else if (labelled) {
      b.CreateBr(labelled);
      b.SetInsertPoint(labelled);
    }
    if (position == body.size()) break;
    const ptx::Instruction& instruction = body[position];
    Statement s(b, scope, instruction);
    map.locate(s);
    if (!instruction.guard) {
      probeControlFlow(s, nullptr);
      lowerWithProbes(s);
      continue;
    }
    ptx::Operand guard = naming(instruction.guard);
    guard.negated = instruction.guardNegated;
    Value* holds = s.read(guard, ptx::kPred);
    probeControlFlow(s, holds);
    s.when(holds, [&] { lowerWithProbes(s); });
  }
  lowerEpilogue(frame);
  dropUnseenZeros(scope);
}

}  // namespace

llvm::Function& lowerKernel(const KernelSource& source, llvm::Module& target, KernelPlan& plan) {
  KernelLayout layout =
      layOutKernel(source.module, source.kernel, source.probes ? source.probes->spacing : Spacing{});
  if (layout.localBytes > kMaxLocalBytes)
    throw Error("kernel `{}` needs {} bytes of local memory for each thread, and the limit is {}",
                llvm::demangle(source.kernel.name), layout.localBytes, kMaxLocalBytes);
  plan.sharedBytes = layout.dynamicSharedAddress;
  plan.localBytes = layout.localBytes;
  plan.accumulatorBytes = layout.accumulators.end();
  plan.growsStack = layout.growsStack;
  plan.flushes = layout.hostFlushes;

  std::unique_ptr<SourceMap> map =
      source.debugged ? makeDebuggerMap(target) : std::make_unique<SourceMap>(target);
  llvm::DenseMap<const ptx::Function*, llvm::Function*> lowered;
  for (const ptx::Function* function : layout.functions) {
    map->describe(*(lowered[function] = declare(*function, source.block, target)));
    if (plan.flushes) lowered[function]->addFnAttr("denormal-fp-math", "preserve-sign,preserve-sign");
  }
  for (const ptx::Function* function : layout.functions)
    lowerFunction({source, layout, *function, lowered, *lowered[function]}, *map);
  return *lowered[&source.kernel];
}

}  // namespace heddle::cpu
