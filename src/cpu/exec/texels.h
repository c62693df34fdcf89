// Texel formats, and the arithmetic with which the texture unit blends them, eight lanes at a time.
//
// The documentation gives only the weights' precision. The rest was found by comparing with an H100.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>

#include "cpu/abi/texture.h"
#include "cpu/exec/vectors.h"

namespace heddle::cpu::sampler {

using namespace vectors;

constexpr unsigned kLanes = 8;

constexpr int32_t kSignBit = INT32_MIN, kInfinity = 0x7f800000, kLeastNormal = 0x00800000;

HEDDLE_INLINED Ints bitsOf(Floats x) { return reinterpret_cast<Ints>(x); }
HEDDLE_INLINED Floats fromBits(Ints x) { return reinterpret_cast<Floats>(x); }
HEDDLE_INLINED Floats toFloats(Ints x) { return convert<Floats>(x); }
HEDDLE_INLINED Longs widen(Ints x) { return convert<Longs>(x) & UINT32_MAX; }
HEDDLE_INLINED Ints truncate(Floats x) { return convert<Ints>(x); }
HEDDLE_INLINED Ints floorOf(Floats x) { return truncate(x) + (toFloats(truncate(x)) > x); }
HEDDLE_INLINED Floats magnitude(Floats x) { return fromBits(bitsOf(x) & ~kSignBit); }

template <class Vector>
HEDDLE_INLINED Vector clamp(Vector x, Vector low, Vector high) {
  return smaller(larger(x, low), high);
}

// One of the texels that a sample blends. Its channels are integers, or the bits of floats.
struct Tap {
  Ints weight;   // in 256ths
  Ints reached;  // a mask: an infinity counts even if its weight has been rounded to zero
  Ints channels[4];
};

HEDDLE_INLINED Ints widenHalves(Ints halves) {
  Ints rest = (halves & 0x7fff) << 13;
  Ints subnormal = bitsOf(toFloats(halves & 0x3ff) * 0x1p-24f);
  return (halves & 0x8000) << 16 | (rest >= 0x1f << 23    ? rest | kInfinity
                                    : rest < kLeastNormal ? subnormal
                                                          : rest + (112 << 23));
}

// Rounds to `bits` significant bits, and to a multiple of `quantum`, with ties away from zero.
inline float coarsen(double value, int bits, double quantum) {
  if (value == 0 || !std::isfinite(value)) return static_cast<float>(value);
  quantum = std::max(quantum, std::ldexp(1.0, std::ilogb(value) + 1 - bits));
  return static_cast<float>(std::round(value / quantum) * quantum);
}

inline const std::array<float, 256>& srgbToLinear() {
  static const auto table = [] {
    std::array<float, 256> values{};
    for (size_t i = 0; i < values.size(); ++i) {
      double x = static_cast<double>(i) / 255;
      values[i] = coarsen(x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4), 8, 0x1p-14);
    }
    return values;
  }();
  return table;
}

// The addends are cut to four bits more than the format has, below the largest one's leading bit. Their
// sum is exact, and is rounded with ties away from zero. Subnormal floats count as zero.
HEDDLE_INLINED Ints blendFloats(std::span<const Tap> taps, unsigned channel, bool halves) {
  const int precision = halves ? 11 : 24;
  Ints top = Ints{} + (halves ? 113 : 1), negative = Ints{} + kSignBit;
  for (const Tap& tap : taps) {
    top = larger(top, tap.channels[channel] >> 23 & 0xff & (tap.weight != 0));
    negative &= tap.channels[channel] | ~tap.reached;
  }

  Ints high = {}, low = {};
  Floats special = {};
  for (const Tap& tap : taps) {
    Ints bits = tap.channels[channel] & tap.reached, exponent = bits >> 23 & 0xff, sign = bits >> 31;
    Ints aligned = ((bits & (kLeastNormal - 1)) | kLeastNormal) << 4 >>
                   clamp(top - exponent + 24 - precision, Ints{}, Ints{} + 31);
    Ints weight = ((tap.weight ^ sign) - sign) & (exponent != 0);
    high += (aligned >> 14) * weight;
    low += (aligned & 0x3fff) * weight;
    special += fromBits(bits & (exponent == 0xff));
  }

  Doubles sum = convert<Doubles>(high) * 0x1p14 + convert<Doubles>(low);
  const int64_t tie = int64_t{1} << (52 - precision);
  Doubles rounded = reinterpret_cast<Doubles>((reinterpret_cast<Longs>(sum) + tie) & -(2 * tie));
  const float unit = halves ? 0x1p-22f : 0x1p-35f;
  Floats result = convert<Floats>(rounded) * unit * fromBits(top << 23);
  if (halves) {
    Floats exact = convert<Floats>(sum) * unit * fromBits(top << 23);
    Floats steps = toFloats(truncate(smaller(magnitude(exact), Floats{} + 1) * 0x1p24f + 0.5f));
    result = magnitude(exact) < 0x1p-14f ? fromBits(bitsOf(steps * 0x1p-24f) | (bitsOf(exact) & kSignBit))
                                         : result;
  }
  Ints bits = (bitsOf(result) & kInfinity) == 0 ? (bitsOf(result) & kSignBit) | negative : bitsOf(result);
  Ints nan = Ints{} + (halves ? 0x7fffe000 : 0x7fffffff);
  return special == 0 ? bits : magnitude(special) == fromBits(Ints{} + kInfinity) ? bitsOf(special) : nan;
}

