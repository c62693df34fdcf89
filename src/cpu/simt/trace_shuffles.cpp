// A shuffle from a lane that takes no part gives an undefined value, and correct programs do that all the
// time: the upper lanes of a reduction compute rubbish that nobody wants. It is a bug only once such a value
// is stored or printed. So each value that depends on a shuffle gets a companion, which is zero, or one more
// than the number of the probe site at which it became undefined.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>

#include "cpu/simt/passes.h"
#include "cpu/simt/thread_ir.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

bool isProbeAt(const Value* value, ProbeMoment moment) {
  return markerOf(value) == Marker::Probe &&
         cast<ConstantInt>(cast<CallInst>(value)->getArgOperand(1))->equalsInt(static_cast<uint32_t>(moment));
}

// The place in local memory that a pointer names, if it is fixed: unoptimised code keeps variables there.
std::optional<int64_t> localOffset(const Value* value) {
  if (markerOf(value) == Marker::LocalBase) return 0;
  if (isa<IntToPtrInst, PtrToIntInst>(value)) return localOffset(cast<User>(value)->getOperand(0));
  const auto* sum = dyn_cast<Instruction>(value);
  APInt step(64, 0);
  if (const auto* element = dyn_cast<GetElementPtrInst>(value)) {
    if (!element->accumulateConstantOffset(element->getDataLayout(), step)) return std::nullopt;
  } else if (sum && sum->getOpcode() == Instruction::Add && isa<ConstantInt>(sum->getOperand(1))) {
    step = cast<ConstantInt>(sum->getOperand(1))->getValue();
  } else {
    return std::nullopt;
  }
  auto base = localOffset(sum->getOperand(0));
  return base ? std::optional(*base + step.getSExtValue()) : std::nullopt;
}

class ShuffleTracer {
 public:
  explicit ShuffleTracer(Function& function) : function_(function), b(function.getContext()) {}

  bool run() {
    findDependents();
    if (dependents_.empty()) return false;
    SmallVector<Instruction*> originals;
    for (BasicBlock* block : ReversePostOrderTraversal(&function_))
      append_range(originals, make_pointer_range(*block));
    for (Instruction* original : originals) trace(*original);
    for (Instruction* original : originals)
      if (auto* phi = dyn_cast<PHINode>(original); phi && dependents_.contains(phi))
        for (auto [value, from] : zip(phi->incoming_values(), phi->blocks()))
          cast<PHINode>(companions_[phi])->addIncoming(companionOf(value), from);
    return true;
  }

 private:
  // The word of local memory at which an access starts.
  static std::optional<int64_t> slotOf(const Instruction& access) {
    const Value* pointer = getLoadStorePointerOperand(&access);
    auto offset = pointer ? localOffset(pointer) : std::nullopt;
    return offset ? std::optional(*offset / 4) : std::nullopt;
  }

  void findDependents() {
    std::map<int64_t, SmallVector<Instruction*>> loads;
    for (Instruction& instruction : instructions(function_)) {
      if (markerOf(&instruction) == Marker::Shuffle) dependents_.insert(&instruction);
      if (auto slot = slotOf(instruction); slot && isa<LoadInst>(instruction))
        loads[*slot].push_back(&instruction);
    }
    for (size_t i = 0; i < dependents_.size(); ++i)
      for (User* user : dependents_[i]->users()) {
        auto* next = cast<Instruction>(user);
        if (auto slot = slotOf(*next); slot && !slots_.contains(*slot)) {
          b.SetInsertPoint(function_.getEntryBlock().begin());
          b.CreateStore(b.getInt32(0), slots_[*slot] = b.CreateAlloca(b.getInt32Ty()));
          dependents_.insert_range(loads[*slot]);
        } else if (isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, PHINode, FreezeInst,
                       IntrinsicInst>(next) &&
                   !next->getType()->isVoidTy()) {
          dependents_.insert(next);
        }
      }
  }

  Value* companionOf(Value* value) {
    Value* companion = companions_.lookup(value);
    return companion ? companion : b.getInt32(0);
  }

  Value* either(Value* x, Value* y) {
    return isa<Constant>(x) ? y : isa<Constant>(y) ? x : b.CreateBinaryIntrinsic(Intrinsic::umax, x, y);
  }

