// Clusters: their barrier, and the shared memory of their other blocks. That needs no instructions of its
// own, since its addresses are offsets from this block's window and all the blocks run on one core.
#include "cpu/abi/lane_functions.h"
#include "cpu/lower/forms.h"

namespace heddle::cpu {
namespace {

constexpr unsigned kWindowBits = std::countr_zero(kSharedWindowBytes);

Values callClusterBarrier(Statement& s, ClusterBarrierOperation operation, unsigned outputs) {
  return s.callLanes("clusterBarrier", static_cast<uint32_t>(operation), {}, outputs);
}

void lowerClusterArrive(Statement& s) {
  if (s.scope.source.clustered) callClusterBarrier(s, ClusterBarrierOperation::Arrive, 0);
}

// Cooperative groups reach this from any thread_group::sync, so a lone block keeps its cheap barrier.
void lowerClusterWait(Statement& s) {
  Builder& b = s.b;
  if (!s.scope.source.clustered) {
    emitMarker(b, Marker::Barrier, b.getInt32Ty(), {b.getInt32(0), b.getInt32(0), b.getFalse()});
    return;
  }
  llvm::BasicBlock *waiting = s.newBlock(), *after = s.newBlock();
  b.CreateBr(waiting);
  b.SetInsertPoint(waiting);
  // Before the test, so that the last lane to arrive leaves with the others.
  emitPoll(b, Awaited::Cluster);
  b.CreateCondBr(b.CreateIsNull(callClusterBarrier(s, ClusterBarrierOperation::Test, 1)[0]), waiting, after);
  b.SetInsertPoint(after);
}

// How many ranks after this block the one that owns the address comes.
Value* ranksToOwner(Statement& s) {
  Value* offset = s.read(1, ptx::kB64);
  if (s.space() == ptx::Space::Generic)
    offset = s.b.CreateSub(offset, s.b.CreatePtrToInt(s.windowOf(ptx::Space::Shared), s.b.getInt64Ty()));
  return s.b.CreateAShr(s.b.CreateTrunc(offset, s.b.getInt32Ty()), kWindowBits);
}

Value* rankOfOwner(Statement& s) {
  return s.b.CreateAdd(ranksToOwner(s), readSpecialRegister(s, "%cluster_ctarank"));
}

void lowerMapAddress(Statement& s) {
  Builder& b = s.b;
  Value* distance = b.CreateShl(b.CreateSub(s.read(2, ptx::kB32), rankOfOwner(s)), kWindowBits);
  s.write(b.CreateAdd(s.read(1), b.CreateSExt(distance, s.typeOf(s.type()))));
}

// st.async and red.async are the ordinary instruction, done at once, and then the mbarrier's update.
void lowerSignallingAccess(Statement& s) {
  ptx::Instruction plain = s.instruction;
  std::erase_if(plain.modifiers, [](auto each) { return each == "async" || each.starts_with("mbarrier"); });
  plain.operands.pop_back();
  Statement access(s.b, s.scope, plain);
  formOf(access).lower(access);
  s.callLanes("mbarrier", static_cast<uint32_t>(BarrierObjectOperation::Complete),
              {s.pointer(s.operand(2), s.space()), s.b.getInt32(s.type().bytes() * s.vectorLength())}, 0);
}

constexpr Form kClusterForms[] = {
    {"barrier.cluster.arrive{.release|relaxed}{.aligned}", lowerClusterArrive},
    {"barrier.cluster.wait{.acquire}{.aligned}", lowerClusterWait},
    {"mapa{.shared::cluster}.u32|u64 d,a,rank", lowerMapAddress},
    {"getctarank{.shared::cluster}.u32|u64 d,a", [](Statement& s) { s.write(rankOfOwner(s)); }},
    {"st.async{.weak}{.shared::cluster}.mbarrier::complete_tx::bytes{.v2|v4}.b32|b64|$word|f32|f64 "
     "[a],b,[object]",
     lowerSignallingAccess},
    {"red.async.relaxed.cluster{.shared::cluster}.mbarrier::complete_tx::bytes.add|and|or|xor|inc|dec|min|"
     "max.b32|$word [a],b,[object]",
     lowerSignallingAccess},
};

}  // namespace

std::span<const Form> clusterForms() { return kClusterForms; }

}  // namespace heddle::cpu