// How a texture's channels are stored, and how they become results.
class Format {
 public:
  explicit Format(const Texture& texture)
      : texture_(texture),
        isSigned_(texture.channel == Texture::Channel::Signed),
        isFloat_(texture.channel == Texture::Channel::Float) {}

  bool filters() const { return isFloat_ || texture_.normalizedValues; }

  HEDDLE_INLINED void load(Tap& tap, const Longs& texels) const {
    for (unsigned c = 0; c < texture_.channels; ++c) {
      if (texture_.channelBytes == 4)
        tap.channels[c] = gather<int32_t>(texels, c);
      else if (texture_.channelBytes == 2)
        tap.channels[c] = gather<int16_t>(texels, c);
      else
        tap.channels[c] = gather<int8_t>(texels, c);
      if (texture_.channelBytes < 4) tap.channels[c] = decode(tap.channels[c], c);
    }
  }

  // The border is converted to the texture's format first. Integer textures take its bits.
  HEDDLE_INLINED Ints border(unsigned channel) const {
    float value = texture_.border[channel];
    if (isFloat_ && texture_.channelBytes == 2) value = coarsen(value, 11, 0x1p-24);
    Ints stored = Ints{} + std::bit_cast<int32_t>(value);
    if (isFloat_ || texture_.channelBytes == 4) return stored;
    if (texture_.normalizedValues) {
      float scaled = std::isnan(value)
                         ? 0
                         : std::clamp(value, isSigned_ ? -1.0f : 0.0f, 1.0f) * static_cast<float>(largest());
      stored = Ints{} + static_cast<int32_t>(std::ceil(scaled - 0.5f));
    }
    return decode(stored, channel);
  }

  HEDDLE_INLINED Ints single(const Tap& tap, unsigned channel) const {
    if (!texture_.normalizedValues || isSrgb(channel)) return tap.channels[channel];
    return normalize(tap.channels[channel], largest());
  }

  // Normalized integers are blended to 16 bits.
  HEDDLE_INLINED Ints blend(std::span<const Tap> taps, unsigned channel) const {
    if (isFloat_ || isSrgb(channel)) return blendFloats(taps, channel, texture_.channelBytes < 4);
    Ints sum = {};
    for (const Tap& tap : taps) sum += tap.channels[channel] * tap.weight;
    if (texture_.channelBytes == 2)
      sum = (sum + 128) >> 8;
    else if (isSigned_)
      sum += (sum + (sum >> 12) * 16 + 64) >> 7;
    else
      sum += (sum + 128) >> 8;
    return normalize(sum, isSigned_ ? INT16_MAX : UINT16_MAX);
  }

 private:
  template <class Stored>
  HEDDLE_INLINED static Ints gather(const Longs& texels, unsigned channel) {
    auto at = [&](unsigned lane) { return int32_t{reinterpret_cast<const Stored*>(texels[lane])[channel]}; };
    return Ints{at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)};
  }

  HEDDLE_INLINED Ints decode(Ints stored, unsigned channel) const {
    if (isFloat_) return widenHalves(stored);
    Ints sign = Ints{} + (isSigned_ ? largest() + 1 : 0);
    stored = ((stored & ((1 << 8 * texture_.channelBytes) - 1)) ^ sign) - sign;
    if (isSrgb(channel))
      for (unsigned lane = 0; lane < kLanes; ++lane)
        stored[lane] = std::bit_cast<int32_t>(srgbToLinear()[stored[lane]]);
    return stored;
  }

  HEDDLE_INLINED static Ints normalize(Ints value, int32_t one) {
    return bitsOf(toFloats(larger(value, Ints{} - one)) / static_cast<float>(one));
  }

  int32_t largest() const { return (1 << (8 * texture_.channelBytes - isSigned_)) - 1; }
  bool isSrgb(unsigned channel) const {
    return texture_.srgb && channel < 3 && texture_.normalizedValues && texture_.channelBytes == 1 &&
           !isSigned_;
  }

  const Texture& texture_;
  bool isSigned_, isFloat_;
};

}  // namespace heddle::cpu::sampler
