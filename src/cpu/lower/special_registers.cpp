#include "cpu/lower/statement.h"

namespace heddle::cpu {
namespace {

Value* blockWord(Statement& s, size_t offset) { return emitBlockField(s.b, s.b.getInt32Ty(), offset); }

Value* blockIndex(Statement& s, unsigned axis) {
  return blockWord(s, offsetof(BlockState, index) + 4 * axis);
}
Value* gridSize(Statement& s, unsigned axis) {
  return blockWord(s, offsetof(BlockState, gridSize) + 4 * axis);
}
Value* clusterSize(Statement& s, unsigned axis) {
  return blockWord(s, offsetof(BlockState, clusterSize) + 4 * axis);
}
Value* indexInCluster(Statement& s, unsigned axis) {
  return s.b.CreateURem(blockIndex(s, axis), clusterSize(s, axis));
}

Value* blockSize(Statement& s, unsigned axis) {
  Dim3 block = s.scope.source.block;
  return s.b.getInt32(axis == 0 ? block.x : axis == 1 ? block.y : block.z);
}

Value* threadIndex(Statement& s, unsigned axis) {
  Value* index = threadArgument(s.b);
  for (unsigned lower = 0; lower < axis; ++lower) index = s.b.CreateUDiv(index, blockSize(s, lower));
  return s.b.CreateURem(index, blockSize(s, axis));
}

Value* rankInCluster(Statement& s, unsigned axis) {
  if (axis == 2) return indexInCluster(s, axis);
  return s.b.CreateAdd(indexInCluster(s, axis),
                       s.b.CreateMul(clusterSize(s, axis), rankInCluster(s, axis + 1)));
}

Value* blocksInCluster(Statement& s, unsigned) {
  return s.b.CreateMul(s.b.CreateMul(clusterSize(s, 0), clusterSize(s, 1)), clusterSize(s, 2));
}

Value* shiftByLane(Statement& s, int32_t pattern) {
  return s.b.CreateShl(s.b.getInt32(pattern), emitLane(s.b));
}

// The device's clock ticks once a nanosecond. A loop that waits for it lets other threads run, so that their
// waits overlap as on a GPU.
Value* nanoseconds(Statement& s, unsigned) {
  Values words = s.callLanes("clock", 0, {}, 2);
  llvm::cast<llvm::Instruction>(llvm::cast<llvm::ExtractValueInst>(words[0])->getAggregateOperand())
      ->setMetadata(kObservesOthers, llvm::MDNode::get(s.b.getContext(), {}));
  return s.pack(words);
}
Value* nanosecondsHigh(Statement& s, unsigned) { return s.b.CreateLShr(nanoseconds(s, 0), 32); }

Value* dynamicSharedBytes(Statement& s, unsigned) {
  return blockWord(s, offsetof(BlockState, dynamicSharedBytes));
}

struct SpecialRegister {
  std::string_view name;
  Value* (*read)(Statement& s, unsigned axis);
};

constexpr SpecialRegister kSpecialRegisters[] = {
    {"%tid", threadIndex},
    {"%ntid", blockSize},
    {"%ctaid", blockIndex},
    {"%nctaid", gridSize},
    {"%gridid", [](Statement& s, unsigned) { return blockWord(s, offsetof(BlockState, gridNumber)); }},
    {"%laneid", [](Statement& s, unsigned) { return emitLane(s.b); }},
    {"%warpid", [](Statement& s, unsigned) { return s.b.CreateLShr(threadArgument(s.b), 5); }},
    {"%nwarpid", [](Statement& s, unsigned) -> Value* { return s.b.getInt32(64); }},
    {"%smid", [](Statement& s, unsigned) { return blockWord(s, offsetof(BlockState, worker)); }},
    {"%nsmid", [](Statement& s, unsigned) { return blockWord(s, offsetof(BlockState, workers)); }},
    {"%lanemask_eq", [](Statement& s, unsigned) { return shiftByLane(s, 1); }},
    {"%lanemask_ge", [](Statement& s, unsigned) { return shiftByLane(s, -1); }},
    {"%lanemask_gt", [](Statement& s, unsigned) { return shiftByLane(s, -2); }},
    {"%lanemask_lt", [](Statement& s, unsigned) { return s.b.CreateNot(shiftByLane(s, -1)); }},
    {"%lanemask_le", [](Statement& s, unsigned) { return s.b.CreateNot(shiftByLane(s, -2)); }},
    {"%clock", nanoseconds},
    {"%clock64", nanoseconds},
    {"%clock_hi", nanosecondsHigh},
    {"%globaltimer", nanoseconds},
    {"%globaltimer_lo", nanoseconds},
    {"%globaltimer_hi", nanosecondsHigh},
    {"%dynamic_smem_size", dynamicSharedBytes},
    {"%total_smem_size",
     [](Statement& s, unsigned) {
       return s.b.CreateAdd(dynamicSharedBytes(s, 0), s.b.getInt32(s.scope.layout.staticSharedBytes));
     }},
    {"%cluster_nctaid", clusterSize},
    {"%cluster_ctaid", indexInCluster},
    {"%cluster_ctarank", rankInCluster},
    {"%cluster_nctarank", blocksInCluster},
    {"%clusterid",
     [](Statement& s, unsigned axis) { return s.b.CreateUDiv(blockIndex(s, axis), clusterSize(s, axis)); }},
    {"%nclusterid",
     [](Statement& s, unsigned axis) { return s.b.CreateUDiv(gridSize(s, axis), clusterSize(s, axis)); }},
    {"%is_explicit_cluster",
     [](Statement& s, unsigned) { return s.b.CreateICmpUGT(blocksInCluster(s, 0), s.b.getInt32(1)); }},
};

}  // namespace

Value* readSpecialRegister(Statement& s, const ptx::Operand& operand) {
  size_t axis = operand.selector.empty() ? 0 : std::string_view("xyz").find(operand.selector);
  for (const SpecialRegister& special : kSpecialRegisters)
    if (special.name == operand.name && axis < 3) return special.read(s, axis);
  s.fail(format("`{}` is neither declared nor a supported special register", operand.name));
}

}  // namespace heddle::cpu
