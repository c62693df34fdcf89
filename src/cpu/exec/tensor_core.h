// The tensor cores, as vector code.
//
// One layout serves every shape but the quad pairs'. Lane 4g + t holds, of row g of A and of column g of B,
// the t'th quarter of a chunk of the depth in each register; and of C and D, columns 2t and 2t + 1 of row g.
// Sixteen rows are two such bands, whose registers alternate. A vector here is one row of B, C or D.
#pragma once

#include <array>
#include <cmath>
#include <limits>

#include "cpu/abi/matrix.h"
#include "cpu/exec/lanes.h"
#include "cpu/exec/vectors.h"

namespace heddle::cpu::tensor_core {

using namespace vectors;
using Register = uint32_t[kWarpSize];
using Quad = uint32_t __attribute__((vector_size(16)));
using Halves = uint16_t __attribute__((vector_size(16)));

template <class Vector>
HEDDLE_INLINED Vector load(const void* from) {
  Vector vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

HEDDLE_INLINED bool any(Ints mask) {
  auto parts = load<std::array<uint64_t, 4>>(&mask);
  return parts[0] | parts[1] | parts[2] | parts[3];
}

// Layouts.

// What lanes t, 4 + t, ... 28 + t hold, for each t.
HEDDLE_INLINED std::array<Words, 4> quarters(const uint32_t* lanes) {
  Words pairs[2][2];
  for (unsigned half = 0; half < 2; ++half) {
    auto low = load<Words>(lanes + 16 * half), high = load<Words>(lanes + 16 * half + 8);
    pairs[half][0] = __builtin_shufflevector(low, high, 0, 4, 8, 12, 1, 5, 9, 13);
    pairs[half][1] = __builtin_shufflevector(low, high, 2, 6, 10, 14, 3, 7, 11, 15);
  }
  std::array<Words, 4> result;
  for (unsigned pair = 0; pair < 2; ++pair) {
    result[2 * pair] = __builtin_shufflevector(pairs[0][pair], pairs[1][pair], 0, 1, 2, 3, 8, 9, 10, 11);
    result[2 * pair + 1] =
        __builtin_shufflevector(pairs[0][pair], pairs[1][pair], 4, 5, 6, 7, 12, 13, 14, 15);
  }
  return result;
}

HEDDLE_INLINED Words loadRow(const Register* sums, unsigned row) {
  const auto* words = sums + row / 8 * 2;
  return __builtin_shufflevector(load<Quad>(words[0] + row % 8 * 4), load<Quad>(words[1] + row % 8 * 4), 0, 4,
                                 1, 5, 2, 6, 3, 7);
}

HEDDLE_INLINED void storeRow(Register* sums, unsigned row, Words values) {
  Quad columns[] = {__builtin_shufflevector(values, values, 0, 2, 4, 6),
                    __builtin_shufflevector(values, values, 1, 3, 5, 7)};
  for (unsigned i = 0; i < 2; ++i)
    std::memcpy(sums[row / 8 * 2 + i] + row % 8 * 4, &columns[i], sizeof(Quad));
}

// An 8 x 8 matrix of 16-bit values. A register of all the lanes is one, row after row.
using Tile = std::array<Halves, 8>;

HEDDLE_INLINED Tile transpose(Tile tile) {
  for (unsigned round = 0; round < 3; ++round) {
    Tile from = tile;
    for (unsigned i = 0; i < 4; ++i) {
      tile[2 * i] = __builtin_shufflevector(from[i], from[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
      tile[2 * i + 1] = __builtin_shufflevector(from[i], from[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
    }
  }
  return tile;
}

// Elements.

struct Format {
  unsigned bits;
  uint32_t mask;          // of an element at the top of a word
  unsigned exponentBits;  // none for an integer
  uint32_t notFinite;     // the least magnitude that is not, or for an integer its sign bit

  HEDDLE_INLINED float leastNormal() const {
    return std::bit_cast<float>((129 - (1 << (exponentBits - 1))) << 23);
  }
};

// In the order of MatrixElement.
constexpr Format kFormats[] = {
    {16, 0xffff0000, 5, 0x7c000000}, {16, 0xffff0000, 8, 0x7f800000}, {32, 0xffffe000, 8, 0x7f800000},
    {8, 0xff000000, 4, 0x7f000000},  {8, 0xff000000, 5, 0x7c000000},  {8, 0xff000000, 0, 0x80000000},
    {8, 0xff000000, 0, 0},           {4, 0xf0000000, 0, 0x80000000},  {4, 0xf0000000, 0, 0},
};

HEDDLE_INLINED const Format& formatOf(MatrixElement element) {
  return kFormats[static_cast<unsigned>(element)];
}

constexpr int32_t kExponentMask = 0x7f800000, kMagnitudeMask = 0x7fffffff, kNan = 0x7fffffff;

HEDDLE_INLINED Floats decode(Words words, const Format& format, unsigned element) {
  Words top = words << (32 - format.bits * (element + 1)) & format.mask;
  if (!format.exponentBits)
    return convert<Floats>(Ints((top ^ format.notFinite) >> (32 - format.bits)) -
                           static_cast<int32_t>(format.notFinite >> (32 - format.bits)));
  Ints magnitude = Ints(top) & kMagnitudeMask;
  Floats value = Floats(magnitude >> (8 - format.exponentBits)) * (format.leastNormal() * 0x1p126f);
  Ints special = magnitude >= static_cast<int32_t>(format.notFinite);
  return Floats(Ints(value) | (special & kExponentMask) | (Ints(top) ^ magnitude));
}

// A and B as floats. A step is one element of one chunk, and so four places of the depth.
template <unsigned kMaxSteps>
struct Factors {
  Floats a[2][kMaxSteps][4];  // by band and step, then in the order of the lanes
  Floats b[kMaxSteps][4];     // by step and quarter

  HEDDLE_INLINED float ofA(unsigned row, unsigned step, unsigned quarter) const {
    return reinterpret_cast<const float*>(a[row / 8][step])[row % 8 * 4 + quarter];
  }
};

// Returns the number of steps.
template <unsigned kMaxSteps>
HEDDLE_INLINED unsigned decodeA(const Register* a, MatrixProduct product, Factors<kMaxSteps>& factors) {
  Format format = formatOf(product.a);
  unsigned packed = 32 / format.bits;
  for (unsigned chunk = 0; chunk < product.chunks; ++chunk)
    for (unsigned element = 0; element < packed; ++element)
      for (unsigned band = 0; band < product.bands; ++band)
        for (unsigned i = 0; i < 4; ++i)
          factors.a[band][element * product.chunks + chunk][i] =
              decode(load<Words>(a[chunk * product.bands + band] + 8 * i), format, element);
  return packed * product.chunks;
}

template <unsigned kMaxSteps>
HEDDLE_INLINED void decodeB(const Register* b, MatrixProduct product, Factors<kMaxSteps>& factors) {
  Format format = formatOf(product.b);
  for (unsigned chunk = 0; chunk < product.chunks; ++chunk) {
    std::array<Words, 4> rows = quarters(b[chunk]);
    for (unsigned element = 0; element < 32 / format.bits; ++element)
      for (unsigned i = 0; i < 4; ++i)
        factors.b[element * product.chunks + chunk][i] = decode(rows[i], format, element);
  }
}

// Floating point. Hopper does not round each addition. It aligns C and up to sixteen exact products to the
// largest of their exponents, cuts each 25 bits below it, adds them exactly, and rounds once: towards zero
// for f32, to nearest for f16. A product's exponent is the sum of its factors', without normalising.

constexpr float kLeastHalf = 0x1p-14f;

struct Summation {
  bool half;
  bool extremeFactors;
  unsigned alignedBits = 25, resultBits = 23;  // after the point
};

// Two to the power of the exponent field; zero for zero.
HEDDLE_INLINED Floats unitOf(Floats value, float leastNormal) {
  return Floats(Ints(larger(Floats(Ints(value) & kExponentMask), Floats{} + leastNormal)) & (value != 0));
}

// Whether arithmetic on floats could overflow or underflow with this.
HEDDLE_INLINED Ints isExtreme(Floats unit, float limit) {
  return (unit > limit) | ((unit < 1 / limit) & (unit > 0));
}

struct FloatOperands {
  Factors<8> values, units;
};

// Returns which values are extreme.
HEDDLE_INLINED Ints findUnits(const Floats (*values)[4], Floats (*units)[4], unsigned steps,
                              float leastNormal) {
  Ints extreme = {};
  for (unsigned step = 0; step < steps; ++step)
    for (unsigned i = 0; i < 4; ++i)
      extreme |= isExtreme(units[step][i] = unitOf(values[step][i], leastNormal), 0x1p40f);
  return extreme;
}

// One row of that sum, for the steps in [first, last). `Reals` are floats unless an operand is extreme.
template <class Reals>
HEDDLE_INLINED Floats fusedSum(const FloatOperands& operands, unsigned row, unsigned first, unsigned last,
                               Floats c, Floats unitOfC, Summation summation) {
  constexpr bool kExtreme = std::is_same_v<Reals, Doubles>;
  const auto& [values, units] = operands;
  Reals largest[4] = {convert<Reals>(unitOfC), Reals{} + (kExtreme ? 0x1p-133f : 0x1p-100f)};
  for (unsigned step = first; step < last; ++step)
    for (unsigned i = 0; i < 4; ++i)
      largest[i] = larger(largest[i], convert<Reals>(units.b[step][i]) * units.ofA(row, step, i));
  Reals unit = larger(larger(largest[0], largest[1]), larger(largest[2], largest[3]));
  auto alignment = static_cast<float>(1 << summation.alignedBits);
  Reals scale = alignment / unit, plain = convert<Reals>(c);

  Ints products = {};
  for (unsigned step = first; step < last; ++step)
    for (unsigned i = 0; i < 4; ++i) {
      Reals term = convert<Reals>(values.b[step][i]) * values.ofA(row, step, i);
      products += convert<Ints>(term * scale);
      if constexpr (kExtreme) plain += term;
    }
  Doubles sum = (convert<Doubles>(products) + convert<Doubles>(convert<Ints>(convert<Reals>(c) * scale))) *
                convert<Doubles>(unit * (1 / alignment));

  int64_t dropped = (int64_t{1} << (52 - summation.resultBits)) - 1;
  Longs bits = Longs(sum);
  if (summation.half) bits |= (bits & dropped) + dropped;  // to odd, since it is rounded again
  Floats result = convert<Floats>(Doubles(bits & ~dropped));
  if constexpr (kExtreme)
    for (unsigned i = 0; i < 8; ++i) {
      if (!std::isfinite(plain[i]))
        result[i] = std::isnan(plain[i]) ? std::bit_cast<float>(kNan) : plain[i];
      else if (std::abs(sum[i]) < std::numeric_limits<float>::min())
        result[i] = std::trunc(sum[i] * 0x1p149) * 0x1p-149;
    }
  return result + 0.0f;  // a sum that underflows loses its sign
}

// To the nearest f16, by adding a number whose last bit is worth as much as that one's.
HEDDLE_INLINED Floats roundToHalf(Floats value) {
  Floats unit = unitOf(value, kLeastHalf), shift = (unit < 0x1p16f ? unit : Floats{} + 0x1p16f) * 0x1.8p13f;
  Floats rounded = (value + shift) - shift;
  Ints overflows = (rounded > 65504) | (rounded < -65504);
  return overflows ? rounded * std::numeric_limits<float>::infinity() : rounded;
}

HEDDLE_INLINED Floats addFloatProducts(const FloatOperands& operands, unsigned row, unsigned first,
                                       unsigned last, Floats c, Summation summation) {
  Floats unit = unitOf(c, summation.half ? kLeastHalf : std::numeric_limits<float>::min());
  Floats sum = summation.extremeFactors || any(isExtreme(unit, 0x1p90f))
                   ? fusedSum<Doubles>(operands, row, first, last, c, unit, summation)
                   : fusedSum<Floats>(operands, row, first, last, c, unit, summation);
  return summation.half ? roundToHalf(sum) : sum;
}

// No sum of these products reaches 2^24, so floats hold them exactly, and multiply faster than integers do.
HEDDLE_INLINED void addIntegerProducts(Register* d, MatrixProduct product, const Factors<16>& factors,
                                       unsigned steps) {
  for (unsigned row = 0; row < 8u * product.bands; ++row) {
    Floats sums[4] = {};
    for (unsigned step = 0; step < steps; ++step)
      for (unsigned i = 0; i < 4; ++i) sums[i] += factors.b[step][i] * factors.ofA(row, step, i);
    Words c = loadRow(d, row), products = Words(convert<Ints>(sums[0] + sums[1] + sums[2] + sums[3]));
    Words sum = c + products;
    if (product.mode == MatrixProduct::Mode::Saturate)
      sum = Ints((sum ^ c) & (sum ^ products)) < 0 ? (c >> 31) + 0x7fffffff : sum;
    storeRow(d, row, sum);
  }
}

HEDDLE_INLINED Words countBits(Words words) {
  words -= words >> 1 & 0x55555555;
  words = (words & 0x33333333) + (words >> 2 & 0x33333333);
  return ((words + (words >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

HEDDLE_INLINED void addBitProducts(Register* d, MatrixProduct product, const Register* a, const Register* b) {
  for (unsigned chunk = 0; chunk < product.chunks; ++chunk) {
    std::array<Words, 4> columns = quarters(b[chunk]);
    for (unsigned row = 0; row < 8u * product.bands; ++row) {
      const uint32_t* bits = a[chunk * product.bands + row / 8] + row % 8 * 4;
      Words sum = loadRow(d, row);
      for (unsigned i = 0; i < 4; ++i)
        sum +=
            countBits(product.mode == MatrixProduct::Mode::Xor ? columns[i] ^ bits[i] : columns[i] & bits[i]);
      storeRow(d, row, sum);
    }
  }
}

// Entry points.

using WarpFunction = void (*)(Exchange& exchange, uint32_t variant);

// PTX leaves a partial warp undefined. Absent lanes stand in as copies of one that came, so that every
// address is one the program gave.
inline void runOnPartialWarp(LaneFunction function, Exchange& exchange, uint32_t lanes, uint32_t variant) {
  Exchange whole = exchange;
  for (auto& words : whole.words)
    forEachLane(~lanes, [&](unsigned lane) { words[lane] = words[std::countr_zero(lanes)]; });
  function(whole, ~0u, variant);
  for (unsigned word = 0; word < Exchange::kWords; ++word)
    forEachLane(lanes, [&](unsigned lane) { exchange.words[word][lane] = whole.words[word][lane]; });
}

template <WarpFunction compute>
void runPortably(Exchange& exchange, uint32_t lanes, uint32_t variant) {
  if (~lanes) return runOnPartialWarp(runPortably<compute>, exchange, lanes, variant);
  compute(exchange, variant);
}

#if defined(__x86_64__)
template <WarpFunction compute>
[[gnu::target("avx2,fma")]] void runWithAvx2(Exchange& exchange, uint32_t lanes, uint32_t variant) {
  if (~lanes) return runPortably<compute>(exchange, lanes, variant);
  compute(exchange, variant);
}
#endif

template <WarpFunction compute>
LaneFunction forThisHost() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return runWithAvx2<compute>;
#endif
  return runPortably<compute>;
}

}  // namespace heddle::cpu::tensor_core
