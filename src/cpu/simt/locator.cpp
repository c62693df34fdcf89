#include "cpu/simt/locator.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Operator.h>

namespace heddle::cpu {

using namespace llvm;

std::optional<int64_t> Locator::likelyStride() const {
  int64_t total = 0;
  for (const Address::Term& term : address.terms) {
    std::optional<int64_t> stride = values_.shapes.likelyStride(term.value);
    if (!stride || (*stride && !isInt<32>(term.scale))) return std::nullopt;
    total += *stride * term.scale;
  }
  return total;
}

bool Locator::isProved() const {
  return none_of(address.terms,
                 [&](const Address::Term& term) { return values_.shapes.of(term.value).isVarying(); });
}

Value* Locator::emitStrideHolds() {
  SmallVector<Value*> tests;
  for (const Address::Term& term : address.terms) {
    int64_t stride = *values_.shapes.likelyStride(term.value);
    Value* first = integer(values_.lane(term.value, b.getInt32(0)));
    Type* type = first->getType();
    if (values_.shapes.of(term.value).isVarying()) {
      Value* expected = b.CreateAdd(b.CreateVectorSplat(values_.lanes, first), values_.steps(type, stride));
      Value* differs = b.CreateICmpNE(integer(values_.vector(term.value)), expected);
      tests.push_back(b.CreateNot(values_.any(b.CreateLogicalAnd(values_.mask, differs))));
    }
    // Offsets into private memory are far too small to wrap.
    if (!stride || type->isIntegerTy(64) || (address.isPrivate && term.isSigned && type->isIntegerTy(32)))
      continue;
    APInt span(64, stride * (values_.lanes - 1));
    auto range = ConstantRange::makeExactNoWrapRegion(
        stride > 0 ? Instruction::Add : Instruction::Sub, span.abs().trunc(type->getIntegerBitWidth()),
        term.isSigned ? OverflowingBinaryOperator::NoSignedWrap : OverflowingBinaryOperator::NoUnsignedWrap);
    CmpInst::Predicate predicate;
    APInt limit;
    bool fits =
        span.abs().isSignedIntN(type->getIntegerBitWidth()) && range.getEquivalentICmp(predicate, limit);
    tests.push_back(fits ? b.CreateICmp(predicate, first, b.getInt(limit)) : b.getFalse());
  }
  return tests.empty() ? b.getTrue() : b.CreateAnd(tests);
}

Value* Locator::emitLane(Value* index) {
  return sum([&](const Address::Term& term) { return values_.lane(term.value, index); });
}

Value* Locator::forEachLane(ArrayRef<Value*> inputs, LaneBody body) {
  SmallVector<Value*> all(inputs);
  for (const Address::Term& term : address.terms) all.push_back(term.value);
  return values_.forEachLane(all, [&](Value* index) { return body(emitLane(index), index); });
}

void Locator::repeatForEachLane(ArrayRef<Value*> inputs, LaneBody body) {
  if (!values_.allRunning() || !values_.mayUnroll()) return void(forEachLane(inputs, body));
  DenseMap<Value*, AllocaInst*> spilled;
  for (const Address::Term& term : address.terms)
    if (values_.shapes.of(term.value).isVarying())
      spilled[term.value] = spill(values_.vector(term.value), spilled.size());
  for (unsigned lane = 0; lane < values_.lanes; ++lane)
    body(sum([&](const Address::Term& term) {
           return spilled.contains(term.value) ? reload(spilled[term.value], lane)
                                               : values_.lane(term.value, b.getInt32(lane));
         }),
         b.getInt32(lane));
}

SmallVector<Value*, 32> Locator::emitSafePointers(bool asVector) {
  DenseMap<Value*, Value*> safe;
  for (const Address::Term& term : address.terms) {
    if (values_.shapes.of(term.value).isUniform()) continue;
    Value* borrowed = b.CreateVectorSplat(values_.lanes, values_.lane(term.value, values_.firstLane()));
    Value* vector = values_.allRunning() ? values_.vector(term.value)
                                         : b.CreateSelect(values_.mask, values_.vector(term.value), borrowed);
    safe[term.value] = asVector ? vector : spill(vector, safe.size());
  }
  SmallVector<Value*, 32> pointers;
  for (unsigned lane = 0; lane < (asVector ? 1 : values_.lanes); ++lane)
    pointers.push_back(sum([&](const Address::Term& term) {
      Value* vector = safe.lookup(term.value);
      return !vector ? values_.base(term.value) : asVector ? vector : reload(cast<AllocaInst>(vector), lane);
    }));
  return pointers;
}

// Loading an index from the stack takes one operation, and extracting it from a vector up to three. The
// store is volatile so that LLVM does not turn the one into the other.
AllocaInst* Locator::spill(Value* vector, unsigned slot) {
  AllocaInst* memory = values_.scratch(vector->getType(), slot);
  b.CreateAlignedStore(vector, memory, memory->getAlign(), true);
  return memory;
}

Value* Locator::reload(AllocaInst* memory, unsigned lane) {
  Type* element = memory->getAllocatedType()->getScalarType();
  return b.CreateLoad(element, b.CreateConstGEP1_32(element, memory, lane));
}

Value* Locator::integer(Value* value) {
  Type* type = value->getType();
  return type->isPtrOrPtrVectorTy() ? b.CreatePtrToInt(value, type->getWithNewType(b.getInt64Ty())) : value;
}

Value* Locator::extend(Value* value, const Address::Term& term) {
  return b.CreateIntCast(integer(value), value->getType()->getWithNewType(b.getInt64Ty()), term.isSigned);
}

// The uniform terms come first, so that their sum is shared by the lanes and leaves loops.
Value* Locator::sum(function_ref<Value*(const Address::Term&)> valueOf) {
  auto isUniform = [&](const Address::Term& term) { return values_.shapes.of(term.value).isUniform(); };
  auto terms = to_vector(make_filter_range(address.terms, isUniform));
  copy_if(address.terms, std::back_inserter(terms), std::not_fn(isUniform));
  Value* pointer = terms.empty() ? ConstantPointerNull::get(b.getPtrTy()) : nullptr;
  for (const Address::Term& term : terms) {
    Value* value = valueOf(term);
    if (!pointer && term.scale == 1 && value->getType()->isPtrOrPtrVectorTy()) {
      pointer = value;
      continue;
    }
    value = extend(value, term);
    value = b.CreateMul(value, ConstantInt::getSigned(value->getType(), term.scale));
    pointer = pointer ? b.CreatePtrAdd(pointer, value)
                      : b.CreateIntToPtr(value, value->getType()->getWithNewType(b.getPtrTy()));
  }
  return b.CreatePtrAdd(pointer, b.getInt64(address.constant));
}

}  // namespace heddle::cpu
