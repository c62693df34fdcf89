// Texture sampling: from coordinates to texels and their weights, in the texture unit's fixed point.
#include "cpu/abi/lane_functions.h"
#include "cpu/exec/lanes.h"
#include "cpu/exec/runtime_functions.h"
#include "cpu/exec/texels.h"

namespace heddle::cpu {
namespace sampler {
namespace {

using Address = Texture::Address;
using Geometry = SampleRequest::Geometry;
using Kind = SampleRequest::Kind;

// The words of a request.
constexpr unsigned kLayer = 2, kCoordinates = 3, kDetail = 6;

// NaN and subnormal coordinates count as zero.
HEDDLE_INLINED Floats cleaned(Ints bits) {
  Ints rest = bits & ~kSignBit;
  return fromBits(bits & (rest >= kLeastNormal) & (rest <= kInfinity));
}

// A coordinate in 512ths of a texel, at most two periods from zero.
HEDDLE_INLINED Ints position(Floats u, Ints size, Address mode, bool normalized) {
  if (!normalized) return floorOf(clamp(u, Floats{} - 2, toFloats(size + 2)) * 512);

  // Normalized coordinates keep 21 bits of their fraction, and more in a large texture.
  Ints extra = -(size > 1 << 13) - (size > 1 << 15), one = 1 << 21 << extra;
  bool repeats = mode == Address::Wrap || mode == Address::Mirror;
  u = repeats ? (magnitude(u) < 0x1p24f ? u : 0) : clamp(u, Floats{} - 2, Floats{} + 2);
  if (repeats) u -= 2 * toFloats(truncate(u / 2));
  Ints fixed = floorOf(u * toFloats(one));
  if (repeats) fixed &= (mode == Address::Wrap ? one : 2 * one) - 1;
  return ((fixed >> 12) * size + ((fixed & 0xfff) * size >> 12)) >> extra;
}

// The two texels around a coordinate. Point sampling uses the first.
struct Axis {
  Ints index[2], outside[2];
  Ints fraction;  // the second one's weight, in 256ths

  HEDDLE_INLINED void place(Ints at, bool linear) {
    at = linear ? ((at + 1) >> 1) - 128 : at >> 1 & ~0xff;
    fraction = at & 0xff;
    index[0] = at >> 8;
    index[1] = index[0] + 1;
  }

  HEDDLE_INLINED void address(Ints size, Address mode) {
    for (int side = 0; side < 2; ++side) {
      Ints i = index[side];
      if (mode == Address::Wrap) i += (size & (i < 0)) - (size & (i >= size));
      if (mode == Address::Mirror) i = i < size ? i : 2 * size - 1 - i;
      index[side] = clamp(i, Ints{}, size - 1);
      outside[side] = mode == Address::Border ? index[side] != i : Ints{};
    }
    if (mode == Address::Clamp) fraction &= index[0] != index[1];
  }
};

// The share of a weight that a fraction takes. Weights are split along z, x and y, rounding each time.
HEDDLE_INLINED Ints share(Ints weight, Ints fraction) { return (weight * fraction + 128) >> 8; }

// A point on a cubemap: the face, and coordinates in [-1, 1] on it.
struct CubePoint {
  Ints face;
  Floats s, t, distance;

  HEDDLE_INLINED static CubePoint towards(Floats x, Floats y, Floats z) {
    Ints alongZ = magnitude(z) >= larger(magnitude(x), magnitude(y));
    Ints alongY = ~alongZ & (magnitude(y) >= magnitude(x));
    Floats major = alongZ ? z : alongY ? y : x, distance = magnitude(major);
    Ints back = major < 0;
    Floats s = alongZ ? (back ? -x : x) : alongY ? x : (back ? z : -z), t = alongY ? (back ? -z : z) : -y;
    return {(alongZ & 4) + (alongY & 2) - back, cleaned(bitsOf(s / distance)), cleaned(bitsOf(t / distance)),
            distance};
  }

