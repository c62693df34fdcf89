// The matrix instructions of one warp: mma, and those that move its fragments.
#include <cfenv>

#include "cpu/exec/runtime_functions.h"
#include "cpu/exec/tensor_core.h"

namespace heddle::cpu {
namespace {

using namespace tensor_core;
using Mode = MatrixProduct::Mode;

HEDDLE_INLINED unsigned registerOfA(MatrixProduct product, unsigned band, unsigned chunk) {
  return (2 + chunk) * product.bands + band;
}

HEDDLE_INLINED unsigned registerOfB(MatrixProduct product, unsigned chunk) {
  return (2 + product.chunks) * product.bands + chunk;
}

// mma widens 8-bit floats to f16 and takes two fused sums, of the low and then the high half of each
// register, starting from zero. C comes last, by an ordinary addition.
HEDDLE_INLINED void multiplyFloats(Exchange& exchange, uint32_t variant) {
  auto product = std::bit_cast<MatrixProduct>(variant);
  FloatOperands operands;
  auto& [values, units] = operands;
  unsigned steps = decodeA(&exchange.words[registerOfA(product, 0, 0)], product, values);
  decodeB(&exchange.words[registerOfB(product, 0)], product, values);
  bool widened = formatOf(product.a).bits == 8;
  float least = widened ? kLeastHalf : formatOf(product.a).leastNormal();
  Ints extreme = findUnits(values.b, units.b, steps, least);
  for (unsigned band = 0; band < 2; ++band) extreme |= findUnits(values.a[band], units.a[band], steps, least);
  Summation summation{.half = product.mode == Mode::HalfSums, .extremeFactors = any(extreme)};

  for (unsigned row = 0; row < 16; ++row) {
    Floats c = Floats(loadRow(exchange.words, row)), sum = widened ? Floats{} : c;
    for (unsigned first = 0, last; first < steps; first = last) {
      last = first + (widened ? steps / 2 : steps);
      sum = addFloatProducts(operands, row, first, last, sum, summation);
    }
    if (widened) {
      sum += c;
      sum = (Ints(sum) & kMagnitudeMask) > kExponentMask ? Floats(Ints{} + kNan) : sum;
    }
    storeRow(exchange.words, row, Words(sum));
  }
}

HEDDLE_INLINED void multiplyIntegers(Exchange& exchange, uint32_t variant) {
  auto product = std::bit_cast<MatrixProduct>(variant);
  Factors<16> factors;
  unsigned steps = decodeA(&exchange.words[registerOfA(product, 0, 0)], product, factors);
  decodeB(&exchange.words[registerOfB(product, 0)], product, factors);
  addIntegerProducts(exchange.words, product, factors, steps);
}

HEDDLE_INLINED void multiplyBits(Exchange& exchange, uint32_t variant) {
  auto product = std::bit_cast<MatrixProduct>(variant);
  addBitProducts(exchange.words, product, &exchange.words[registerOfA(product, 0, 0)],
                 &exchange.words[registerOfB(product, 0)]);
}

// A chain of fused multiply-adds, in the order of the depth. Here a register is two words.
HEDDLE_INLINED void multiplyDoubles(Exchange& exchange, uint32_t variant) {
  auto product = std::bit_cast<MatrixProduct>(variant);
  if (product.mode != Mode::Plain)
    std::fesetround(product.mode == Mode::RoundToZero ? FE_TOWARDZERO
                    : product.mode == Mode::RoundDown ? FE_DOWNWARD
                                                      : FE_UPWARD);
  double registers[16][kWarpSize], b[16][8];
  for (unsigned index = 0; index < registerOfB(product, product.chunks); ++index)
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      registers[index][lane] = loadWide<double>(exchange, 2 * index, lane);
  for (unsigned depth = 0; depth < 4u * product.chunks; ++depth)
    for (unsigned column = 0; column < 8; ++column)
      b[depth][column] = registers[registerOfB(product, depth / 4)][4 * column + depth % 4];

  for (unsigned row = 0; row < 8u * product.bands; ++row) {
    unsigned band = row / 8, lane = row % 8 * 4;
    double sums[8];
    for (unsigned column = 0; column < 8; ++column)
      sums[column] = registers[2 * band + column % 2][lane + column / 2];
    for (unsigned depth = 0; depth < 4u * product.chunks; ++depth) {
      double a = registers[registerOfA(product, band, depth / 4)][lane + depth % 4];
      for (unsigned column = 0; column < 8; ++column)
        sums[column] = std::fma(a, b[depth][column], sums[column]);
    }
    for (unsigned column = 0; column < 8; ++column)
      storeWide(exchange, 2 * (2 * band + column % 2), lane + column / 2, sums[column]);
  }
  if (product.mode != Mode::Plain) std::fesetround(FE_TONEAREST);
}

// Volta's shape: four 8 x 8 x 4 products, each held by a quad of lanes and the quad sixteen lanes on.
// Hopper has no tensor instruction for it, and adds in f32: C first if D is f16, and otherwise last.
HEDDLE_INLINED void multiplyQuadPairs(Exchange& exchange, uint32_t variant) {
  auto product = std::bit_cast<QuadPairProduct>(variant);
  auto cell = [](bool half, unsigned lane, unsigned i) {
    return lane / 16 * 32 + (half ? lane % 4 * 8 + i : ((lane & 1) + (i & 2)) * 8 + (i & 5) + (lane & 2));
  };
  for (unsigned pair = 0; pair < 4; ++pair) {
    uint32_t lanes = 0x000f000f << 4 * pair;
    float a[4][8], b[4][8], sums[64];
    forEachLane(lanes, [&](unsigned lane) {
      auto element = [&](unsigned word) { return std::bit_cast<float>(exchange.words[word][lane]); };
      for (unsigned i = 0; i < 8; ++i) sums[cell(product.halfC, lane, i)] = element(i);
      for (unsigned i = 0, own = lane % 4, side = lane / 16 * 4; i < 4; ++i) {
        (product.columnMajorA ? a[own][side + i] : a[i][side + own]) = element(8 + i);
        (product.columnMajorB ? b[i][side + own] : b[own][side + i]) = element(12 + i);
      }
    });
    for (unsigned i = 0; i < 64; ++i) {
      float sum = product.halfD ? sums[i] : 0;
      for (unsigned depth = 0; depth < 4; ++depth) sum += a[depth][i / 8] * b[depth][i % 8];
      sums[i] = product.halfD ? sum : sum + sums[i];
    }
    forEachLane(lanes, [&](unsigned lane) {
      for (unsigned i = 0; i < 8; ++i) {
        float sum = sums[cell(product.halfD, lane, i)];
        exchange.words[i][lane] = std::isnan(sum) ? kNan : std::bit_cast<uint32_t>(sum);
      }
    });
  }
}

// Moving 8 x 8 matrices of 16-bit values.

HEDDLE_INLINED void storeTile(Exchange& exchange, unsigned word, const Tile& tile) {
  std::memcpy(exchange.words[word], &tile, sizeof tile);
}

HEDDLE_INLINED void loadMatrices(Exchange& exchange, uint32_t variant) {
  auto transfer = std::bit_cast<MatrixTransfer>(variant);
  const void* rows[kWarpSize];
  for (unsigned lane = 0; lane < kWarpSize; ++lane) rows[lane] = loadWide<const void*>(exchange, 0, lane);
  for (unsigned matrix = 0; matrix < transfer.count; ++matrix) {
    Tile tile;
    for (unsigned row = 0; row < 8; ++row) tile[row] = load<Halves>(rows[8 * matrix + row]);
    storeTile(exchange, matrix, transfer.transposed ? transpose(tile) : tile);
  }
}

HEDDLE_INLINED void storeMatrices(Exchange& exchange, uint32_t variant) {
  auto transfer = std::bit_cast<MatrixTransfer>(variant);
  for (unsigned matrix = 0; matrix < transfer.count; ++matrix) {
    auto tile = load<Tile>(exchange.words[2 + matrix]);
    if (transfer.transposed) tile = transpose(tile);
    for (unsigned row = 0; row < 8; ++row)
      std::memcpy(loadWide<void*>(exchange, 0, 8 * matrix + row), &tile[row], sizeof(Halves));
  }
}

HEDDLE_INLINED void transposeMatrix(Exchange& exchange, uint32_t) {
  storeTile(exchange, 0, transpose(load<Tile>(exchange.words[0])));
}

}  // namespace

std::vector<RuntimeFunction> matrixFunctions() {
  return {{"mmaFloat", forThisHost<multiplyFloats>()},
          {"mmaInteger", forThisHost<multiplyIntegers>()},
          {"mmaBits", forThisHost<multiplyBits>()},
          {"mmaDouble", forThisHost<multiplyDoubles>()},
          {"mmaQuadPairs", forThisHost<multiplyQuadPairs>()},
          {"loadMatrices", forThisHost<loadMatrices>()},
          {"storeMatrices", forThisHost<storeMatrices>()},
          {"transposeMatrix", forThisHost<transposeMatrix>()}};
}

}  // namespace heddle::cpu
