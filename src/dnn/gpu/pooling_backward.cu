// Each input gathers from the windows over it, so the sums need no atomics and come out the same each time.
// For a maximum, the forward kernel first notes each window's winner, in fewer bytes than reading y would
// take.
#include "dnn/gpu/windows.h"
#include "library/device.h"
#include "library/scratch.h"

namespace heddle::dnn {
namespace {

template <class Real>
struct BackwardPooling {
  PoolingProblem problem;
  Places inputs;
  Divisor stride[3];
  Winners winners;
  WindowWeight<Real> weight;
  Blender<Real> blender;
};

template <class T, bool kPacks>
constexpr int kChannels = kPacks ? kPackWidth<T> : kBackwardChannels;

// Along one axis: a window, and which of its taps is the input.
struct Cover {
  int output, tap;
};

template <class T, bool kPacks, int kTile, bool kIsMax>
__global__ __launch_bounds__(kBlockThreads,
                             4) void gatherWindows(const __grid_constant__ BackwardPooling<RealOf<T>> job) {
  constexpr int kWidth = kChannels<T, kPacks>, kWords = kWidth / 4;
  using Real = RealOf<T>;
  const PoolingProblem& p = job.problem;
  const Winners& winners = job.winners;
  if (threadIndex() >= job.inputs.count()) return;
  Places::Place place = job.inputs.template locate<kWidth, kTile != 0>(threadIndex());
  ChannelLanes<T, kWidth, kPacks> dy(p.y, place.at[kC]);

  auto lastCover = [&](int i) {
    auto [output, tap] = job.stride[i].divide(place.at[kD + i] + p.padding[i]);
    return Cover{output, tap};
  };
  auto earlier = [&](int i, Cover cover, int steps) {
    return Cover{cover.output - steps, cover.tap + steps * p.stride[i]};
  };
  auto reaches = [&](int i, Cover cover) { return cover.tap < p.window[i] && cover.output >= 0; };
  auto exists = [&](int i, Cover cover) { return reaches(i, cover) && cover.output < p.y.size[kD + i]; };

  struct Window {
    Pack<T, kWidth> dy;
    unsigned winners[kWords];
  };
  auto placeOf = [&](Cover d, Cover h, Cover w) {
    return Places::Place{place.at[kN], place.at[kC], d.output, h.output, w.output};
  };
  auto load = [&](Places::Place output) {
    Window window{dy.load(output.offsetIn(p.y.stride))};
    if constexpr (kIsMax)
#pragma unroll
      for (int i = 0; i < kWords; ++i)
        window.winners[i] = winners.words[output.wordIn(winners) + i * winners.stride[kC]];
    return window;
  };

  Pack<Real, kWidth> sum = 0;
  auto add = [&](const Window& window, Cover d, Cover h, Cover w) {
    auto values = widen(window.dy);
    if constexpr (!kIsMax) {
      sum += values * job.weight.template at<kTile != 0>(p, placeOf(d, h, w));
      return;
    }
    unsigned tap = (d.tap * p.window[1] + h.tap) * p.window[2] + w.tap;
#pragma unroll
    for (int i = 0; i < kWords; ++i) {
      unsigned differs = window.winners[i] ^ __byte_perm(tap, 0, 0);
      if constexpr (!kTile)
#pragma nounroll
        for (int plane = 1; plane < winners.planes; ++plane)
          differs |= winners.words[plane * winners.planeWords + placeOf(d, h, w).wordIn(winners) +
                                   i * winners.stride[kC]] ^
                     __byte_perm(tap >> 8 * plane, 0, 0);
#pragma unroll
      for (int lane = 4 * i; lane < 4 * i + 4; ++lane)
        sum[lane] = differs & 0xffu << lane % 4 * 8 ? sum[lane] : sum[lane] + values[lane];
    }
  };

  Cover lastRow = lastCover(1), lastColumn = lastCover(2);
  if constexpr (kTile) {
    // The loads of these rows are all issued before the first is used. Nine windows would take too many
    // registers.
    constexpr int kRows = kTile < 3 ? kTile : 1;
#pragma nounroll
    for (int done = 0; done < kTile; done += kRows) {
      auto forEachWindow = [&](auto visit) {
#pragma unroll
        for (int i = 0; i < kRows * kTile; ++i) {
          Cover h = earlier(1, lastRow, done + i / kTile), w = earlier(2, lastColumn, i % kTile);
          if (exists(1, h) && exists(2, w)) visit(i, h, w);
        }
      };
      Window tile[kRows * kTile];
      forEachWindow([&](int i, Cover h, Cover w) { tile[i] = load(placeOf({}, h, w)); });
      forEachWindow([&](int i, Cover h, Cover w) { add(tile[i], {}, h, w); });
    }
  } else {
    for (Cover d = lastCover(0); reaches(0, d); d = earlier(0, d, 1))
      for (Cover h = lastRow; reaches(1, h); h = earlier(1, h, 1))
        for (Cover w = lastColumn; reaches(2, w); w = earlier(2, w, 1))
          if (exists(0, d) && exists(1, h) && exists(2, w)) add(load(placeOf(d, h, w)), d, h, w);
  }
  ChannelLanes<T, kWidth, kPacks>(p.dx, place.at[kC]).store(place.offsetIn(p.dx.stride), sum, job.blender);
}

// In the order of the threads, with room for the lanes past the last channel.
Winners layOutWinners(const PoolingPlan& plan) {
  Tensor words = Tensor::of(plan.problem.y, CUDNN_DATA_INT32);
  words.size[kC] = plan.packs ? words.size[kC] / 4
                              : library::blocksFor(words.size[kC], kBackwardChannels) * kBackwardChannels / 4;
  words = plan.channelsFastest ? words.channelsLast() : words.channelsFirst();
  Winners winners{.planes = static_cast<int>(library::blocksFor(std::bit_width(plan.problem.taps() - 1u), 8)),
                  .planeWords = words.count()};
  for (Axis axis : {kN, kC, kD, kH, kW}) winners.stride[axis] = words.stride[axis];
  return winners;
}

}  // namespace

void poolBackward(const PoolingProblem& problem, cudaStream_t stream) {
  PoolingPlan plan = planPooling(problem, library::multiprocessorCount());
  const PoolingProblem& p = plan.problem;
  Winners winners = p.mode == Pooling::Max ? layOutWinners(plan) : Winners{};
  library::Scratch words(sizeof(unsigned) * winners.planes * winners.planeWords, stream);
  winners.words = words.data<unsigned>();
  if (winners.words) findWinners(plan, winners, stream);

  withTile<1>(plan, plan.backwardTile, [&]<class T, bool kPacks, int kTile> {
    using Real = RealOf<T>;
    Places inputs(p.dx, kChannels<T, kPacks>, plan.channelsFastest);
    library::launch(
        winners.words ? gatherWindows<T, kPacks, kTile, true> : gatherWindows<T, kPacks, kTile, false>,
        threadsFor(inputs.count(), stream),
        {p,
         inputs,
         {Divisor(p.stride[0]), Divisor(p.stride[1]), Divisor(p.stride[2])},
         winners,
         WindowWeight<Real>(p),
         Blender<Real>(p.blend)});
  });
}

}  // namespace heddle::dnn
