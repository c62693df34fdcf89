// The IR of one thread, which lowering writes and the passes here turn into a block.
//
// Every function's first two parameters are the BlockState and the thread's index in its block. Whatever
// involves other threads is a call to a marker, which each schedule expands in its own way.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

#include "cpu/abi/probe.h"

namespace heddle::cpu {

using Builder = llvm::IRBuilder<>;

enum class Marker {
  LocalBase,   // ptr (block, thread)
  Exit,        // void (): ends the thread from inside a call
  Barrier,     // i32 (id, count or 0, i1 predicate): how many threads' predicates were true
  Arrive,      // void (id, count)
  Poll,        // void (Awaited): the thread is waiting for another one
  ActiveMask,  // i32 ()

  // These wait for the lanes of their first operand.
  SyncWarp,  // void (members)
  Shuffle,   // i32 (members, value, source lane)
  Ballot,    // i32 (members, i1 predicate)
  WarpCall,  // {i32...} (members, LaneFunction, variant, words...)

  // Needs no other lane, but serves all the running ones in one call.
  LaneCall,  // {i32...} (LaneFunction, variant, words...)

  // Tells an observer, once for all the running lanes.
  Probe,  // void (site, ProbeMoment, i64 operands...)

  // The wide schedule's own.
  Yield,       // void (): lets the block's other groups catch up
  Suspend,     // void (site)
  PhaseState,  // ptr ()

  // What remains for the widener, acting on the lanes of a group that are running.
  GroupBallot,    // i32 (i1 predicate)
  GroupShuffle,   // T (T value, source lane)
  GroupCall,      // void (function, uniform arguments...): calls it once
  GroupFirst,     // T (T value): the first running lane's
  GroupComplete,  // i1 (): whether every lane is running
};

llvm::CallInst* emitMarker(Builder& b, Marker marker, llvm::Type* result,
                           llvm::ArrayRef<llvm::Value*> arguments = {});
void emitProbe(Builder& b, uint32_t site, ProbeMoment moment, llvm::ArrayRef<llvm::Value*> operands);
std::optional<Marker> markerOf(const llvm::Value* value);

inline bool isCollective(Marker marker) { return marker >= Marker::SyncWarp && marker <= Marker::WarpCall; }

// A barrier, collective, poll or volatile access: its effect depends on how threads are scheduled.
bool isScheduleSensitive(const llvm::Instruction& instruction);

// What a program can tell the lanes' order by: volatile accesses, the active mask, and output.
bool needsLanesInStep(const llvm::Instruction& instruction);

bool isPrintf(const llvm::Instruction& instruction);
bool isPrefetch(const llvm::Instruction& instruction);

// Whether `value` loads the field of the BlockState at `offset`.
bool isBlockField(const llvm::Value* value, size_t offset);

// Marks a call whose result other threads change, so that a loop around it is known to be polling.
constexpr llvm::StringLiteral kObservesOthers = "heddle.observes";

llvm::SmallVector<llvm::CallInst*> markerCalls(llvm::Function& function);

inline llvm::Value* blockArgument(Builder& b) { return b.GetInsertBlock()->getParent()->getArg(0); }
inline llvm::Value* threadArgument(Builder& b) { return b.GetInsertBlock()->getParent()->getArg(1); }
inline llvm::Value* emitLane(Builder& b) { return b.CreateAnd(threadArgument(b), kWarpSize - 1); }

// A load of memory that does not change while the block runs, and may be moved freely.
llvm::LoadInst* emitInvariantLoad(Builder& b, llvm::Type* type, llvm::Value* pointer);
llvm::LoadInst* emitBlockField(Builder& b, llvm::Type* type, size_t offset);

// A function of src/cpu/exec, by the name in its table.
llvm::FunctionCallee runtimeFunction(llvm::Module& module, llvm::StringRef name, llvm::FunctionType* type);
llvm::CallInst* emitRuntimeCall(Builder& b, llvm::StringRef name, llvm::Type* result,
                                llvm::ArrayRef<llvm::Value*> arguments);
void emitPoll(Builder& b, Awaited awaited);
void emitAbort(Builder& b, Abort reason);  // ends the basic block
llvm::Constant* laneFunction(llvm::Module& module, llvm::StringRef name);
constexpr llvm::StringLiteral kRuntimePrefix = "heddle_";

}  // namespace heddle::cpu