  // The same direction on the face that it meets, for coordinates past this one's edge.
  HEDDLE_INLINED CubePoint folded() const {
    Floats major = face & 1 ? Floats{} - 1 : Floats{} + 1;
    return towards(face < 2   ? major
                   : face < 4 ? s
                              : s * major,
                   face >> 1 == 1 ? major : -t,
                   face < 2   ? -s * major
                   : face < 4 ? t * major
                              : major);
  }
};

// Eight lanes that sample one texture. Those that are not running hold leftovers, which stay in bounds
// like any other coordinates.
class Sample {
 public:
  HEDDLE_INLINED Sample(const Texture& texture, SampleRequest request, const Exchange& exchange,
                        unsigned first)
      : texture_(texture), format_(texture), request_(request), exchange_(exchange), first_(first) {}

  HEDDLE_INLINED void run(Ints (&results)[4]) {
    // Only tex1Dfetch reads linear memory, and it reads nothing else.
    bool fetching = request_.integerCoordinates && request_.geometry == Geometry::Line;
    if (texture_.levelCount == 0 || texture_.levels[0].width == 0 || texture_.linearMemory != fetching)
      return;

    bool gathering = request_.kind == Kind::Gather,
         filters = format_.filters() && !request_.integerCoordinates;
    bool linear = gathering || (filters && texture_.filter == Texture::Filter::Linear);
    bool twoLevels =
        filters && !gathering && texture_.levelCount > 1 && texture_.levelFilter == Texture::Filter::Linear;
    locate();
    Ints detail = levelOfDetail(), upper = twoLevels ? detail & 0xff : Ints{};
    for (int pass = 0; pass <= twoLevels; ++pass)
      addLevel((detail + (twoLevels ? pass * 255 : 128)) >> 8, pass ? upper : 256 - upper, linear);

    if (gathering) {
      constexpr unsigned kCounterclockwise[] = {2, 3, 1, 0};
      for (unsigned i = 0; i < 4 && request_.gatheredChannel < texture_.channels; ++i)
        results[i] = format_.single(taps_[kCounterclockwise[i]], request_.gatheredChannel);
      return;
    }
    for (unsigned c = 0; c < texture_.channels; ++c)
      results[c] = count_ == 1 ? format_.single(taps_[0], c) : format_.blend({taps_, count_}, c);
  }

 private:
  HEDDLE_INLINED Ints word(unsigned index) const {
    Ints value;
    std::memcpy(&value, &exchange_.words[index][first_], sizeof value);
    return value;
  }

  bool isCube() const { return request_.geometry == Geometry::Cube; }

  HEDDLE_INLINED void locate() {
    for (unsigned axis = 0; axis < 3; ++axis) at_[axis] = cleaned(word(kCoordinates + axis));
    auto lastLayer = static_cast<int32_t>(std::max(texture_.levels[0].depth / (isCube() ? 6 : 1), 1u) - 1);
    slice_ = word(kLayer) < 0 ? lastLayer : smaller(word(kLayer), Ints{} + lastLayer);
    if (!isCube()) return;
    cube_ = CubePoint::towards(at_[0], at_[1], at_[2]);
    at_[0] = cube_.s / 2 + 0.5f;
    at_[1] = cube_.t / 2 + 0.5f;
    slice_ *= 6;
  }

