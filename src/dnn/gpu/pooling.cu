#include "dnn/gpu/teams.h"
#include "dnn/gpu/windows.h"
#include "library/device.h"

namespace heddle::dnn {
namespace {

template <class Real>
struct ForwardPooling {
  PoolingProblem problem;
  Places outputs;
  Team team;
  Winners winners;  // found in place of the output, if given
  WindowWeight<Real> weight;
  Blender<Real> blender;
};

template <class T, bool kPacks>
constexpr int kChannels = kPacks ? kPackWidth<T> : kForwardChannels;

// A tile's loads are all issued before the first is used.
template <class T, bool kPacks, int kTile>
__global__ void poolWindows(const __grid_constant__ ForwardPooling<RealOf<T>> job) {
  constexpr int kWidth = kChannels<T, kPacks>, kRows = kTile ? kTile : 1, kColumns = kTile ? kTile : 4;
  using Real = RealOf<T>;
  using Values = Pack<Real, kWidth>;
  using Taps = Pack<int, kWidth>;
  const PoolingProblem& p = job.problem;
  const Team team = kTile ? Team{} : job.team;
  const bool isMax = p.mode == Pooling::Max;

  unsigned output = kTile ? threadIndex() : rowOf(team);
  bool hasOutput = output < job.outputs.count();
  if (kTile && !hasOutput) return;
  Places::Place place = job.outputs.template locate<kWidth, kTile != 0>(hasOutput ? output : 0);
  Reach depth(p, 0, place.at[kD]), rows(p, 1, place.at[kH]), columns(p, 2, place.at[kW]);
  ChannelLanes<T, kWidth, kPacks> x(p.x, place.at[kC]);

  auto tapAt = [&](int d, int h, int w) {
    return ((kTile ? 0 : d - depth.first) * p.window[1] + h - rows.first) * p.window[2] + w - columns.first;
  };
  Values result = isMax ? kLowestOf<Real> : 0;
  Taps winner = tapAt(depth.begin, rows.begin, columns.begin);

  auto addTile = [&](int d, int h, int w) {
    int corner = Places::Place{place.at[kN], place.at[kC], d, h, w}.offsetIn(p.x.stride);
    Pack<T, kWidth> tile[kRows * kColumns];
#pragma unroll
    for (int i = 0; i < kRows * kColumns; ++i) {
      int down = i / kColumns, across = i % kColumns * team.size();
      tile[i] = T(isMax ? -INFINITY : 0);
      if (h + down < rows.end && w + across < columns.end)
        tile[i] = x.load(corner + down * p.x.stride[kH] + across * p.x.stride[kW]);
    }
    auto keepGreatest = [&](auto greater) {
#pragma unroll
      for (int i = 1; i < kRows * kColumns; ++i) tile[0] = greater(tile[0], tile[i]);
      result = greater(result, widen(tile[0]));
    };
    if (!isMax) {
#pragma unroll
      for (auto pack : tile) result += widen(pack);
    } else if (job.winners.words) {
#pragma unroll
      for (int i = 0; i < kRows * kColumns; ++i) {
        int tap = tapAt(d, h + i / kColumns, w + i % kColumns * team.size());
        // A NaN that propagates wins as an infinity would.
        Values values =
            widen(__builtin_elementwise_minnum(tile[i], Pack<T, kWidth>(p.propagatesNan ? INFINITY : NAN)));
#pragma unroll
        for (int lane = 0; lane < kWidth; ++lane)
          winner[lane] = values[lane] > result[lane] ? tap : winner[lane];
        result = kMax(result, values);
      }
    } else if (p.propagatesNan) {
      keepGreatest(kMaxOrNan);
    } else {
      keepGreatest(kMax);
    }
  };

  if constexpr (kTile) {
    addTile(0, rows.begin, columns.begin);
  } else {
#pragma nounroll
    for (int d = depth.begin; d < depth.end; ++d)
#pragma nounroll
      for (int h = rows.begin; h < rows.end; ++h)
#pragma nounroll
        for (int w = columns.begin + memberOf(team); w < columns.end; w += kColumns * team.size())
          addTile(d, h, w);
    if (team.size() > 1) {
      Values own = result;
      result = combineInTeam<Values>(team, own, isMax ? -INFINITY : 0,
                                     [&](Values a, Values b) { return isMax ? kMaxOrNan(a, b) : a + b; });
      if (job.winners.words) {
#pragma unroll
        for (int lane = 0; lane < kWidth; ++lane)
          winner[lane] = own[lane] == result[lane] ? winner[lane] : INT_MAX;
        winner = combineInTeam<Taps>(team, winner, INT_MAX,
                                     [](Taps a, Taps b) { return __builtin_elementwise_min(a, b); });
      }
    }
    if (!hasOutput || memberOf(team)) return;
  }

  if (job.winners.words) {
    unsigned* words = job.winners.words + place.wordIn(job.winners);
#pragma nounroll
    for (int plane = 0; plane < (kTile ? 1 : job.winners.planes);
         ++plane, words += job.winners.planeWords, winner >>= 8)
#pragma unroll
      for (int lane = 0; lane < kWidth; lane += 4)
        words[lane / 4 * job.winners.stride[kC]] =
            __byte_perm(__byte_perm(winner[lane], winner[lane + 1], 0x40),
                        __byte_perm(winner[lane + 2], winner[lane + 3], 0x40), 0x5410);
    return;
  }
  if (!isMax) result *= job.weight.template at<kTile != 0>(p, place);
  ChannelLanes<T, kWidth, kPacks>(p.y, place.at[kC]).store(place.offsetIn(p.y.stride), result, job.blender);
}

void launchWindows(const PoolingPlan& plan, const Winners& winners, cudaStream_t stream) {
  const PoolingProblem& p = plan.problem;
  withTile<2>(plan, plan.forwardTile, [&]<class T, bool kPacks, int kTile> {
    using Real = RealOf<T>;
    Places outputs(p.y, kChannels<T, kPacks>, plan.channelsFastest);
    library::launch(poolWindows<T, kPacks, kTile>,
                    teamsFor({.rows = outputs.count(), .team = plan.team, .splits = 1}, stream),
                    {p, outputs, plan.team, winners, WindowWeight<Real>(p), Blender<Real>(p.blend)});
  });
}

}  // namespace

void findWinners(const PoolingPlan& plan, const Winners& winners, cudaStream_t stream) {
  launchWindows(plan, winners, stream);
}

void pool(const PoolingProblem& problem, cudaStream_t stream) {
  launchWindows(planPooling(problem, library::multiprocessorCount()), {}, stream);
}

}  // namespace heddle::dnn
