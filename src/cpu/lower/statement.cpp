#include "cpu/lower/statement.h"

#include <llvm/Demangle/Demangle.h>

#include "ptx/constants.h"

namespace heddle::cpu {

using ptx::Space;
using OperandKind = ptx::Operand::Kind;

constexpr std::string_view kMemberNames = "xyzwrgba";

llvm::IntegerType* parameterWord(llvm::LLVMContext& context, uint64_t bytes) {
  return llvm::Type::getIntNTy(context, bytes % 8 == 0 ? 64 : bytes % 4 == 0 ? 32 : 8);
}

std::optional<unsigned> Statement::which(std::initializer_list<std::string_view> choices) const {
  for (auto [index, choice] : llvm::enumerate(choices))
    if (has(choice)) return index;
  return std::nullopt;
}

ptx::Type Statement::type(unsigned index) const {
  if (auto named = instruction.type(index)) return *named;
  fail("it lacks a type");
}

std::vector<ptx::Operand> Statement::members(const ptx::Operand& whole) const {
  if (whole.kind == OperandKind::Vector) return whole.parts;
  if (!whole.isRegister() || whole.variable->vector == 1 || !whole.selector.empty()) return {whole};
  std::vector<ptx::Operand> parts(whole.variable->vector, whole);
  for (size_t i = 0; i < parts.size(); ++i) parts[i].selector = kMemberNames.substr(i, 1);
  return parts;
}

std::vector<ptx::Operand> Statement::members(unsigned index, size_t expected) const {
  std::vector<ptx::Operand> parts = members(operand(index));
  if (parts.size() != expected) fail(format("operand {} must have {} elements", index + 1, expected));
  return parts;
}

llvm::Type* Statement::typeOf(ptx::Type type) const {
  if (type == ptx::kF32) return b.getFloatTy();
  if (type == ptx::kF64) return b.getDoubleTy();
  return b.getIntNTy(type.totalBits());
}

llvm::AllocaInst* Statement::storageOf(const ptx::Variable& variable, unsigned member) {
  llvm::AllocaInst*& slot = scope.storage[{&variable, member}];
  if (slot) return slot;
  Builder entry(&scope.target.getEntryBlock(), scope.target.getEntryBlock().begin());
  entry.SetCurrentDebugLocation({});
  if (variable.space == Space::Register) {
    slot = entry.CreateAlloca(b.getIntNTy(variable.type.totalBits()));
    entry.CreateStore(llvm::Constant::getNullValue(slot->getAllocatedType()), slot);
  } else {
    if (variable.bytes() > kMaxPassedBytes) fail(format("the parameter `{}` is too large", variable.name));
    slot = entry.CreateAlloca(llvm::ArrayType::get(b.getInt8Ty(), variable.bytes()));
    slot->setAlignment(llvm::Align(16));
    entry.CreateMemSet(slot, entry.getInt8(0), variable.bytes(), slot->getAlign());
  }
  return slot;
}

Value* Statement::accumulatorAt(uint64_t offset) {
  if (!scope.accumulators) {
    Builder entry(&scope.target.getEntryBlock(), scope.target.getEntryBlock().begin());
    entry.SetCurrentDebugLocation({});
    auto scaled = [&](Value* index, uint64_t bytes) {
      return entry.CreateMul(entry.CreateZExt(index, b.getInt64Ty()), b.getInt64(bytes));
    };
    Value* all = emitBlockField(entry, b.getPtrTy(), offsetof(BlockState, accumulators));
    Value* warp = entry.CreatePtrAdd(
        all, scaled(entry.CreateLShr(threadArgument(entry), 5), scope.layout.accumulators.end()));
    scope.accumulators = entry.CreatePtrAdd(warp, scaled(emitLane(entry), 4));
  }
  return offsetBy(scope.accumulators, offset);
}

Value* Statement::registerOf(const ptx::Operand& named) {
  if (const Segment& accumulators = scope.layout.accumulators; accumulators.contains(*named.variable))
    return accumulatorAt(accumulators.offset(*named.variable));
  if (named.variable->vector == 1) return storageOf(*named.variable, 0);
  size_t member = named.selector.size() == 1 ? kMemberNames.find(named.selector) : std::string_view::npos;
  if (member == std::string_view::npos) fail(format("`{}` is a vector", named.name));
  return storageOf(*named.variable, member % 4);
}

Value* Statement::read(const ptx::Operand& source, ptx::Type type) {
  llvm::IntegerType* integer = b.getIntNTy(type.totalBits());
  Value* bits = nullptr;
  switch (source.kind) {
    case OperandKind::Integer:
    case OperandKind::Single:
    case OperandKind::Double:
      bits = type == ptx::kPred ? b.getInt1(source.value != 0) : b.getInt64(ptx::constantBits(source, type));
      break;
    case OperandKind::Variable:
      if (source.isRegister()) {
        bits = b.CreateLoad(b.getIntNTy(source.variable->type.totalBits()), registerOf(source));
      } else {
        bits = addressOf(*source.variable);
      }
      if (source.value) bits = b.CreateAdd(bits, constantLike(bits, source.value));
      if (source.negated) bits = type == ptx::kPred ? b.CreateNot(bits) : b.CreateNeg(bits);
      break;
    case OperandKind::Special: bits = readSpecialRegister(*this, source); break;
    case OperandKind::Function: bits = b.getInt64(functionAddress(*source.function)); break;
    default: fail("an operand is not a value");
  }
  return b.CreateBitCast(b.CreateZExtOrTrunc(bits, integer), typeOf(type));
}

void Statement::write(const ptx::Operand& destination, Value* value, ptx::Type type) {
  if (destination.kind == OperandKind::Sink) return;
  if (destination.kind == OperandKind::Special) fail(format("`{}` is not declared", destination.name));
  if (!destination.isRegister()) fail("its destination is not a register");
  llvm::Type* held = b.getIntNTy(destination.variable->type.totalBits());
  b.CreateStore(b.CreateIntCast(bitsOf(value), held, type.isSigned()), registerOf(destination));
}

void Statement::writePair(Value* first, Value* second) {
  if (operand(0).kind != OperandKind::Pair) return write(first);
  write(operand(0).parts[0], first);
  write(operand(0).parts[1], second);
}

void Statement::elementwise(llvm::function_ref<Value*(const Values&)> compute) {
  llvm::SmallVector<Values, 2> inputs(type().packed);
  for (unsigned i = 1; i < operandCount(); ++i)
    for (auto [input, part] : llvm::zip(inputs, unpack(read(i), inputs.size()))) input.push_back(part);
  Values results;
  for (const Values& input : inputs) results.push_back(compute(input));
  write(pack(results), type());
}

Values Statement::unpack(Value* value, unsigned count) {
  if (count == 1) return {value};
  value = bitsOf(value);
  unsigned width = value->getType()->getIntegerBitWidth() / count;
  Values parts;
  for (unsigned i = 0; i < count; ++i)
    parts.push_back(b.CreateTrunc(b.CreateLShr(value, i * width), b.getIntNTy(width)));
  return parts;
}

Value* Statement::pack(llvm::ArrayRef<Value*> parts) {
  if (parts.size() == 1) return parts[0];
  unsigned width = parts[0]->getType()->getPrimitiveSizeInBits();
  Value* whole = b.getIntN(width * parts.size(), 0);
  for (auto [i, part] : llvm::enumerate(parts))
    whole = b.CreateOr(b.CreateShl(b.CreateZExt(bitsOf(part), whole->getType()), i * width), whole);
  return whole;
}

Value* Statement::addressOf(const ptx::Variable& variable) {
  const Segment& frame = scope.layout.frames.at(&scope.function);
  if (frame.contains(variable))
    return b.CreateZExt(b.CreateAdd(scope.frame, b.getInt32(frame.offset(variable))), b.getInt64Ty());
  for (const Segment* segment : {&scope.layout.shared, &std::as_const(scope.parameters)})
    if (segment->contains(variable)) return b.getInt64(segment->offset(variable));
  if (!scope.source.data.contains(variable))
    fail(
        format("`{}` has no address here, or is defined in no linked module", llvm::demangle(variable.name)));
  Value* offset = b.getInt64(scope.source.data.offset(variable));
  if (variable.space == Space::Constant) return offset;
  return b.CreateAdd(b.CreatePtrToInt(windowOf(Space::Constant), b.getInt64Ty()), offset);
}

Value* Statement::windowOf(Space space) {
  switch (space) {
    case Space::Constant: return emitBlockField(b, b.getPtrTy(), offsetof(BlockState, data));
    case Space::Shared: return emitBlockField(b, b.getPtrTy(), offsetof(BlockState, shared));
    case Space::Parameter:
      if (scope.function.kernel) return emitBlockField(b, b.getPtrTy(), offsetof(BlockState, parameters));
      [[fallthrough]];
    case Space::Local:
      return emitMarker(b, Marker::LocalBase, b.getPtrTy(), {blockArgument(b), threadArgument(b)});
    default: return nullptr;
  }
}

Value* Statement::pointerTo(const ptx::Variable& variable) {
  if (variable.space == Space::Parameter && !scope.parameters.contains(variable)) {
    if (!scope.layout.frames.at(&scope.function).contains(variable)) return storageOf(variable, 0);
  }
  Value* window = windowOf(variable.space);
  return window ? b.CreatePtrAdd(window, addressOf(variable))
                : b.CreateIntToPtr(addressOf(variable), b.getPtrTy());
}

Value* Statement::pointer(const ptx::Operand& address, Space space, unsigned bytes) {
  if (address.kind != OperandKind::Address) fail("an operand is not an address");
  const ptx::Operand& base = address.parts[0];
  if (base.variable && !base.isRegister()) {
    Value* start = pointerTo(*base.variable);
    if (llvm::isa<llvm::AllocaInst>(start) &&
        (address.value < 0 || address.value + uint64_t{bytes} > base.variable->bytes()))
      fail(format("it reaches outside the parameter `{}`", base.name));
    return offsetBy(start, address.value);
  }
  Value* window = windowOf(space);
  if (!window) return offsetBy(b.CreateIntToPtr(read(base, ptx::kB64), b.getPtrTy()), address.value);
  // Signed, so that a lane just before the window is still next to its neighbours.
  Value* offset = b.CreateSExt(read(base, ptx::kB32), b.getInt64Ty());
  return offsetBy(b.CreatePtrAdd(window, offset), address.value);
}

Values Statement::readParameter(const ptx::Operand& source, uint64_t bytes) {
  llvm::IntegerType* word = parameterWord(b.getContext(), bytes);
  unsigned wordBytes = word->getBitWidth() / 8;
  if (!source.variable || source.variable->space != Space::Parameter) {
    if (bytes == 0 || bytes > 16) fail("an argument does not fit its parameter");
    return unpack(read(source, ptx::kB32.withBits(bytes * 8)), bytes / wordBytes);
  }
  if (source.variable->bytes() != bytes) fail(format("`{}` does not fit its parameter", source.name));
  Value* start = pointerTo(*source.variable);
  Values words;
  for (uint64_t at = 0; at < bytes; at += wordBytes)
    words.push_back(b.CreateAlignedLoad(word, offsetBy(start, at), llvm::Align(1)));
  return words;
}

void Statement::writeParameter(const ptx::Operand& destination, llvm::ArrayRef<Value*> words) {
  if (words.empty()) return;
  if (!destination.variable || destination.variable->space != Space::Parameter)
    return write(destination, pack(words));
  unsigned wordBytes = words[0]->getType()->getIntegerBitWidth() / 8;
  if (destination.variable->bytes() != words.size() * wordBytes)
    fail(format("`{}` does not fit the result", destination.name));
  Value* start = pointerTo(*destination.variable);
  for (auto [i, word] : llvm::enumerate(words))
    b.CreateAlignedStore(word, offsetBy(start, i * wordBytes), llvm::Align(1));
}

Values Statement::callLanes(llvm::StringRef name, uint32_t variant, llvm::ArrayRef<Value*> inputs,
                            unsigned outputs, Value* members) {
  Values arguments;
  if (members) arguments.push_back(members);
  arguments.append({laneFunction(*scope.target.getParent(), name), b.getInt32(variant)});
  for (Value* input : inputs) {
    if (input->getType()->isPointerTy()) input = b.CreatePtrToInt(input, b.getInt64Ty());
    input = bitsOf(input);
    if (input->getType()->isIntegerTy(64))
      arguments.append(unpack(input, 2));
    else
      arguments.push_back(b.CreateZExt(input, b.getInt32Ty()));
  }
  llvm::Type* result =
      llvm::StructType::get(b.getContext(), llvm::SmallVector<llvm::Type*>(outputs, b.getInt32Ty()));
  Value* call = emitMarker(b, members ? Marker::WarpCall : Marker::LaneCall, result, arguments);
  Values words;
  for (unsigned i = 0; i < outputs; ++i) words.push_back(b.CreateExtractValue(call, i));
  return words;
}

void Statement::when(Value* condition, llvm::function_ref<void()> emit) {
  llvm::BasicBlock *then = newBlock(), *after = newBlock();
  b.CreateCondBr(condition, then, after);
  b.SetInsertPoint(then);
  emit();
  if (!b.GetInsertBlock()->getTerminator()) b.CreateBr(after);
  b.SetInsertPoint(after);
}

Value* Statement::bitsOf(Value* value) {
  return b.CreateBitCast(value, b.getIntNTy(value->getType()->getPrimitiveSizeInBits()));
}

Value* Statement::constantLike(Value* model, int64_t value) {
  return b.getInt(llvm::APInt(64, value).sextOrTrunc(model->getType()->getIntegerBitWidth()));
}

void Statement::fail(std::string_view reason) const {
  SourceLocation source = scope.function.locate(instruction);
  throw Error("the CPU device cannot run `{}` at {}PTX line {}: {}", instruction.spelling(),
              source.line ? format("{}:{}, ", source.file, source.line) : "", instruction.line, reason);
}

}  // namespace heddle::cpu
