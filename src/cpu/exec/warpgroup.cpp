// wgmma. A warp's part is sixteen rows of D: for each eight columns, the same product as an m16n8 mma's, on
// fragments that come from shared memory as ldmatrix would bring them.
#include "cpu/abi/tensor_map.h"
#include "cpu/exec/block.h"
#include "cpu/exec/runtime_functions.h"
#include "cpu/exec/tensor_core.h"

namespace heddle::cpu {
namespace {

using namespace tensor_core;

// A matrix in shared memory, made of core matrices: eight rows of 16 bytes, which run along the depth unless
// it is transposed. Swizzled rows are wider, and hold several core matrices side by side.
class SharedMatrix {
 public:
  SharedMatrix(const BlockState& block, uint64_t descriptor, bool transposed)
      : shared_(block.shared),
        start_(addressField(descriptor, 0)),
        leading_(addressField(descriptor, 16)),
        stride_(addressField(descriptor, 32)),
        swizzle_(-(descriptor >> 62) & 3),
        firstRow_(descriptor >> 49 & 7),
        transposed_(transposed) {}

  // The core matrix for the `index`th eight rows of A or columns of B, and one half of the depth.
  HEDDLE_INLINED void loadFragment(unsigned index, unsigned chunk, Register& fragment) const {
    uint32_t first = start_ + offsetOf(index, chunk);
    Tile tile;
    for (unsigned row = 0; row < 8; ++row)
      tile[row] = load<Halves>(shared_ + swizzled(first + (row * 16 << swizzle_), swizzle_, firstRow_));
    if (transposed_) tile = transpose(tile);
    std::memcpy(fragment, &tile, sizeof tile);
  }

 private:
  static uint32_t addressField(uint64_t descriptor, unsigned shift) {
    return (descriptor >> shift & 0x3fff) * 16;
  }

  HEDDLE_INLINED uint32_t offsetOf(unsigned index, unsigned chunk) const {
    if (!swizzle_) return index * stride_ + chunk * leading_;
    if (!transposed_) return index * stride_ + chunk * 16;
    return (index >> swizzle_) * leading_ + (index & ((1u << swizzle_) - 1)) * 16 + chunk * stride_;
  }

  const std::byte* shared_;
  uint32_t start_, leading_, stride_;
  unsigned swizzle_, firstRow_;
  bool transposed_;
};

struct Problem {
  WarpgroupProduct whole;
  Register* d;
  Register a[4];
  SharedMatrix b;

  HEDDLE_INLINED MatrixProduct product() const {
    using enum MatrixProduct::Mode;
    return {whole.a, whole.b, 2, 2, whole.saturates ? Saturate : Plain};
  }