  // In 256ths of a level.
  HEDDLE_INLINED Ints levelOfDetail() const {
    if (texture_.levelCount == 1) return Ints{};
    Floats level = request_.kind == Kind::Level ? cleaned(word(kDetail)) : Floats{};
    if (request_.kind == Kind::Gradients) {
      const TextureLevel& base = texture_.levels[0];
      const uint32_t sizes[] = {base.width, base.height, isCube() ? base.width : base.depth};
      Floats squares[2] = {};
      for (unsigned i = 0; i < 6; ++i) {
        Floats step = cleaned(word(kDetail + i)) * static_cast<float>(sizes[i % 3]);
        if (isCube()) step /= 2 * cube_.distance;
        squares[i / 3] += step * step;
      }
      for (unsigned lane = 0; lane < kLanes; ++lane)
        level[lane] = std::log2(std::max(squares[0][lane], squares[1][lane])) / 2;
    }
    Ints biased = fixedLevel(level) + fixedLevel(Floats{} + texture_.levelBias);
    biased =
        clamp(biased, fixedLevel(Floats{} + texture_.minLevel), fixedLevel(Floats{} + texture_.maxLevel));
    return clamp(biased, Ints{}, Ints{} + static_cast<int32_t>(texture_.levelCount - 1) * 256);
  }

  HEDDLE_INLINED static Ints fixedLevel(Floats level) {
    return floorOf(clamp(level, Floats{} - 64, Floats{} + 64) * 256);
  }

  // A line is a plane one texel high, sampled at y = 0: unless layered, it blends with a border above it.
  HEDDLE_INLINED void addLevel(Ints level, Ints weight, bool linear) {
    selectLevel(level);
    bool volume = request_.geometry == Geometry::Volume, seamless = isCube() && linear && texture_.seamless;
    bool normalized = texture_.normalizedCoordinates || isCube() || texture_.levelCount > 1;
    Axis axes[3];
    for (unsigned i = 0; i < (volume ? 3u : 2u); ++i) {
      Address mode = request_.integerCoordinates ? Address::Border
                     : seamless                  ? Address::Clamp
                                                 : texture_.address[i];
      if (i == 1 && request_.geometry == Geometry::LayeredLine) mode = Address::Clamp;
      if (request_.integerCoordinates)
        axes[i].index[0] = axes[i].index[1] = word(kCoordinates + i), axes[i].fraction = Ints{};
      else
        axes[i].place(position(at_[i], sizes_[i], mode, normalized), linear);
      if (!seamless) axes[i].address(sizes_[i], mode);
    }
    if (!volume) axes[2] = {{isCube() ? slice_ + cube_.face : slice_}, {}, {}};

    for (int z = 0; z <= (linear && volume); ++z) {
      Ints far = share(weight, axes[2].fraction), plane = z ? far : weight - far;
      Ints right = share(plane, axes[0].fraction), left = plane - right;
      Ints first = share(left, 256 - axes[1].fraction), last = share(right, axes[1].fraction);
      const Ints weights[] = {first, right - last, left - first, last};
      for (int corner = 0; corner < (linear ? 4 : 1); ++corner) {
        int x = corner & 1, y = corner >> 1;
        Ints texel[] = {axes[0].index[x], axes[1].index[y], axes[2].index[z]};
        if (seamless) crossEdges(texel);
        Ints reached =
            (plane != 0) & (x ? axes[0].fraction != 0 : ~Ints{}) & (y ? axes[1].fraction != 0 : ~Ints{});
        addTap(texel, weights[corner], reached,
               seamless ? Ints{} : axes[0].outside[x] | axes[1].outside[y] | axes[2].outside[z]);
      }
    }
  }

  HEDDLE_INLINED void selectLevel(Ints level) {
    const TextureLevel& base = texture_.levels[0];
    data_ = Longs{} + reinterpret_cast<int64_t>(base.data);
    rowBytes_ = Ints{} + static_cast<int32_t>(base.rowBytes);
    sliceBytes_ = Longs{} + static_cast<int64_t>(base.sliceBytes);
    for (unsigned lane = 0; texture_.levelCount > 1 && lane < kLanes; ++lane) {
      const TextureLevel& own = texture_.levels[level[lane]];
      data_[lane] = reinterpret_cast<int64_t>(own.data);
      rowBytes_[lane] = static_cast<int32_t>(own.rowBytes);
      sliceBytes_[lane] = static_cast<int64_t>(own.sliceBytes);
    }
    const uint32_t sizes[] = {base.width, base.height, base.depth};
    for (unsigned i = 0; i < 3; ++i)
      sizes_[i] = larger((Ints{} + static_cast<int32_t>(sizes[i])) >> level, Ints{} + 1);
  }

