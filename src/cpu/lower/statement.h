// One instruction being lowered: its modifiers, and its operands as LLVM values.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <map>

#include "cpu/lower/lower.h"
#include "cpu/simt/thread_ir.h"
#include "support/error.h"

namespace heddle::cpu {

using llvm::Value;
using Values = llvm::SmallVector<Value*, 4>;

// What the instructions of one function share.
struct FunctionScope {
  const KernelSource& source;
  const KernelLayout& layout;
  const ptx::Function& function;
  const llvm::DenseMap<const ptx::Function*, llvm::Function*>& lowered;
  llvm::Function& target;

  Segment parameters;  // a kernel's
  std::map<std::pair<const ptx::Variable*, unsigned>, llvm::AllocaInst*> storage;
  std::map<uint32_t, llvm::BasicBlock*> blocks;  // by the position of their label
  llvm::BasicBlock* epilogue = nullptr;
  Value* frame = nullptr;                                       // the local address of this call's variables
  Value* stack = nullptr;                                       // holds the local address past them
  Value* accumulators = nullptr;                                // the cell of the first one
  Value* carry = nullptr;                                       // holds the flag of add.cc
  std::optional<llvm::DenseSet<const ptx::Variable*>> flushed;  // registers that hold no subnormal number
};

// Of one parameter of a device function.
constexpr uint64_t kMaxPassedBytes = 1 << 16;

// A parameter travels between functions as integers of this type, as many as it takes.
llvm::IntegerType* parameterWord(llvm::LLVMContext& context, uint64_t bytes);

class Statement {
 public:
  Statement(Builder& builder, FunctionScope& functionScope, const ptx::Instruction& source)
      : b(builder), scope(functionScope), instruction(source) {}

  bool is(std::string_view opcode) const { return instruction.opcode == opcode; }
  bool has(std::string_view modifier) const { return instruction.has(modifier); }
  // The index of the first of `choices` that is among the modifiers.
  std::optional<unsigned> which(std::initializer_list<std::string_view> choices) const;
  ptx::Type type(unsigned index = 0) const;
  ptx::Space space(unsigned index = 0) const { return instruction.space(index); }
  unsigned vectorLength() const { return instruction.vectorLength(); }

  size_t operandCount() const { return instruction.operands.size(); }
  const ptx::Operand& operand(unsigned index) const {
    if (index >= operandCount()) fail("it has too few operands");
    return instruction.operands[index];
  }
  // The members of {a, b} or of a vector register; anything else is its own only member.
  std::vector<ptx::Operand> members(const ptx::Operand& operand) const;
  std::vector<ptx::Operand> members(unsigned index, size_t expected) const;

  // f32 and f64 are LLVM's float and double. Every other type is an integer of its size.
  llvm::Type* typeOf(ptx::Type type) const;
  Value* read(const ptx::Operand& operand, ptx::Type type);
  Value* read(unsigned index, ptx::Type type) { return read(operand(index), type); }
  Value* read(unsigned index) { return read(index, type()); }
  // A value narrower than its register is extended as `type` says.
  void write(const ptx::Operand& operand, Value* value, ptx::Type type = {});
  void write(Value* value, ptx::Type type = {}) { write(operand(0), value, type); }
  // For `d` or `d|p`.
  void writePair(Value* first, Value* second);

  // Applies `compute` to the operands from 1 on: to each half of them, for a type like f16x2.
  void elementwise(llvm::function_ref<Value*(const Values&)> compute);
  Values unpack(Value* value, unsigned count);
  Value* pack(llvm::ArrayRef<Value*> parts);

  // A variable's address within its own state space, as an i64.
  Value* addressOf(const ptx::Variable& variable);
  // The generic address at which a state space starts; null for global and generic.
  Value* windowOf(ptx::Space space);
  Value* pointer(const ptx::Operand& address, ptx::Space space, unsigned bytes = 0);
  Value* pointerTo(const ptx::Variable& variable);
  Value* offsetBy(Value* pointer, uint64_t bytes) {
    return b.CreateConstGEP1_64(b.getInt8Ty(), pointer, bytes);
  }

  // This thread's cell of the register at `offset` in its warp's accumulators.
  Value* accumulatorAt(uint64_t offset);

  Values readParameter(const ptx::Operand& operand, uint64_t bytes);
  void writeParameter(const ptx::Operand& operand, llvm::ArrayRef<Value*> words);

  // Calls a LaneFunction of src/cpu/exec on `inputs`, and returns `outputs` words. With `members`, it
  // first waits for those lanes.
  Values callLanes(llvm::StringRef name, uint32_t variant, llvm::ArrayRef<Value*> inputs, unsigned outputs,
                   Value* members = nullptr);

  llvm::BasicBlock* newBlock() { return llvm::BasicBlock::Create(b.getContext(), "", &scope.target); }
  // Runs `emit` under a condition.
  void when(Value* condition, llvm::function_ref<void()> emit);

  Value* bitsOf(Value* value);
  Value* constantLike(Value* model, int64_t value);

  [[noreturn]] void fail(std::string_view reason) const;

  Builder& b;
  FunctionScope& scope;
  const ptx::Instruction& instruction;

 private:
  llvm::AllocaInst* storageOf(const ptx::Variable& variable, unsigned member);
  Value* registerOf(const ptx::Operand& operand);
};

// The value of %tid.x and its kin.
Value* readSpecialRegister(Statement& s, const ptx::Operand& operand);
inline Value* readSpecialRegister(Statement& s, std::string_view name) {
  return readSpecialRegister(s, {.kind = ptx::Operand::Kind::Special, .name = name});
}

}  // namespace heddle::cpu
