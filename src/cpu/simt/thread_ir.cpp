#include "cpu/simt/thread_ir.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace heddle::cpu {

using namespace llvm;

namespace {

enum class Effect { Pure, Convergent, Lanewise };

struct MarkerRow {
  StringLiteral name;
  Effect effect;
};

// In the order of the enumeration.
constexpr MarkerRow kMarkers[] = {
    {"local", Effect::Pure},
    {"exit", Effect::Lanewise},
    {"barrier", Effect::Convergent},
    {"arrive", Effect::Convergent},
    {"poll", Effect::Convergent},
    {"activemask", Effect::Convergent},
    {"syncwarp", Effect::Convergent},
    {"shuffle", Effect::Convergent},
    {"ballot", Effect::Convergent},
    {"warpcall", Effect::Convergent},
    {"lanecall", Effect::Lanewise},
    {"probe", Effect::Convergent},
    {"yield", Effect::Convergent},
    {"suspend", Effect::Convergent},
    {"state", Effect::Pure},
    {"groupballot", Effect::Convergent},
    {"groupshuffle", Effect::Convergent},
    {"groupcall", Effect::Convergent},
    {"groupfirst", Effect::Convergent},
    {"groupcomplete", Effect::Convergent},
};

constexpr StringLiteral kMarkerAttribute = "heddle.marker";

FunctionType* typeOfCall(Type* result, ArrayRef<Value*> arguments) {
  SmallVector<Type*> types;
  for (Value* argument : arguments) types.push_back(argument->getType());
  return FunctionType::get(result, types, false);
}

}  // namespace

CallInst* emitMarker(Builder& b, Marker marker, Type* result, ArrayRef<Value*> arguments) {
  const MarkerRow& row = kMarkers[static_cast<size_t>(marker)];
  FunctionType* type = typeOfCall(result, arguments);
  std::string name;
  raw_string_ostream(name) << "heddle." << row.name << " " << *type;
  Module& module = *b.GetInsertBlock()->getModule();
  Function* function = module.getFunction(name);
  if (!function) {
    function = Function::Create(type, Function::ExternalLinkage, name, module);
    function->addFnAttr(kMarkerAttribute, std::string(1, static_cast<char>('a' + static_cast<int>(marker))));
    function->setDoesNotThrow();
    function->addFnAttr(marker == Marker::Exit ? Attribute::NoReturn : Attribute::WillReturn);
    if (row.effect == Effect::Pure) {
      function->setDoesNotAccessMemory();
      function->setSpeculatable();
    } else if (row.effect == Effect::Convergent) {
      function->setConvergent();
      function->addFnAttr(Attribute::NoMerge);
    }
  }
  return b.CreateCall(function, arguments);
}

void emitProbe(Builder& b, uint32_t site, ProbeMoment moment, ArrayRef<Value*> operands) {
  SmallVector<Value*> arguments = {b.getInt32(site), b.getInt32(static_cast<uint32_t>(moment))};
  for (Value* operand : operands) arguments.push_back(b.CreateZExtOrTrunc(operand, b.getInt64Ty()));
  emitMarker(b, Marker::Probe, b.getVoidTy(), arguments);
}

std::optional<Marker> markerOf(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || callee->isIntrinsic()) return std::nullopt;
  StringRef code = callee->getFnAttribute(kMarkerAttribute).getValueAsString();
  return code.empty() ? std::nullopt : std::optional(static_cast<Marker>(code[0] - 'a'));
}

bool isScheduleSensitive(const Instruction& instruction) {
  auto marker = markerOf(&instruction);
  return instruction.isVolatile() || (marker && *marker >= Marker::Barrier && *marker <= Marker::WarpCall);
}

bool needsLanesInStep(const Instruction& instruction) {
  return instruction.isVolatile() || markerOf(&instruction) == Marker::ActiveMask || isPrintf(instruction);
}

bool isPrintf(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledFunction()->getName() == "heddle_vprintf";
}

bool isPrefetch(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && call->getIntrinsicID() == Intrinsic::prefetch;
}

bool isBlockField(const Value* value, size_t offset) {
  const auto* load = dyn_cast<LoadInst>(value);
  APInt found(64, 0);
  return load &&
         load->getPointerOperand()->stripAndAccumulateConstantOffsets(load->getDataLayout(), found, true) ==
             load->getFunction()->getArg(0) &&
         found == offset;
}

SmallVector<CallInst*> markerCalls(Function& function) {
  SmallVector<CallInst*> calls;
  for (Instruction& instruction : instructions(function))
    if (markerOf(&instruction)) calls.push_back(cast<CallInst>(&instruction));
  return calls;
}

LoadInst* emitInvariantLoad(Builder& b, Type* type, Value* pointer) {
  LoadInst* load = b.CreateLoad(type, pointer);
  load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(b.getContext(), {}));
  return load;
}

LoadInst* emitBlockField(Builder& b, Type* type, size_t offset) {
  return emitInvariantLoad(b, type, b.CreateConstInBoundsGEP1_64(b.getInt8Ty(), blockArgument(b), offset));
}

FunctionCallee runtimeFunction(Module& module, StringRef name, FunctionType* type) {
  FunctionCallee callee = module.getOrInsertFunction((kRuntimePrefix + name).str(), type);
  cast<Function>(callee.getCallee())->setDoesNotThrow();
  return callee;
}

CallInst* emitRuntimeCall(Builder& b, StringRef name, Type* result, ArrayRef<Value*> arguments) {
  Module& module = *b.GetInsertBlock()->getModule();
  return b.CreateCall(runtimeFunction(module, name, typeOfCall(result, arguments)), arguments);
}

void emitPoll(Builder& b, Awaited awaited) {
  emitMarker(b, Marker::Poll, b.getVoidTy(), b.getInt32(static_cast<uint32_t>(awaited)));
}

void emitAbort(Builder& b, Abort reason) {
  emitRuntimeCall(b, "abort", b.getVoidTy(),
                  {blockArgument(b), threadArgument(b), b.getInt32(static_cast<uint32_t>(reason))})
      ->setDoesNotReturn();
  b.CreateUnreachable();
}

Constant* laneFunction(Module& module, StringRef name) {
  Builder b(module.getContext());
  auto* type = FunctionType::get(b.getVoidTy(), {b.getPtrTy(), b.getInt32Ty(), b.getInt32Ty()}, false);
  return cast<Constant>(runtimeFunction(module, name, type).getCallee());
}

}  // namespace heddle::cpu
