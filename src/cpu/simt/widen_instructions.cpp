// Arithmetic, calls and group operations, for all lanes at once.
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include "cpu/simt/lane_values.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

Instruction* copyWith(LaneValues& values, Instruction& original, function_ref<Value*(Value*)> operandFor) {
  SmallVector<Value*> operands(map_range(original.operands(), operandFor));
  Instruction* copy = original.clone();
  for (auto [index, operand] : enumerate(operands)) copy->setOperand(index, operand);
  return values.b.Insert(copy);
}

// The instruction itself, applied to the bases of its operands.
Value* emitBase(LaneValues& values, Instruction& original) {
  Builder& b = values.b;
  Shape shape = values.shapes.of(&original);
  if (original.getType()->isIntegerTy() && shape.base.isConstant() && shape.kind != Shape::Kind::Unknown)
    return b.getInt(shape.base.getConstant());
  auto base = [&](Value* operand) { return values.base(operand); };
  if (all_of(original.operands(), [&](Value* operand) { return values.shapes.of(operand).isUniform(); }))
    return copyWith(values, original, base);

  // Lane 0 may not be running, so what is known about the running lanes does not hold for the base.
  Value* first = original.getOperand(0);
  if (auto* disjoint = dyn_cast<PossiblyDisjointInst>(&original); disjoint && disjoint->isDisjoint())
    return b.CreateAdd(base(first), base(original.getOperand(1)));
  if (isa<ZExtInst>(original) && !values.shapes.isAligned(values.shapes.of(first)))
    return b.CreateSExt(base(first), original.getType());
  Instruction* copy = copyWith(values, original, base);
  copy->dropPoisonGeneratingAnnotations();
  return copy;
}

// No vector unit divides integers, but a double holds any 32-bit quotient exactly, and does not trap.
Value* emitDivision(LaneValues& values, BinaryOperator& division) {
  Builder& b = values.b;
  Value *x = values.vector(division.getOperand(0)), *y = values.vector(division.getOperand(1));
  auto opcode = division.getOpcode();
  unsigned bits = division.getType()->getIntegerBitWidth();
  if (isa<Constant>(division.getOperand(1))) return b.CreateBinOp(opcode, x, y);
  if (bits > 32)
    return b.CreateBinOp(opcode, x, b.CreateSelect(values.mask, y, ConstantInt::get(y->getType(), 1)));
  bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  auto real = [&](Value* integer) {
    return b.CreateCast(isSigned ? Instruction::SIToFP : Instruction::UIToFP, integer,
                        values.widen(bits > 16 ? b.getDoubleTy() : b.getFloatTy()));
  };
  Value* quotient = b.CreateFreeze(b.CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI,
                                                b.CreateFDiv(real(x), real(y)), x->getType()));
  return opcode == Instruction::SDiv || opcode == Instruction::UDiv
             ? quotient
             : b.CreateSub(x, b.CreateMul(quotient, y));
}

Value* emitCallPerLane(LaneValues& values, CallInst& call) {
  return values.forEachLane(SmallVector<Value*>(call.args()), [&](Value* index) -> Value* {
    Value* result = copyWith(values, call, [&](Value* operand) { return values.lane(operand, index); });
    return call.use_empty() ? nullptr : result;
  });
}

Value* emitIntrinsic(LaneValues& values, IntrinsicInst& call) {
  Intrinsic::ID id = call.getIntrinsicID();
  if (!isTriviallyScalarizable(id, &values.target) && id != Intrinsic::arithmetic_fence)
    return emitCallPerLane(values, call);
  SmallVector<Value*> arguments;
  for (auto [index, argument] : enumerate(call.args())) {
    bool isScalar = isVectorIntrinsicWithScalarOpAtArg(id, index, &values.target);
    if (isScalar && !values.shapes.of(argument).isUniform()) return emitCallPerLane(values, call);
    arguments.push_back(isScalar ? values.base(argument) : values.vector(argument));
  }
  return values.b.CreateIntrinsic(values.widen(call.getType()), id, arguments);
}

// A lane that is not running gives zero.
Value* emitShuffle(LaneValues& values, CallInst& call) {
  Builder& b = values.b;
  Value* source = values.vector(call.getArgOperand(0));
  source = b.CreateSelect(values.mask, source, Constant::getNullValue(source->getType()));
  Value* from = values.natural(call.getArgOperand(1));
  if (values.shapes.of(&call).isUniform()) {
    Value* element = b.CreateExtractElement(source, b.CreateAnd(from, values.lanes - 1));
    return b.CreateSelect(b.CreateICmpULT(from, b.getInt32(values.lanes)), element,
                          Constant::getNullValue(element->getType()));
  }
  from = values.vector(call.getArgOperand(1));
  Value *zero = Constant::getNullValue(source->getType()), *within = b.CreateAnd(from, values.lanes - 1);
  Value* result = PoisonValue::get(source->getType());
  if (isa<Constant>(within)) {
    result = b.CreateShuffleVector(source, result, within);
  } else {
    AllocaInst* memory = values.scratch(source->getType(), 0);
    b.CreateAlignedStore(source, memory, memory->getAlign());
    for (unsigned lane = 0; lane < values.lanes; ++lane)
      result = b.CreateInsertElement(
          result,
          b.CreateLoad(call.getType(),
                       b.CreateGEP(call.getType(), memory, b.CreateExtractElement(within, lane))),
          lane);
  }
  return values.lanes == kWarpSize ? result : b.CreateSelect(b.CreateICmpEQ(from, within), result, zero);
}