  HEDDLE_INLINED void crossEdges(Ints (&texel)[3]) const {
    Floats size = toFloats(sizes_[0]);
    CubePoint point = CubePoint{
        cube_.face,
        toFloats(2 * texel[0] + 1) / size - 1,
        toFloats(2 * texel[1] + 1) / size - 1,
        {}}.folded();
    texel[0] = clamp(truncate((point.s + 1) / 2 * size), Ints{}, sizes_[0] - 1);
    texel[1] = clamp(truncate((point.t + 1) / 2 * size), Ints{}, sizes_[1] - 1);
    texel[2] = slice_ + point.face;
  }

  HEDDLE_INLINED void addTap(const Ints (&texel)[3], Ints weight, Ints reached, Ints outside) {
    Longs addresses = data_ + widen(texel[0] * (texture_.channels * texture_.channelBytes)) +
                      widen(texel[1]) * widen(rowBytes_);
    if (texture_.levels[0].depth > 1) addresses += widen(texel[2]) * sliceBytes_;
    Tap& tap = taps_[count_++];
    tap.weight = weight;
    tap.reached = reached;
    format_.load(tap, addresses);
    if (!request_.integerCoordinates && std::ranges::count(texture_.address, Address::Border) == 0) return;
    for (unsigned c = 0; c < texture_.channels; ++c)
      tap.channels[c] =
          outside ? (request_.integerCoordinates ? Ints{} : format_.border(c)) : tap.channels[c];
  }

  const Texture& texture_;
  Format format_;
  SampleRequest request_;
  const Exchange& exchange_;
  unsigned first_;

  Floats at_[3];
  Ints slice_, sizes_[3], rowBytes_;
  CubePoint cube_;
  Longs data_, sliceBytes_;
  Tap taps_[16];
  size_t count_ = 0;
};

HEDDLE_INLINED void sampleLanes(Exchange& exchange, uint32_t lanes, uint32_t variant) {
  while (lanes) {
    unsigned leader = std::countr_zero(lanes), first = leader & ~(kLanes - 1);
    const auto* texture = loadWide<const Texture*>(exchange, 0, leader);
    Ints words[4], results[4] = {};
    for (unsigned i = 0; i < 4; ++i) std::memcpy(&words[i], &exchange.words[i][first], sizeof(Ints));
    const Ints bits = {1, 2, 4, 8, 16, 32, 64, 128};
    Ints served = ((bits & static_cast<int32_t>(lanes >> first)) != 0) &
                  (words[0] == words[0][leader - first]) & (words[1] == words[1][leader - first]);

    Sample(*texture, std::bit_cast<SampleRequest>(variant), exchange, first).run(results);
    for (unsigned i = 0; i < 4; ++i) {
      words[i] = served ? results[i] : words[i];
      std::memcpy(&exchange.words[i][first], &words[i], sizeof(Ints));
    }
    for (unsigned lane = 0; lane < kLanes; ++lane)
      lanes &= ~(static_cast<uint32_t>(served[lane] & bits[lane]) << first);
  }
}

void sampleAnywhere(Exchange& exchange, uint32_t lanes, uint32_t variant) {
  sampleLanes(exchange, lanes, variant);
}

#if defined(__x86_64__)
[[gnu::target("avx2")]] void sampleWithAvx2(Exchange& exchange, uint32_t lanes, uint32_t variant) {
  sampleLanes(exchange, lanes, variant);
}
#endif

}  // namespace
}  // namespace sampler

std::vector<RuntimeFunction> samplerFunctions() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) return {{"sample", sampler::sampleWithAvx2}};
#endif
  return {{"sample", sampler::sampleAnywhere}};
}

}  // namespace heddle::cpu