  Value* traceShuffle(CallInst& shuffle) {
    Value *members = shuffle.getArgOperand(0), *source = shuffle.getArgOperand(2);
    Instruction* probe = &shuffle;
    while (probe && !isProbeAt(probe, ProbeMoment::After)) probe = probe->getNextNode();
    Value* origin = probe ? b.CreateAdd(probe->getOperand(0), b.getInt32(1)) : b.getInt32(0);
    // Lanes that are not running give zero, so those that are say so in the top bit.
    Value* sent = b.CreateOr(companionOf(shuffle.getArgOperand(1)), 1u << 31);
    Value* received = emitMarker(b, Marker::Shuffle, b.getInt32Ty(), {members, sent, source});
    Value* named = b.CreateTrunc(b.CreateLShr(members, b.CreateAnd(source, 31)), b.getInt1Ty());
    return b.CreateSelect(b.CreateAnd(named, b.CreateIsNotNull(received)), b.CreateAnd(received, ~0u >> 1),
                          origin);
  }

  Value* traceValue(Instruction& value) {
    if (markerOf(&value)) return traceShuffle(cast<CallInst>(value));
    if (auto* phi = dyn_cast<PHINode>(&value))
      return b.CreatePHI(b.getInt32Ty(), phi->getNumIncomingValues());
    if (auto slot = slotOf(value)) return b.CreateLoad(b.getInt32Ty(), slots_[*slot]);
    if (auto* choice = dyn_cast<SelectInst>(&value))
      return either(companionOf(choice->getCondition()),
                    b.CreateSelect(choice->getCondition(), companionOf(choice->getTrueValue()),
                                   companionOf(choice->getFalseValue())));
    Value* companion = b.getInt32(0);
    for (Value* operand : value.operands()) companion = either(companion, companionOf(operand));
    // A defined zero decides the result, as in `lane < n && other > mine`.
    if (value.getOpcode() == Instruction::And || value.getOpcode() == Instruction::Mul)
      for (Value* operand : value.operands())
        companion = b.CreateSelect(b.CreateAnd(b.CreateIsNull(operand), b.CreateIsNull(companionOf(operand))),
                                   b.getInt32(0), companion);
    return companion;
  }

  void emitUse(Value* site, Value* address, Value* companion) {
    emitProbe(b, cast<ConstantInt>(site)->getZExtValue(), ProbeMoment::Undefined, {address, companion});
  }

  // Its arguments are the values that were last stored to local memory.
  void tracePrinting(Instruction& call) {
    for (Instruction* before = call.getPrevNode(); before; before = before->getPrevNode()) {
      if (markerOf(before) == Marker::Shuffle) return;
      if (isa<StoreInst>(before) && companions_.contains(before->getOperand(0)) && lastShuffleSite_)
        return emitUse(lastShuffleSite_, b.getInt64(0), companionOf(before->getOperand(0)));
    }
  }

  void trace(Instruction& original) {
    b.SetInsertPoint(&original);
    if (dependents_.contains(&original)) {
      Value* companion = traceValue(original);
      companions_[&original] = companion;
    } else if (auto slot = slotOf(original); slot && slots_.contains(*slot)) {
      b.CreateStore(companionOf(original.getOperand(0)), slots_[*slot]);
    } else if (isProbeAt(&original, ProbeMoment::After)) {
      lastShuffleSite_ = original.getOperand(0);
    } else if (isProbeAt(&original, ProbeMoment::Write) && companions_.contains(original.getOperand(3))) {
      emitUse(original.getOperand(0), original.getOperand(2), companionOf(original.getOperand(3)));
    } else if (isPrintf(original)) {
      tracePrinting(original);
    }
  }

  Function& function_;
  Builder b;
  SetVector<Instruction*> dependents_;
  DenseMap<Value*, Value*> companions_;
  std::map<int64_t, AllocaInst*> slots_;
  Value* lastShuffleSite_ = nullptr;
};

}  // namespace

void traceShuffles(Function& function, PassRunner& passes) {
  passes.normalize(function);
  if (ShuffleTracer(function).run()) passes.run(function, "mem2reg,instsimplify,dce");
}

}  // namespace heddle::cpu
