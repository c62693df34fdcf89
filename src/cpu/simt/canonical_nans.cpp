// A GPU's float arithmetic has one NaN, 0x7fffffff. A CPU's has several, and x86 prints its own as "-nan".
// Fixing every result would double the arithmetic, so it is done where one leaves the block: when it is
// stored to global memory, or widened to a double, as for printf.
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "cpu/simt/address.h"
#include "cpu/simt/passes.h"
#include "cpu/simt/thread_ir.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

// Whether every NaN that `value` may be came from arithmetic. One that was only moved must keep its bits.
bool isComputed(Value* value) {
  SmallSetVector<Value*, 8> sources;
  sources.insert(value);
  bool computed = false;
  for (size_t i = 0; i < sources.size(); ++i) {
    Value* source = sources[i];
    if (auto* number = dyn_cast<ConstantFP>(source)) {
      if (number->isNaN()) return false;
    } else if (auto* bits = dyn_cast<ConstantInt>(source)) {
      if ((bits->getZExtValue() & 0x7fffffff) > 0x7f800000) return false;
    } else if (isa<BitCastInst, PHINode, SelectInst>(source)) {
      sources.insert_range(drop_begin(cast<User>(source)->operand_values(), isa<SelectInst>(source)));
    } else if (source->getType()->isFloatTy() && isa<BinaryOperator, UnaryOperator, IntrinsicInst>(source)) {
      computed = true;
    } else {
      return false;
    }
  }
  return computed;
}

}  // namespace

void canonicalizeNans(Function& function) {
  SmallVector<Use*> leaving;
  for (Instruction& instruction : instructions(function)) {
    auto* store = dyn_cast<StoreInst>(&instruction);
    if (store ? isInBlockMemory(store->getPointerOperand()) : !isa<FPExtInst>(instruction)) continue;
    Value* value = instruction.getOperand(0);

    if (value->getType()->getPrimitiveSizeInBits() == 32 && isComputed(value))
      leaving.push_back(&instruction.getOperandUse(0));
  }
  for (Use* use : leaving) {
    Builder b(cast<Instruction>(use->getUser()));
    // The fence keeps LLVM, to which one NaN is as good as another, from reasoning the choice away.
    Value* number = b.CreateArithmeticFence(b.CreateBitCast(*use, b.getFloatTy()), b.getFloatTy());
    Value* bits = b.CreateSelect(b.CreateFCmpUNO(number, number), b.getInt32(0x7fffffff),
                                 b.CreateBitCast(number, b.getInt32Ty()));
    use->set(b.CreateBitCast(bits, use->get()->getType()));
  }
}

}  // namespace heddle::cpu
