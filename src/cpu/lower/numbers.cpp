#include "cpu/lower/numbers.h"

namespace heddle::cpu {
namespace {

using TypeKind = ptx::Type::Kind;

// In a conversion, .ftz applies to f32 only, and not on the way to f16.
bool flushes(const Statement& s, ptx::Type type) {
  return s.has("ftz") && (!s.is("cvt") || (type == ptx::kF32 && s.type() != ptx::kF16));
}

Value* flushToZero(Statement& s, Value* value, ptx::Type type) {
  bool onlyMovesBits = s.is("sin") || s.is("abs") || s.is("neg") || s.is("min") || s.is("max") || s.is("cvt");
  if (!flushes(s, type) || (type == ptx::kF32 && s.scope.layout.hostFlushes && !onlyMovesBits)) return value;
  Value* bits = s.bitsOf(value);
  int64_t exponent = type == ptx::kF64   ? 0x7ff0000000000000
                     : type == ptx::kF32 ? 0x7f800000
                     : type == ptx::kF16 ? 0x7c00
                                         : 0x7f80;
  Value* sign = s.b.CreateAnd(bits, llvm::APInt::getSignMask(type.bits));
  return s.b.CreateBitCast(s.b.CreateSelect(s.b.CreateIsNull(s.b.CreateAnd(bits, exponent)), sign, bits),
                           value->getType());
}

void eraseRegisters(const ptx::Operand& operand, llvm::DenseSet<const ptx::Variable*>& registers) {
  registers.erase(operand.variable);
  for (const ptx::Operand& part : operand.parts) eraseRegisters(part, registers);
}

// A register that only .ftz arithmetic writes needs no second flush, which costs more than the arithmetic.
bool isFlushed(Statement& s, const ptx::Operand& operand) {
  constexpr std::string_view kNotArithmetic[] = {"cvt", "set", "slct"};
  if (!s.scope.flushed) {
    auto& registers = s.scope.flushed.emplace();
    llvm::SmallVector<const ptx::Operand*> others;
    for (const ptx::Instruction& writer : s.scope.function.body) {
      if (writer.operands.empty()) continue;
      if (writer.operands[0].isRegister() && writer.has("ftz") && writer.modifiers.back() == "f32" &&
          !llvm::is_contained(kNotArithmetic, writer.opcode))
        registers.insert(writer.operands[0].variable);
      else
        others.push_back(writer.operands.data());
    }
    for (const ptx::Operand* written : others) eraseRegisters(*written, registers);
    for (const ptx::Variable* parameter : s.scope.function.parameters) registers.erase(parameter);
  }
  return s.scope.flushed->contains(operand.variable);
}

Value* roundToNearest(Statement& s, Value* value, ptx::Type type) {
  Builder& b = s.b;
  if (type == ptx::kF32) return s.bitsOf(b.CreateFPTrunc(value, b.getFloatTy()));
  Value* rounded = nullptr;
  if (type == ptx::kF16) {
    rounded = s.bitsOf(b.CreateFPTrunc(value, b.getHalfTy()));
  } else {
    Value* bits = s.bitsOf(value);
    Value* half = b.CreateAdd(b.CreateAnd(b.CreateLShr(bits, 16), 1), b.getInt32(0x7fff));
    rounded = b.CreateTrunc(b.CreateLShr(b.CreateAdd(bits, half), 16), b.getInt16Ty());
  }
  return b.CreateSelect(isNan(b, value), b.getInt16(0x7fff), rounded);
}

}  // namespace

Value* clampInteger(Statement& s, Value* value, bool isSigned, unsigned toBits, bool toSigned) {
  unsigned bits = value->getType()->getIntegerBitWidth();
  unsigned magnitudeBits = std::min(bits - isSigned, toBits - toSigned);
  Value* most = s.b.getInt(llvm::APInt::getLowBitsSet(bits, magnitudeBits));
  if (!isSigned) return s.b.CreateBinaryIntrinsic(llvm::Intrinsic::umin, value, most);
  Value* least = toSigned ? s.b.CreateNot(most) : s.constantLike(value, 0);
  return s.b.CreateBinaryIntrinsic(llvm::Intrinsic::smax,
                                   s.b.CreateBinaryIntrinsic(llvm::Intrinsic::smin, value, most), least);
}

Rounding roundingOf(const Statement& s) {
  if (s.which({"rz", "rzi"})) return Rounding::Zero;
  if (s.which({"rm", "rmi"})) return Rounding::Down;
  return s.which({"rp", "rpi"}) ? Rounding::Up : Rounding::Nearest;
}

Value* widenFloat(Statement& s, Value* value, ptx::Type type) {
  Builder& b = s.b;
  if (type == ptx::kF16) return b.CreateFPExt(b.CreateBitCast(value, b.getHalfTy()), b.getFloatTy());
  if (type.kind == TypeKind::BFloat) value = b.CreateShl(b.CreateZExt(value, b.getInt32Ty()), 16);
  return b.CreateBitCast(value, type == ptx::kF64 ? b.getDoubleTy() : b.getFloatTy());
}

Value* redirect(Statement& s, Value* bits, Value* above, Value* below, Rounding rounding) {
  Builder& b = s.b;
  if (rounding == Rounding::Nearest) return bits;
  Value* truncated = b.CreateSub(bits, b.CreateZExt(above, bits->getType()));
  Value* inexact = b.CreateOr(above, below);
  if (rounding == Rounding::Zero) return truncated;
  if (rounding == Rounding::Odd) return b.CreateOr(truncated, b.CreateZExt(inexact, bits->getType()));
  Value* outward = rounding == Rounding::Down ? b.CreateIsNeg(bits) : b.CreateIsNotNeg(bits);
  return b.CreateAdd(truncated, b.CreateZExt(b.CreateAnd(inexact, outward), bits->getType()));
}

Value* narrowFloat(Statement& s, Value* value, ptx::Type type, Rounding rounding) {
  Builder& b = s.b;
  if (type.bits >= value->getType()->getPrimitiveSizeInBits()) return b.CreateFPExt(value, s.typeOf(type));
  if (type.bits < 32) value = narrowFloat(s, value, ptx::kF32, Rounding::Odd);
  Value* bits = roundToNearest(s, value, type);
  if (rounding != Rounding::Nearest) {
    Value* rounded = magnitude(b, b.CreateFPExt(widenFloat(s, bits, type), value->getType()));
    Value* exact = magnitude(b, value);
    bits = redirect(s, bits, b.CreateFCmpOGT(rounded, exact), b.CreateFCmpOLT(rounded, exact), rounding);
  }
  return b.CreateBitCast(bits, s.typeOf(type));
}

Value* floatInput(Statement& s, Value* value, ptx::Type type) {
  return widenFloat(s, flushToZero(s, value, type), type);
}

Value* floatResult(Statement& s, Value* value, ptx::Type type, Rounding rounding) {
  Builder& b = s.b;
  Value* zero = floatLike(value, 0);
  if (s.has("relu")) value = b.CreateSelect(b.CreateFCmpOLE(value, zero), zero, value);
  if (s.has("sat")) {
    Value* one = floatLike(value, 1);
    value = b.CreateSelect(b.CreateFCmpOGT(value, zero), value, zero);
    value = b.CreateSelect(b.CreateFCmpOLT(value, one), value, one);
  }
  if (!flushes(s, type) || type.bits >= value->getType()->getPrimitiveSizeInBits())
    return flushToZero(s, narrowFloat(s, value, type, rounding), type);
  // What counts is the result rounded to full precision, as if there were no subnormal numbers.
  Value* doubled = widenFloat(s, narrowFloat(s, b.CreateFAdd(value, value), type, rounding), type);
  Value* tiny =
      b.CreateFCmpOLT(magnitude(b, doubled), floatLike(doubled, type == ptx::kF16 ? 0x1p-13 : 0x1p-125));
  return narrowFloat(s, b.CreateSelect(tiny, b.CreateCopySign(zero, value), value), type, rounding);
}

void floatwise(Statement& s, llvm::function_ref<Value*(const Values&)> compute, Rounding rounding) {
  ptx::Type type = s.type().element();
  s.elementwise([&](const Values& elements) {
    Values inputs;
    for (auto [index, element] : llvm::enumerate(elements)) {
      bool flushed = type == ptx::kF32 && s.has("ftz") && isFlushed(s, s.operand(index + 1));
      inputs.push_back(flushed ? element : floatInput(s, element, type));
    }
    return floatResult(s, compute(inputs), type, rounding);
  });
}

}  // namespace heddle::cpu
