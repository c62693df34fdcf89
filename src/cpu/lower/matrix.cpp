// The tensor-core instructions. Each is one call that serves the warp: see src/cpu/exec/tensor_core.h.
#include "cpu/abi/matrix.h"

#include <bit>

#include "cpu/lower/forms.h"
#include "cpu/lower/numbers.h"

namespace heddle::cpu {
namespace {

Values callWarp(Statement& s, llvm::StringRef name, auto variant, llvm::ArrayRef<Value*> inputs,
                unsigned outputs) {
  return s.callLanes(name, std::bit_cast<uint32_t>(variant), inputs, outputs, s.b.getInt32(~0u));
}

void readRegisters(Statement& s, unsigned index, unsigned count, ptx::Type type, Values& into) {
  for (const ptx::Operand& member : s.members(index, count)) into.push_back(s.read(member, type));
}

// An operand's elements, those of f16 as floats.
void readElements(Statement& s, unsigned index, unsigned count, ptx::Type type, Values& into) {
  if (type != ptx::kF16) return readRegisters(s, index, count, type, into);
  for (const ptx::Operand& member : s.members(index, count / 2))
    for (Value* half : s.unpack(s.read(member, ptx::kB32), 2)) into.push_back(widenFloat(s, half, type));
}

void writeElements(Statement& s, Values words) {
  if (s.type() == ptx::kF16)
    for (Value*& word : words)
      word = floatResult(s, s.b.CreateBitCast(word, s.b.getFloatTy()), ptx::kF16, Rounding::Nearest);
  unsigned each = s.type().bits == 32 ? 1 : 2;
  for (auto [index, member] : llvm::enumerate(s.members(0, words.size() / each)))
    s.write(member, s.pack(llvm::ArrayRef(words).slice(index * each, each)));
}

MatrixElement matrixElement(ptx::Type type) {
  // In the order of MatrixElement.
  constexpr std::string_view kNames[] = {"f16", "bf16", "tf32", "e4m3", "e5m2", "s8",
                                         "u8",  "s4",   "u4",   "b1",   "f64"};
  const auto* found = llvm::find_if(kNames, [&](auto name) { return ptx::typeNamed(name) == type; });
  return static_cast<MatrixElement>(found - kNames);
}

bool isColumnMajor(const Statement& s, unsigned operand) {
  auto layouts = llvm::make_filter_range(s.instruction.modifiers,
                                         [](auto each) { return each == "row" || each == "col"; });
  return *std::next(layouts.begin(), operand) == "col";
}

MatrixProduct::Mode productMode(const Statement& s) {
  using enum MatrixProduct::Mode;
  constexpr MatrixProduct::Mode kModes[] = {Saturate, Xor, RoundToZero, RoundDown, RoundUp};
  if (auto index = s.which({"satfinite", "xor", "rz", "rm", "rp"})) return kModes[*index];
  return s.type() == ptx::kF16 ? HalfSums : Plain;
}

void lowerMatrixProduct(Statement& s) {
  if (s.type(3) != s.type()) s.fail("C and D must have one type");
  if (isColumnMajor(s, 0)) s.fail("this shape needs .row.col");
  llvm::StringRef shape = *llvm::find_if(s.instruction.modifiers, [](auto each) { return each[0] == 'm'; });
  unsigned depth = 0;
  shape.split('k').second.getAsInteger(10, depth);
  ptx::Type sums = s.type(), holder = sums == ptx::kF64 ? ptx::kB64 : ptx::kB32;
  MatrixProduct product{matrixElement(s.type(1)), matrixElement(s.type(2))};
  product.bands = shape.starts_with("m16") ? 2 : 1;
  product.chunks = depth * s.type(1).bits / (4 * holder.bits);
  product.mode = productMode(s);

  Values inputs;
  readElements(s, 3, 2 * product.bands, sums, inputs);
  readRegisters(s, 1, product.bands * product.chunks, holder, inputs);
  readRegisters(s, 2, product.chunks, holder, inputs);
  const char* function = sums == ptx::kF64   ? "mmaDouble"
                         : s.has("b1")       ? "mmaBits"
                         : sums == ptx::kS32 ? "mmaInteger"
                                             : "mmaFloat";
  writeElements(s, callWarp(s, function, product, inputs, product.bands * holder.bits / 16));
}

void lowerQuadPairProduct(Statement& s) {
  QuadPairProduct product{isColumnMajor(s, 0), isColumnMajor(s, 1), s.type(3) == ptx::kF16,
                          s.type() == ptx::kF16};
  if (product.halfD && !product.halfC) s.fail("D must be at least as wide as C");
  Values inputs;
  readElements(s, 3, 8, s.type(3), inputs);
  for (unsigned operand : {1, 2}) readElements(s, operand, 4, ptx::kF16, inputs);
  writeElements(s, callWarp(s, "mmaQuadPairs", product, inputs, 8));
}

MatrixTransfer transferOf(const Statement& s) {
  return {static_cast<uint16_t>(1 << *s.which({"x1", "x2", "x4"})), s.has("trans")};
}

void lowerMatrixLoad(Statement& s) {
  MatrixTransfer transfer = transferOf(s);
  Values words = callWarp(s, "loadMatrices", transfer, s.pointer(s.operand(1), s.space()), transfer.count);
  for (auto [member, word] : llvm::zip(s.members(0, transfer.count), words)) s.write(member, word);
}

void lowerMatrixStore(Statement& s) {
  MatrixTransfer transfer = transferOf(s);
  Values inputs{s.pointer(s.operand(0), s.space())};
  readRegisters(s, 1, transfer.count, ptx::kB32, inputs);
  callWarp(s, "storeMatrices", transfer, inputs, 0);
}

// The offset of the registers among the accumulators, if they lie there in this order.
std::optional<uint64_t> placeOfRegisters(const Statement& s, llvm::ArrayRef<ptx::Operand> registers) {
  const Segment& accumulators = s.scope.layout.accumulators;
  for (auto [index, each] : llvm::enumerate(registers))
    if (!each.isRegister() || !accumulators.contains(*each.variable) ||
        accumulators.offset(*each.variable) !=
            accumulators.offset(*registers[0].variable) + index * kRegisterBytes)
      return std::nullopt;
  return accumulators.offset(*registers[0].variable);
}

WarpgroupProduct describeWarpgroupProduct(const Statement& s) {
  llvm::StringRef shape =
      *llvm::find_if(s.instruction.modifiers, [](auto each) { return each.starts_with("m64n"); });
  auto [columnText, depthText] = shape.drop_front(4).split('k');
  unsigned columns = 0, depth = 0;
  if (columnText.getAsInteger(10, columns) || depthText.getAsInteger(10, depth) || !columns || columns % 8 ||
      columns > 256 || depth * s.type(1).bits != 256)
    s.fail("its shape does not suit its types");
  WarpgroupProduct product{matrixElement(s.type(1)), matrixElement(s.type(2)),
                           static_cast<uint8_t>(columns / 8)};
  product.halfSums = s.type() == ptx::kF16;
  product.saturates = s.has("satfinite");
  product.registersOfA = s.operand(1).kind == ptx::Operand::Kind::Vector;
  if (s.operandCount() > 4) product.negates = (s.operand(4).value < 0) != (s.operand(5).value < 0);
  if (s.type(1).bits != 16) return product;
  if (s.operandCount() != 8u - product.registersOfA)
    s.fail("it needs a transpose flag for each operand in shared memory");
  product.transposesA = !product.registersOfA && s.operand(6).value;
  product.transposesB = s.instruction.operands.back().value != 0;
  return product;
}

// Each warp computes its sixteen rows at once, which is one of the timings that the waits allow.
void lowerWarpgroupProduct(Statement& s) {
  WarpgroupProduct product = describeWarpgroupProduct(s);
  auto sums = s.members(0, product.tiles * (product.halfSums ? 2 : 4));
  std::optional<uint64_t> place = placeOfRegisters(s, sums);
  Values inputs{threadArgument(s.b), s.b.getInt32(place.value_or(0)), s.read(3, ptx::kPred),
                s.read(2, ptx::kB64)};
  readRegisters(s, 1, product.registersOfA ? 4 : 1, product.registersOfA ? ptx::kB32 : ptx::kB64, inputs);
  if (place) {
    callWarp(s, "wgmma", product, inputs, 0);
    return;
  }
  for (auto [index, sum] : llvm::enumerate(sums))
    s.b.CreateStore(s.read(sum, ptx::kB32), s.accumulatorAt(index * kRegisterBytes));
  callWarp(s, "wgmma", product, inputs, 0);
  for (auto [index, sum] : llvm::enumerate(sums))
    s.write(sum, s.b.CreateLoad(s.b.getInt32Ty(), s.accumulatorAt(index * kRegisterBytes)));
}

// A GPU's four warps multiply in step, so kernels let one thread say that all are done with a buffer.
void lowerWarpgroupWait(Statement& s) {
  Builder& b = s.b;
  uint32_t threads = std::min<uint64_t>(kWarpgroupSize, s.scope.source.block.count());
  Value* id =
      b.CreateAdd(b.CreateUDiv(threadArgument(b), b.getInt32(kWarpgroupSize)), b.getInt32(kNamedBarriers));
  emitMarker(b, Marker::Barrier, b.getInt32Ty(), {id, b.getInt32(threads), b.getFalse()});
}

#define HEDDLE_WGMMA "wgmma.mma_async.sync.aligned.m64n*"
constexpr Form kMatrixForms[] = {
    {"mma.sync.aligned.m8n8k4.row|col.row|col.f16|f32.f16.f16.f16|f32 d,a,b,c", lowerQuadPairProduct},
    {"mma.sync.aligned.m16n8k8|m16n8k16.row.col.f16|f32.f16.f16.f16|f32 d,a,b,c", lowerMatrixProduct},
    {"mma.sync.aligned.m16n8k8|m16n8k16.row.col.f32.bf16.bf16.f32 d,a,b,c", lowerMatrixProduct},
    {"mma.sync.aligned.m16n8k4|m16n8k8.row.col.f32.tf32.tf32.f32 d,a,b,c", lowerMatrixProduct},
    {"mma.sync.aligned.m16n8k16|m16n8k32.row.col.f16|f32.e4m3|e5m2.e4m3|e5m2.f16|f32 d,a,b,c",
     lowerMatrixProduct},
    {"mma.sync.aligned.m8n8k4|m16n8k4|m16n8k8|m16n8k16.row.col{.$rnd}.f64.f64.f64.f64 d,a,b,c",
     lowerMatrixProduct},
    {"mma.sync.aligned.m8n8k16|m16n8k16|m16n8k32.row.col{.satfinite}.s32.s8|u8.s8|u8.s32 d,a,b,c",
     lowerMatrixProduct},
    {"mma.sync.aligned.m8n8k32|m16n8k32|m16n8k64.row.col{.satfinite}.s32.s4|u4.s4|u4.s32 d,a,b,c",
     lowerMatrixProduct},
    {"mma.sync.aligned.m8n8k128|m16n8k128|m16n8k256.row.col.s32.b1.b1.s32.and|xor.popc d,a,b,c",
     lowerMatrixProduct},
    {"ldmatrix.sync.aligned.m8n8.x1|x2|x4{.trans}{.shared|shared::cta}.b16 d,[a]", lowerMatrixLoad},
    {"stmatrix.sync.aligned.m8n8.x1|x2|x4{.trans}{.shared|shared::cta}.b16 [a],b", lowerMatrixStore},
    {"movmatrix.sync.aligned.m8n8.trans.b16 d,a",
     [](Statement& s) { s.write(callWarp(s, "transposeMatrix", 0u, s.read(1, ptx::kB32), 1)[0]); }},

    {HEDDLE_WGMMA ".f16|f32.f16.f16 d,a,b,add,signA,signB{,transposeA},transposeB", lowerWarpgroupProduct},
    {HEDDLE_WGMMA ".f32.bf16.bf16 d,a,b,add,signA,signB{,transposeA},transposeB", lowerWarpgroupProduct},
    {HEDDLE_WGMMA ".f32.tf32.tf32 d,a,b,add,signA,signB", lowerWarpgroupProduct},
    {HEDDLE_WGMMA ".f16|f32.e4m3|e5m2.e4m3|e5m2 d,a,b,add,signA,signB", lowerWarpgroupProduct},
    {HEDDLE_WGMMA "{.satfinite}.s32.s8|u8.s8|u8 d,a,b,add", lowerWarpgroupProduct},
    {HEDDLE_WGMMA ".s32.b1.b1.and.popc d,a,b,add", lowerWarpgroupProduct},
    {"wgmma.fence|commit_group.sync.aligned", lowerNothing},
    {"wgmma.wait_group.sync.aligned n", lowerWarpgroupWait},
};
#undef HEDDLE_WGMMA

}  // namespace

std::span<const Form> matrixForms() { return kMatrixForms; }

}  // namespace heddle::cpu