Value* emitWarpProbe(LaneValues& values, CallInst& call) {
  Builder& b = values.b;
  AllocaInst* rows = values.scratch(ArrayType::get(b.getInt64Ty(), Probe::kOperands * kWarpSize), 0);
  rows->setAlignment(Align(64));
  for (auto [row, operand] : enumerate(drop_begin(call.args(), 2)))
    b.CreateAlignedStore(b.CreateFreeze(values.vector(operand)),
                         b.CreateConstGEP1_64(b.getInt64Ty(), rows, row * kWarpSize), Align(64));
  Function& thread = *call.getFunction();
  return emitRuntimeCall(b, "probeWarp", b.getVoidTy(),
                         {values.base(thread.getArg(0)), values.base(thread.getArg(1)),
                          b.CreateZExt(values.bits(values.mask), b.getInt32Ty()), call.getArgOperand(0),
                          call.getArgOperand(1), rows});
}

Value* emitCall(LaneValues& values, CallInst& call) {
  Builder& b = values.b;
  switch (markerOf(&call).value_or(Marker::LaneCall)) {
    case Marker::GroupBallot: {
      Value* votes = values.bits(call.getArgOperand(0) == b.getTrue()
                                     ? values.mask
                                     : b.CreateLogicalAnd(values.mask, values.vector(call.getArgOperand(0))));
      votes = b.CreateZExt(votes, b.getInt32Ty());
      if (values.lanes == kWarpSize) return votes;
      return b.CreateShl(votes,
                         b.CreateAnd(values.base(call.getFunction()->getArg(1)), kWarpSize - values.lanes));
    }
    case Marker::Probe: return emitWarpProbe(values, call);
    case Marker::GroupComplete: return values.all(values.mask);
    case Marker::GroupFirst: return values.lane(call.getArgOperand(0), values.firstLane());
    case Marker::GroupShuffle: return emitShuffle(values, call);
    case Marker::GroupCall: {
      SmallVector<Value*> arguments;
      // They are uniform, though one that has been through a join may no longer be known to be.
      for (Value* argument : drop_begin(call.args()))
        arguments.push_back(values.lane(argument, values.firstLane()));
      return b.CreateCall(cast<Function>(call.getArgOperand(0)), arguments);
    }
    default: return emitCallPerLane(values, call);
  }
}

Value* emitVector(LaneValues& values, Instruction& original) {
  Builder& b = values.b;
  auto vector = [&](unsigned index) { return values.vector(original.getOperand(index)); };
  if (original.isIntDivRem()) return emitDivision(values, cast<BinaryOperator>(original));
  if (auto* intrinsic = dyn_cast<IntrinsicInst>(&original)) return emitIntrinsic(values, *intrinsic);
  if (isa<BinaryOperator, UnaryOperator>(original))
    return b.CreateNAryOp(original.getOpcode(), to_vector(map_range(seq(original.getNumOperands()), vector)));
  if (auto* comparison = dyn_cast<CmpInst>(&original))
    return b.CreateCmp(comparison->getPredicate(), vector(0), vector(1));
  if (auto* conversion = dyn_cast<CastInst>(&original))
    return b.CreateCast(conversion->getOpcode(), vector(0), values.widen(original.getType()));
  if (isa<SelectInst>(original))
    return values.blend(values.natural(original.getOperand(0)), vector(1), vector(2));
  Instruction* copy = copyWith(values, original, [&](Value* operand) { return values.vector(operand); });
  copy->mutateType(values.widen(original.getType()));
  copy->dropPoisonGeneratingAnnotations();
  return copy;
}

}  // namespace

void widenInstructions(LaneValues& values, BasicBlock& block) {
  auto runs = findAccessRuns(block, values.shapes);
  for (Instruction& original : make_range(block.getFirstNonPHIIt(), block.getTerminator()->getIterator())) {
    values.b.SetCurrentDebugLocation(original.getDebugLoc());
    auto* intrinsic = dyn_cast<IntrinsicInst>(&original);
    if (intrinsic && intrinsic->isAssumeLikeIntrinsic()) continue;
    if (isa<LoadInst, StoreInst>(original)) {
      if (auto run = runs.find(&original); run != runs.end()) widenAccesses(values, run->second);
    } else if (isPrefetch(original)) {
      widenPrefetch(values, *intrinsic);
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(original)) {
      widenAtomic(values, original);
    } else if (auto* call = dyn_cast<CallInst>(&original);
               call && (!intrinsic || call->mayHaveSideEffects())) {
      values.define(&original, emitCall(values, *call));
    } else {
      values.define(&original, values.shapes.of(&original).isVarying() ? emitVector(values, original)
                                                                       : emitBase(values, original));
    }
  }
}

}  // namespace heddle::cpu
