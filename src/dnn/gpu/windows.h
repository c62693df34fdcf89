// What the two passes of pooling share. For .cu files.
#pragma once

#include "dnn/gpu/elements.h"

namespace heddle::dnn {

// Which tap of each window holds the maximum. A word has a byte for each of four channels, and a tap's number
// has a plane of words for each of its bytes.
struct Winners {
  unsigned* words;
  int stride[5];  // in words, with kC counting fours of channels
  int planes, planeWords;
};

void findWinners(const PoolingPlan& plan, const Winners& winners, cudaStream_t stream);

// Gives each thread `width` channels at one position of a volume.
class Places {
 public:
  struct Place {
    int at[5];

    __device__ int offsetIn(const int (&stride)[5]) const {
      return at[kN] * stride[kN] + at[kC] * stride[kC] + at[kD] * stride[kD] + at[kH] * stride[kH] +
             at[kW] * stride[kW];
    }

    __device__ int wordIn(const Winners& winners) const {
      return Place{at[kN], at[kC] >> 2, at[kD], at[kH], at[kW]}.offsetIn(winners.stride);
    }
  };

  Places(const Volume& volume, int width, bool channelsFastest) : channelsFastest_(channelsFastest) {
    for (Axis axis : {kN, kC, kD, kH, kW}) {
      size_[axis] = Divisor(axis == kC ? library::blocksFor(volume.size[kC], width) : volume.size[axis]);
      count_ *= size_[axis].value();
    }
  }

  __host__ __device__ int count() const { return count_; }

  template <int kWidth, bool kFlat>
  __device__ Place locate(int index) const {
    Place place = {};
    auto take = [&](Axis axis) {
      auto [rest, coordinate] = size_[axis].divide(index);
      place.at[axis] = coordinate;
      index = rest;
    };
    if (channelsFastest_) take(kC);
    take(kW);
    take(kH);
    if (!kFlat) take(kD);
    if (!channelsFastest_) take(kC);
    place.at[kN] = index;
    place.at[kC] *= kWidth;
    return place;
  }

 private:
  Divisor size_[5];
  int count_ = 1;
  bool channelsFastest_;
};

// A thread's channels of a volume. Past the last channel, lanes read the last again and write nothing.
template <class T, int kWidth, bool kPacks>
class ChannelLanes {
 public:
  __device__ ChannelLanes(const Volume& volume, int firstChannel)
      : data_(static_cast<T*>(volume.data)),
        stride_(volume.stride[kC]),
        lanes_(volume.size[kC] - firstChannel) {}

  __device__ Pack<T, kWidth> load(int offset) const {
    if constexpr (kPacks) return *reinterpret_cast<Pack<T, kWidth>*>(data_ + offset);
    Pack<T, kWidth> pack;
#pragma unroll
    for (int lane = 0; lane < kWidth; ++lane) pack[lane] = data_[offset + min(lane, lanes_ - 1) * stride_];
    return pack;
  }

  __device__ void store(int offset, Pack<RealOf<T>, kWidth> result, Blender<RealOf<T>> blender) const {
    Pack<T, kWidth> pack = narrow<T>(blender(result, [&] { return widen(load(offset)); }));
    if constexpr (kPacks) {
      *reinterpret_cast<Pack<T, kWidth>*>(data_ + offset) = pack;
    } else {
#pragma unroll
      for (int lane = 0; lane < kWidth; ++lane)
        if (lane < lanes_) data_[offset + lane * stride_] = pack[lane];
    }
  }

 private:
  T* data_;
  int stride_, lanes_;
};

// The inputs under a window, along one of D, H and W.
struct Reach {
  int first;       // may lie in the padding
  int begin, end;  // within the input

  __device__ Reach(const PoolingProblem& p, int i, int output)
      : first(output * p.stride[i] - p.padding[i]),
        begin(max(first, 0)),
        end(min(first + p.window[i], p.x.size[kD + i])) {}
};

template <class Real>
struct WindowWeight {
  explicit WindowWeight(const PoolingProblem& p) : taps(p.taps()), ofWhole(Real(1) / taps) {
    for (int i = 0; i < 3; ++i) {
      int counted = p.mode == Pooling::AverageWithPadding ? p.padding[i] : 0;
      begin[i] = p.padding[i] - counted;
      end[i] = p.padding[i] + p.x.size[kD + i] + counted;
    }
  }

  template <bool kFlat>
  __device__ Real at(const PoolingProblem& p, const Places::Place& output) const {
    int count = 1;
#pragma unroll
    for (int i = kFlat; i < 3; ++i) {
      int first = output.at[kD + i] * p.stride[i];
      count *= max(min(first + p.window[i], end[i]) - max(first, begin[i]), 1);
    }
    return count == taps ? ofWhole : reciprocal(Real(count));
  }

  int taps;
  Real ofWhole;
  int begin[3], end[3];  // of what an average counts, from the start of the padding
};

// Calls the lambda for the plan's type and access, and a tile from kLeastTile to 3, or 0.
template <int kLeastTile, class Function>
void withTile(const PoolingPlan& plan, int tile, Function function) {
  auto withAccess = [&]<class T, bool kPacks> {
    if constexpr (std::is_same_v<T, float> || std::is_same_v<T, _Float16>) {
      if (tile == kLeastTile) return function.template operator()<T, kPacks, kLeastTile>();
      if (tile == 2) return function.template operator()<T, kPacks, 2>();
      if (tile == 3) return function.template operator()<T, kPacks, 3>();
    }
    function.template operator()<T, kPacks, 0>();
  };
  withElement(plan.problem.type, [&]<class T> {
    if (plan.packs) return withAccess.template operator()<T, (kPackWidth<T> > 1)>();
    withAccess.template operator()<T, false>();
  });
}

}  // namespace heddle::dnn
