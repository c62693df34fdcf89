// Barriers, mbarrier objects and warp collectives.
#include "cpu/abi/lane_functions.h"
#include "cpu/lower/forms.h"

namespace heddle::cpu {
namespace {

Value* emitBarrier(Statement& s, unsigned first, size_t operands, Value* predicate) {
  Value* id = s.b.CreateAnd(s.read(first, ptx::kB32), kNamedBarriers - 1);
  Value* count = operands > 1 ? s.read(first + 1, ptx::kB32) : s.b.getInt32(0);
  if (s.has("arrive")) return emitMarker(s.b, Marker::Arrive, s.b.getVoidTy(), {id, count});
  return emitMarker(s.b, Marker::Barrier, s.b.getInt32Ty(), {id, count, predicate});
}

void lowerBarrier(Statement& s) { emitBarrier(s, 0, s.operandCount(), s.b.getFalse()); }

void lowerBarrierReduction(Statement& s) {
  Value* predicate = s.read(s.operandCount() - 1, ptx::kPred);
  Value* count = emitBarrier(s, 1, s.operandCount() - 2, s.has("and") ? s.b.CreateNot(predicate) : predicate);
  s.write(s.has("popc") ? count : s.has("and") ? s.b.CreateIsNull(count) : s.b.CreateIsNotNull(count));
}

Value* activeMask(Statement& s) { return emitMarker(s.b, Marker::ActiveMask, s.b.getInt32Ty()); }

// The forms without .sync, from before sm_70, involve whichever lanes are running together.
Value* memberMask(Statement& s) {
  return s.has("sync") ? s.read(s.operandCount() - 1, ptx::kB32) : activeMask(s);
}

Value* emitBallot(Statement& s, Value* members, Value* predicate) {
  return s.b.CreateAnd(emitMarker(s.b, Marker::Ballot, s.b.getInt32Ty(), {members, predicate}), members);
}

void lowerShuffle(Statement& s) {
  Builder& b = s.b;
  Value *lane = emitLane(b), *step = b.CreateAnd(s.read(2, ptx::kB32), 31), *control = s.read(3, ptx::kB32);
  Value* segment = b.CreateAnd(b.CreateLShr(control, 8), 31);
  Value *within = b.CreateXor(segment, 31), *first = b.CreateAnd(lane, segment);
  Value* bound = b.CreateOr(first, b.CreateAnd(control, within));
  Value* source = s.has("up")     ? b.CreateSub(lane, step)
                  : s.has("down") ? b.CreateAdd(lane, step)
                  : s.has("bfly") ? b.CreateXor(lane, step)
                                  : b.CreateOr(first, b.CreateAnd(step, within));
  Value* valid = s.has("up") ? b.CreateICmpSGE(source, bound) : b.CreateICmpSLE(source, bound);
  s.writePair(emitMarker(b, Marker::Shuffle, b.getInt32Ty(),
                         {memberMask(s), s.read(1, ptx::kB32), b.CreateSelect(valid, source, lane)}),
              valid);
}

void lowerVote(Statement& s) {
  Builder& b = s.b;
  Value *members = memberMask(s), *predicate = s.read(1, ptx::kPred);
  auto nobody = [&](Value* with) { return b.CreateIsNull(emitBallot(s, members, with)); };
  if (s.has("ballot")) return s.write(emitBallot(s, members, predicate));
  if (s.has("any")) return s.write(b.CreateNot(nobody(predicate)));
  Value* all = nobody(b.CreateNot(predicate));
  s.write(s.has("all") ? all : b.CreateOr(all, nobody(predicate)));
}

void lowerMatch(Statement& s) {
  Values found = s.callLanes("match", 0, s.b.CreateZExt(s.read(1), s.b.getInt64Ty()), 2, memberMask(s));
  if (s.has("any")) return s.write(found[0]);
  Value* all = s.b.CreateICmpEQ(found[0], found[1]);
  s.writePair(s.b.CreateSelect(all, found[0], s.b.getInt32(0)), all);
}

void lowerWarpReduction(Statement& s) {
  using enum Reduction;
  bool isSigned = s.type().isSigned();
  const Reduction reductions[] = {
      Add, isSigned ? MinSigned : MinUnsigned, isSigned ? MaxSigned : MaxUnsigned, And, Or, Xor};
  Reduction reduction = reductions[*s.which({"add", "min", "max", "and", "or", "xor"})];
  s.write(s.callLanes("reduce", static_cast<uint32_t>(reduction), s.read(1), 1, memberMask(s))[0]);
}

void lowerElect(Statement& s) {
  Value* present = emitBallot(s, memberMask(s), s.b.getTrue());
  Value* leader = s.b.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, present, s.b.getFalse());
  s.writePair(leader, s.b.CreateICmpEQ(leader, emitLane(s.b)));
}

Values updateBarrierObject(Statement& s, BarrierObjectOperation operation, unsigned address,
                           Value* argument) {
  return s.callLanes("mbarrier", static_cast<uint32_t>(operation),
                     {s.pointer(s.operand(address), s.space()), argument}, 2);
}

void lowerObjectArrive(Statement& s) {
  Value* count = s.operandCount() > 2 ? s.read(2, ptx::kB32) : s.b.getInt32(1);
  if (s.has("expect_tx"))
    updateBarrierObject(s, BarrierObjectOperation::Expect, 1, std::exchange(count, s.b.getInt32(1)));
  auto operation = s.has("arrive") ? BarrierObjectOperation::Arrive : BarrierObjectOperation::ArriveAndDrop;
  s.write(s.pack(updateBarrierObject(s, operation, 1, count)));
}

void lowerObjectTest(Statement& s) {
  Value* parity = s.has("parity")
                      ? s.read(2, ptx::kB32)
                      : s.b.CreateTrunc(s.b.CreateLShr(s.read(2, ptx::kB64), 63), s.b.getInt32Ty());
  Value* complete = updateBarrierObject(s, BarrierObjectOperation::Test, 1, parity)[0];
  if (s.has("try_wait"))
    s.when(s.b.CreateIsNull(complete), [&] { emitPoll(s.b, Awaited::BarrierObject); });
  else
    llvm::cast<llvm::Instruction>(llvm::cast<llvm::User>(complete)->getOperand(0))
        ->setMetadata(kObservesOthers, llvm::MDNode::get(s.b.getContext(), {}));
  s.write(s.b.CreateIsNotNull(complete));
}

template <BarrierObjectOperation operation>
void lowerObjectUpdate(Statement& s) {
  updateBarrierObject(s, operation, 0, s.operandCount() > 1 ? s.read(1, ptx::kB32) : s.b.getInt32(1));
}

constexpr Form kSynchronizeForms[] = {
    {"bar|barrier{.cta}.sync{.aligned} id{,count}", lowerBarrier},
    {"bar|barrier{.cta}.arrive{.aligned} id,count", lowerBarrier},
    {"bar|barrier{.cta}.red.popc|and|or{.aligned}.u32|pred d,id{,count},p", lowerBarrierReduction},
    {"bar.warp.sync members",
     [](Statement& s) { emitMarker(s.b, Marker::SyncWarp, s.b.getVoidTy(), memberMask(s)); }},
    {"activemask.b32 d", [](Statement& s) { s.write(activeMask(s)); }},
    {"shfl.sync.up|down|bfly|idx.b32 d,a,b,c,members", lowerShuffle},
    {"shfl.up|down|bfly|idx.b32 d,a,b,c", lowerShuffle},
    {"vote.sync.all|any|uni|ballot.pred|b32 d,a,members", lowerVote},
    {"vote.all|any|uni|ballot.pred|b32 d,a", lowerVote},
    {"match.any|all.sync.b32|b64 d,a,members", lowerMatch},
    {"redux.sync.add|min|max|and|or|xor.u32|s32|b32 d,a,members", lowerWarpReduction},
    {"elect.sync d,members", lowerElect},
    {"setmaxnreg.inc|dec.sync.aligned.u32 count", lowerNothing},
    // PTX lets a sleep be as short as zero. The fence marks a loop around it as one that waits for others.
    {"nanosleep.u32 t",
     [](Statement& s) { s.b.CreateFence(llvm::AtomicOrdering::Acquire, llvm::SyncScope::SingleThread); }},

    {"mbarrier.init{.$shared}.b64 [a],count", lowerObjectUpdate<BarrierObjectOperation::Initialize>},
    {"mbarrier.inval{.$shared}.b64 [a]", lowerNothing},
    {"mbarrier.expect_tx{.$sem}{.$scope}{.$shared}.b64 [a],bytes",
     lowerObjectUpdate<BarrierObjectOperation::Expect>},
    {"mbarrier.complete_tx{.$sem}{.$scope}{.$shared}.b64 [a],bytes",
     lowerObjectUpdate<BarrierObjectOperation::Complete>},
    {"mbarrier.arrive|arrive_drop{.expect_tx|noComplete}{.$sem}{.$scope}{.$shared}.b64 state,[a]{,count}",
     lowerObjectArrive},
    {"mbarrier.test_wait|try_wait{.parity}{.$sem}{.$scope}{.$shared}.b64 p,[a],state{,time}",
     lowerObjectTest},
    {"mbarrier.pending_count.b64 d,state",
     [](Statement& s) { s.write(s.b.CreateAnd(s.read(1), (1 << 20) - 1)); }},
    // Copies are already done, so without .noinc the count goes up and straight down again.
    {"cp.async.mbarrier.arrive.noinc{.$shared}.b64 [a]", lowerObjectUpdate<BarrierObjectOperation::Arrive>},
    {"cp.async.mbarrier.arrive{.$shared}.b64 [a]", lowerNothing},
};

}  // namespace

std::span<const Form> synchronizeForms() { return kSynchronizeForms; }

}  // namespace heddle::cpu