  HEDDLE_INLINED void loadB(unsigned tile, Register (&fragments)[2]) const {
    for (unsigned chunk = 0; chunk < 2; ++chunk) b.loadFragment(tile, chunk, fragments[chunk]);
  }
};

// A register of f16 sums holds two neighbouring columns, which as floats take a register each.
HEDDLE_INLINED void widenSums(const Register* halves, Register* floats) {
  for (unsigned index = 0; index < 4; ++index)
    for (unsigned lane = 0; lane < kWarpSize; lane += 8) {
      Floats values = decode(load<Words>(halves[index / 2] + lane), formatOf(MatrixElement::F16), index % 2);
      std::memcpy(floats[index] + lane, &values, sizeof values);
    }
}

// They are rounded already.
HEDDLE_INLINED void narrowSums(const Register* floats, Register* halves) {
  for (unsigned index = 0; index < 2; ++index)
    for (unsigned lane = 0; lane < kWarpSize; lane += 8) {
      Words packed = {};
      for (unsigned column = 0; column < 2; ++column) {
        auto values = load<Floats>(floats[2 * index + column] + lane);
        Words bits = Words(values * 0x1p-112f);
        packed |= (values == values ? (bits >> 16 & 0x8000) | (bits >> 13 & 0x7fff) : 0x7fff) << 16 * column;
      }
      std::memcpy(halves[index] + lane, &packed, sizeof packed);
    }
}

// All 32 products of 8-bit floats make one sum, which keeps only 13 bits.
template <unsigned kSteps>
HEDDLE_INLINED void multiplyFloats(const Problem& problem) {
  MatrixProduct product = problem.product();
  Summation summation{.half = problem.whole.halfSums != 0};
  if (kSteps == 8) summation.alignedBits = 13;
  if (kSteps == 8 && !summation.half) summation.resultBits = 13;

  FloatOperands operands;
  auto& [values, units] = operands;
  decodeA(problem.a, product, values);
  Ints extremeA = {};
  for (unsigned band = 0; band < 2; ++band) {
    extremeA |= findUnits(values.a[band], units.a[band], kSteps, formatOf(product.a).leastNormal());
    for (unsigned step = 0; step < kSteps && problem.whole.negates; ++step)
      for (Floats& value : values.a[band][step]) value = -value;
  }
  for (unsigned tile = 0; tile < problem.whole.tiles; ++tile) {
    Register b[2], widened[4];
    problem.loadB(tile, b);
    decodeB(b, product, values);
    summation.extremeFactors =
        any(extremeA | findUnits(values.b, units.b, kSteps, formatOf(product.b).leastNormal()));
    Register* d = summation.half ? widened : problem.d + 4 * tile;
    if (summation.half) widenSums(problem.d + 2 * tile, widened);
    for (unsigned row = 0; row < 16; ++row)
      storeRow(d, row, Words(addFloatProducts(operands, row, 0, kSteps, Floats(loadRow(d, row)), summation)));
    if (summation.half) narrowSums(widened, problem.d + 2 * tile);
  }
}

HEDDLE_INLINED void multiplyIntegers(const Problem& problem) {
  MatrixProduct product = problem.product();
  Factors<16> factors;
  unsigned steps = product.a == MatrixElement::B1 ? 0 : decodeA(problem.a, product, factors);
  for (unsigned tile = 0; tile < problem.whole.tiles; ++tile) {
    Register b[2];
    problem.loadB(tile, b);
    if (product.a == MatrixElement::B1) {
      addBitProducts(problem.d + 4 * tile, product, problem.a, b);
    } else {
      decodeB(b, product, factors);
      addIntegerProducts(problem.d + 4 * tile, product, factors, steps);
    }
  }
}

HEDDLE_INLINED void multiplyWarpgroup(Exchange& exchange, uint32_t variant) {
  enum Word { Thread, Offset, Adds, DescriptorB, OperandA = DescriptorB + 2 };
  auto whole = std::bit_cast<WarpgroupProduct>(variant);
  const Block& block = Block::of(exchange.block);
  size_t warp = exchange.words[Thread][0] / kWarpSize;
  std::byte* sums =
      block.accumulators + warp * block.launch().code->plan.accumulatorBytes + exchange.words[Offset][0];
  Problem problem{.whole = whole,
                  .d = reinterpret_cast<Register*>(sums),
                  .b = {block, loadWide<uint64_t>(exchange, DescriptorB, 0), whole.transposesB != 0}};
  if (!exchange.words[Adds][0])
    std::memset(sums, 0, sizeof(Register) * whole.tiles * (whole.halfSums ? 2 : 4));
  if (whole.registersOfA) {
    std::memcpy(problem.a, exchange.words[OperandA], sizeof problem.a);
  } else {
    SharedMatrix a(block, loadWide<uint64_t>(exchange, OperandA, 0), whole.transposesA);
    for (unsigned index = 0; index < 4; ++index)
      a.loadFragment(warp % 4 * 2 + index % 2, index / 2, problem.a[index]);
  }
  switch (whole.a) {
    case MatrixElement::TF32: return multiplyFloats<2>(problem);
    case MatrixElement::F16:
    case MatrixElement::BF16: return multiplyFloats<4>(problem);
    case MatrixElement::E4M3:
    case MatrixElement::E5M2: return multiplyFloats<8>(problem);
    default: return multiplyIntegers(problem);
  }
}

}  // namespace

std::vector<RuntimeFunction> warpgroupFunctions() { return {{"wgmma", forThisHost<multiplyWarpgroup>()}}; }

}  // namespace heddle::cpu
