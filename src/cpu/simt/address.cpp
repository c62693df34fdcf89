#include "cpu/simt/address.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

#include "cpu/simt/thread_ir.h"

namespace heddle::cpu {

using namespace llvm;

bool isInBlockMemory(const Value* pointer) {
  const Value* object = getUnderlyingObject(pointer, 16);
  return isBlockField(object, offsetof(BlockState, shared)) ||
         isBlockField(object, offsetof(BlockState, local)) ||
         isBlockField(object, offsetof(BlockState, frames)) ||
         isBlockField(object, offsetof(BlockState, accumulators)) ||
         isBlockField(object, offsetof(BlockState, exchanges));
}

Address::Address(Value* pointer, const Shapes& shapes) : isPrivate(isInBlockMemory(pointer)) {
  add(pointer, 1, shapes, 0);
}

void Address::add(Value* value, int64_t scale, const Shapes& shapes, unsigned depth) {
  using namespace PatternMatch;
  constexpr unsigned kMaxDepth = 10;
  auto part = [&](Value* operand, uint64_t factor) {
    add(operand, static_cast<int64_t>(scale * factor), shapes, depth + 1);
  };
  Value *x = nullptr, *y = nullptr;
  uint64_t number = 0;
  if (match(value, m_ConstantInt(number))) {
    constant = static_cast<int64_t>(constant + number * scale);
    return;
  }
  if (shapes.of(value).isUniform() || depth == kMaxDepth || value->getType()->getScalarSizeInBits() % 64 != 0)
    return terms.push_back({value, true, scale});

  SmallMapVector<Value*, APInt, 4> indices;
  APInt offset(64, 0);
  if (auto* element = dyn_cast<GetElementPtrInst>(value);
      element && element->collectOffset(element->getDataLayout(), 64, indices, offset)) {
    part(element->getPointerOperand(), 1);
    for (auto& [index, size] : indices) part(index, size.getZExtValue());
    part(ConstantInt::get(value->getContext(), offset), 1);
  } else if (match(value, m_AddLike(m_Value(x), m_Value(y))) || match(value, m_Sub(m_Value(x), m_Value(y)))) {
    part(x, 1);
    part(y, isa<SubOperator>(value) ? -1 : 1);
  } else if (match(value, m_Mul(m_Value(x), m_ConstantInt(number)))) {
    part(x, number);
  } else if (match(value, m_Shl(m_Value(x), m_ConstantInt(number))) && number < 64) {
    part(x, uint64_t{1} << number);
  } else if (match(value, m_PtrToInt(m_Value(x))) ||
             (match(value, m_IntToPtr(m_Value(x))) && x->getType()->isIntegerTy(64))) {
    part(x, 1);
  } else if (shapes.of(value).isVarying() && match(value, m_ZExtOrSExt(m_Value(x))) &&
             x->getType()->getIntegerBitWidth() >= 8) {
    terms.push_back({x, match(value, m_SExtLike(m_Value())), scale});
  } else {
    terms.push_back({value, true, scale});
  }
}

}  // namespace heddle::cpu
