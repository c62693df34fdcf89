// The tensor memory accelerator. Each copy is one call, done at once: see src/cpu/exec/bulk_copy.cpp.
#include <bit>

#include "cpu/abi/tensor_map.h"
#include "cpu/lower/forms.h"

namespace heddle::cpu {
namespace {

BulkCopy describeCopy(const Statement& s) {
  BulkCopy copy{};
  if (auto index = s.which({"add", "min", "max", "inc", "dec", "and", "or", "xor"}))
    copy.operation = static_cast<BulkCopy::Operation>(*index + 1);
  using enum TensorElement;
  constexpr TensorElement kElements[] = {U32, U32, S32, U64, U64, S64, F16, BF16, F32, F64};
  copy.element =
      kElements[s.which({"b32", "u32", "s32", "b64", "u64", "s64", "f16", "bf16", "f32", "f64"}).value_or(0)];
  if (auto index = s.which({"1d", "2d", "3d", "4d", "5d"})) copy.rank = *index + 1;
  copy.toShared = s.space(0) == ptx::Space::Shared;
  copy.multicast = s.has("multicast::cluster");
  copy.im2col = s.has("im2col") || s.has("im2col_no_offs");
  if (copy.im2col && copy.rank < 3) s.fail("im2col needs at least three dimensions");
  return copy;
}

void lowerBulkCopy(Statement& s) {
  BulkCopy copy = describeCopy(s);
  unsigned next = 2;
  auto nextOperand = [&]() -> const ptx::Operand& { return s.operand(next++); };
  Values inputs{s.pointer(s.operand(0), s.space(0)), s.pointer(s.operand(1), s.space(1))}, where;
  auto readAll = [&](const ptx::Operand& list, size_t count, ptx::Type type) {
    auto members = s.members(list);
    if (members.size() != count) s.fail(format("a list in it must have {} elements", count));
    for (const ptx::Operand& member : members) where.push_back(s.read(member, type));
  };
  if (copy.rank) {
    const auto& tensor = s.operand(copy.toShared).parts;
    if (tensor.size() != 2) s.fail("the tensor map needs coordinates");
    readAll(tensor[1], copy.rank, ptx::kB32);
  } else {
    readAll(nextOperand(), 1, ptx::kB32);
  }
  inputs.push_back(copy.toShared ? s.pointer(nextOperand(), ptx::Space::Shared) : s.b.getInt64(0));
  if (s.has("im2col")) readAll(nextOperand(), copy.rank - 2, ptx::kB16);
  inputs.push_back(copy.multicast ? s.read(nextOperand(), ptx::kB16) : s.b.getInt32(0));
  inputs.append(where);
  s.callLanes(copy.rank ? "tensorCopy" : "bulkCopy", std::bit_cast<uint32_t>(copy), inputs, 0);
}

void lowerReplaceField(Statement& s) {
  // In the order of TensorMapField.
  unsigned field = *s.which({"global_address", "rank", "box_dim", "global_dim", "global_stride",
                             "element_stride", "elemtype", "interleave_layout", "swizzle_mode", "fill_mode"});
  Value* dimension = s.operandCount() > 2 ? s.read(1, ptx::kB32) : s.b.getInt32(0);
  Value* value = s.b.CreateZExt(s.read(s.operandCount() - 1), s.b.getInt64Ty());
  s.callLanes("replaceInTensorMap", field, {s.pointer(s.operand(0), s.space()), dimension, value}, 0);
}

void lowerPublishMap(Statement& s) {
  s.callLanes("copyBytes", 0,
              {s.pointer(s.operand(0), s.space(0)), s.pointer(s.operand(1), s.space(1)),
               s.b.getInt32(sizeof(TensorMap))},
              0);
}

#define HEDDLE_SIGNALS ".mbarrier::complete_tx::bytes"
#define HEDDLE_REDUCES ".add|min|max|inc|dec|and|or|xor"
constexpr Form kBulkCopyForms[] = {
    {"cp.async.bulk.$shared.global|shared::cta" HEDDLE_SIGNALS
     "{.multicast::cluster}{.L2::cache_hint} [d],[a],size,[object]{,blocks}{,policy}",
     lowerBulkCopy},
    {"cp.async.bulk.global.shared::cta.bulk_group{.L2::cache_hint} [d],[a],size{,policy}", lowerBulkCopy},
    {"cp.reduce.async.bulk.shared::cluster.shared::cta" HEDDLE_SIGNALS HEDDLE_REDUCES
     ".b32|b64|$word [d],[a],size,[object]",
     lowerBulkCopy},
    {"cp.reduce.async.bulk.global.shared::cta.bulk_group{.L2::cache_hint}" HEDDLE_REDUCES
     "{.noftz}.b32|b64|$word|f16|bf16|f32|f64 [d],[a],size{,policy}",
     lowerBulkCopy},
    {"cp.async.bulk.tensor.$rank.$shared.global{.tile|im2col}" HEDDLE_SIGNALS
     "{.multicast::cluster}{.L2::cache_hint} [d],[map],[object]{,offsets}{,blocks}{,policy}",
     lowerBulkCopy},
    {"cp.async.bulk.tensor.$rank.global.shared::cta{.tile|im2col_no_offs}.bulk_group{.L2::cache_hint} "
     "[map],[a]{,policy}",
     lowerBulkCopy},
    {"cp.reduce.async.bulk.tensor.$rank.global.shared::cta" HEDDLE_REDUCES
     "{.tile|im2col_no_offs}.bulk_group{.L2::cache_hint} [map],[a]{,policy}",
     lowerBulkCopy},
    {"cp.async.bulk.prefetch.L2.global{.L2::cache_hint} [a],size{,policy}", lowerNothing},
    {"cp.async.bulk.prefetch.tensor.$rank.L2.global{.tile|im2col}{.L2::cache_hint} [map]{,offsets}{,policy}",
     lowerNothing},
    {"cp.async.bulk.commit_group", lowerNothing},
    {"cp.async.bulk.wait_group{.read} n", lowerNothing},
    {"tensormap.replace.tile.global_address|rank|elemtype|interleave_layout|swizzle_mode|fill_mode{.global|"
     "shared::cta}.b1024.b32|b64 [map],value",
     lowerReplaceField},
    {"tensormap.replace.tile.box_dim|global_dim|global_stride|element_stride{.global|shared::cta}.b1024.b32|"
     "b64 [map],dimension,value",
     lowerReplaceField},
    {"tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.$scope.sync.aligned [d],[a],size",
     lowerPublishMap},
};
#undef HEDDLE_SIGNALS
#undef HEDDLE_REDUCES

}  // namespace

std::span<const Form> bulkCopyForms() { return kBulkCopyForms; }

}  // namespace heddle::cpu
