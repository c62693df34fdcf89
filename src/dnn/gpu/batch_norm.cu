// A pass is three launches: blocks sum their shares of each channel, a small kernel totals them, and the
// blocks rewrite their shares. A thread stays with its channels, so it reads their parameters once.
#include "dnn/gpu/batch_norm.h"
#include "dnn/gpu/teams.h"
#include "library/device.h"
#include "library/scratch.h"

namespace heddle::dnn {
namespace {

template <class Real>
struct Sums {
  Real plain, weighted;
};

// Either of `x` and `dy` may be null.
struct Shares {
  const void *x, *dy;
  Team team;
  int rows, columns, columnsOfSplit;
  Divisor inner;
};

template <class T, Lanes kLanes>
struct Share : RowTypes<T, kLanes> {
  using Types = RowTypes<T, kLanes>;
  using typename Types::PerRow;
  using typename Types::Real;
  using typename Types::Stored;
  static constexpr int kChannels = sizeof(PerRow) / sizeof(Real);

  const Shares& shares;
  bool hasRow = rowOf(shares.team) < shares.rows;
  int row = hasRow ? rowOf(shares.team) : 0;

  template <class Function>
  __device__ PerRow ofChannels(Function function) const {
    Real values[kChannels];
#pragma unroll
    for (int lane = 0; lane < kChannels; ++lane) values[lane] = function(row * kChannels + lane);
    return __builtin_bit_cast(PerRow, values);
  }

  // Calls visit(offset, x, dy) for each of the thread's packs, four loads ahead.
  template <class Visit>
  __device__ void forEachPack(int split, Visit visit) const {
    constexpr int kAhead = 4;
    int step = shares.team.size(), begin = split * shares.columnsOfSplit;
    int end = hasRow ? begin + min(shares.columnsOfSplit, shares.columns - begin) : 0;
#pragma nounroll
    for (int column = begin + memberOf(shares.team); column < end; column += kAhead * step) {
      int offsets[kAhead];
      Stored x[kAhead] = {}, dy[kAhead] = {};
#pragma unroll
      for (int i = 0; i < kAhead; ++i) {
        auto [outer, place] = shares.inner.divide(min(column + i * step, end - 1));
        offsets[i] = (outer * shares.rows + row) * shares.inner.value() + place;
        if (shares.x) x[i] = static_cast<const Stored*>(shares.x)[offsets[i]];
        if (shares.dy) dy[i] = static_cast<const Stored*>(shares.dy)[offsets[i]];
      }
#pragma unroll
      for (int i = 0; i < kAhead; ++i)
        if (column + i * step < end) visit(offsets[i], widen(x[i]), widen(dy[i]));
    }
  }
};

// Where a channel's sums are centred: its mean if that is known, else its first element. Without a centre,
// the variance of values far from 0 would be lost in the difference of two large sums.
template <class Real>
struct Centres {
  Elements<Real> values;
  int stride;

  __device__ Real operator()(int channel) const { return values ? values[channel * stride] : 0; }
};

// With d = x - centre, sums dy and dy * d; or, without dy, d and d * d.
template <class T, Lanes kLanes, class Real = RealOf<T>>
__global__ void sumShares(const __grid_constant__ Shares shares, Centres<Real> centres, Sums<Real>* partial) {
  using Types = Share<T, kLanes>;
  using PerRow = Types::PerRow;
  Types share{{}, shares};
  PerRow centre = share.ofChannels(centres);
  typename Types::Values plain = 0, weighted = 0;
  share.forEachPack(blockIdx.y, [&](int, auto x, auto dy) {
    auto term = shares.dy ? dy : x - centre;
    plain += term;
    weighted += term * (x - centre);
  });
  Pack<Real, Types::kChannels> plainTotal =
      combineInTeam<PerRow>(shares.team, fold<kLanes>(plain, kAdd), 0, kAdd);
  Pack<Real, Types::kChannels> weightedTotal =
      combineInTeam<PerRow>(shares.team, fold<kLanes>(weighted, kAdd), 0, kAdd);
  if (!share.hasRow || memberOf(shares.team)) return;
#pragma unroll
  for (int lane = 0; lane < Types::kChannels; ++lane)
    partial[size_t(share.row * Types::kChannels + lane) * gridDim.y + blockIdx.y] = {plainTotal[lane],
                                                                                     weightedTotal[lane]};
}

template <class Real, class Use>
__global__ void totalShares(RowPlan plan, const Sums<Real>* partial, Use use) {
  unsigned channel = rowOf(plan.team);
  Pack<Real, 2> total = 0;
  for (int split = memberOf(plan.team); channel < plan.rows && split < plan.columns;
       split += plan.team.size()) {
    Sums<Real> sums = partial[size_t{channel} * plan.columns + split];
    total += Pack<Real, 2>{sums.plain, sums.weighted};
  }
  total = combineInTeam<Pack<Real, 2>>(plan.team, total, 0, kAdd);
  if (channel < plan.rows && memberOf(plan.team) == 0) use(channel, Sums<Real>{total[0], total[1]});
}

template <class Real>
struct KeepStatistics {
  Centres<Real> centres;
  Real count, epsilon;
  Real *mean, *spread;
  Elements<Real> runningMean, runningVariance;
  Blender<Real> running;

  __device__ void operator()(int channel, Sums<Real> sums) const {
    Real shift = sums.plain / count, variance = sums.weighted / count - shift * shift;
    if (variance < 0) variance = 0;
    mean[channel] = centres(channel) + shift;
    spread[channel] = 1 / sqrt(variance + epsilon);
    if (runningMean) runningMean.blend(channel, mean[channel], running);
    if (runningVariance)
      runningVariance.blend(channel, variance * (count / fmax(count - 1, Real(1))), running);
  }
};

// Only `bias` is required.
template <class Real>
struct KeepGradients {
  Elements<Real> bias, scale;
  Blender<Real> blender;
  const Real* spread;
  Real count;
  Sums<Real>* averages;

  __device__ void operator()(int channel, Sums<Real> sums) const {
    bias.blend(channel, sums.plain, blender);
    if (!scale) return;
    scale.blend(channel, sums.weighted * spread[channel], blender);
    averages[channel] = {sums.plain / count, sums.weighted / count};
  }
};

template <class Real>
struct Coefficients {
  const Real *mean, *spread, *scale, *bias;
  bool isVariance;
  Real epsilon;
  const Sums<Real>* averages;  // of the backward pass
};

template <class T, Lanes kLanes, class Real = RealOf<T>>
__global__ void rewriteShares(const __grid_constant__ Shares shares, Coefficients<Real> k, void* output,
                              Blender<Real> blender) {
  Share<T, kLanes> share{{}, shares};
  auto mean = share.ofChannels([&](int c) { return k.mean[c]; });
  auto spread = share.ofChannels([&](int c) { return k.spread[c]; });
  if (k.isVariance) spread = each([&](Real variance) { return rsqrt(variance + k.epsilon); }, spread);
  auto gain = spread * share.ofChannels([&](int c) { return k.scale[c]; });
  auto slope = gain, constant = gain;
  if (shares.dy) {
    slope *= -spread * spread * share.ofChannels([&](int c) { return k.averages[c].weighted; });
    constant *= -share.ofChannels([&](int c) { return k.averages[c].plain; });
  } else {
    constant = share.ofChannels([&](int c) { return k.bias[c]; });
  }
  // Backwards, to start with what the sums left in the cache.
  share.forEachPack(gridDim.y - 1 - blockIdx.y, [&](int offset, auto x, auto dy) {
    auto result = (x - mean) * slope + constant;
    blender.store(static_cast<Share<T, kLanes>::Stored*>(output) + offset,
                  shares.dy ? result + dy * gain : result);
  });
}

class Channels {
 public:
  Channels(const Batch& batch, const void* dy, const void* output, cudaStream_t stream)
      : batch_(batch),
        plan_(planChannels(batch.view, bytesOf(batch.type), holdPacks({batch.x, dy, output}),
                           library::multiprocessorCount())),
        stream_(stream) {
    int step = plan_.team.size(),
        columnsOfSplit = library::blocksFor(plan_.columns, plan_.splits * step) * step;
    plan_.splits = library::blocksFor(plan_.columns, columnsOfSplit);
    shares_ = {batch.x, dy, plan_.team, plan_.rows, plan_.columns, columnsOfSplit, Divisor(plan_.view.inner)};
  }

  int count() const { return batch_.view.outer * batch_.view.inner; }

  template <class Real, class Use>
  void sum(Centres<Real> centres, Use use) const {
    library::Scratch partial(sizeof(Sums<Real>) * batch_.view.size * plan_.splits, stream_);
    withLanes(batch_.type, plan_.lanes, [&]<class T, Lanes kLanes> {
      if constexpr (std::is_same_v<RealOf<T>, Real>)
        library::launch(sumShares<T, kLanes>, teamsFor(plan_, stream_), shares_, centres,
                        partial.data<Sums<Real>>());
    });
    RowPlan totals = planTotals(batch_.view.size, plan_.splits);
    library::launch(totalShares<Real, Use>, teamsFor(totals, stream_), totals, partial.data<Sums<Real>>(),
                    use);
  }

  void rewrite(Statistics statistics, const void* scale, const void* bias, const void* averages, void* output,
               Blend blend) const {
    withLanes(batch_.type, plan_.lanes, [&]<class T, Lanes kLanes> {
      using Real = RealOf<T>;
      auto reals = [](const void* data) { return static_cast<const Real*>(data); };
      Coefficients<Real> k{reals(statistics.mean),
                           reals(statistics.spread),
                           reals(scale),
                           reals(bias),
                           statistics.isVariance,
                           Real(batch_.epsilon),
                           static_cast<const Sums<Real>*>(averages)};
      library::launch(rewriteShares<T, kLanes>, teamsFor(plan_, stream_), shares_, k, output,
                      Blender<Real>(blend));
    });
  }

 private:
  Batch batch_;
  RowPlan plan_;
  cudaStream_t stream_;
  Shares shares_;
};

}  // namespace

void measureBatch(const Batch& batch, Statistics statistics, RunningStatistics running, cudaStream_t stream) {
  Channels channels(batch, nullptr, nullptr, stream);
  cudnnDataType_t real = realTypeOf(batch.type);
  withReal(real, [&]<class Real> {
    Centres<Real> firsts{{batch.x, batch.type}, batch.view.inner};
    channels.sum(firsts, KeepStatistics<Real>{firsts,
                                              Real(channels.count()),
                                              Real(batch.epsilon),
                                              static_cast<Real*>(statistics.mean),
                                              static_cast<Real*>(statistics.spread),
                                              {running.mean, real},
                                              {running.variance, real},
                                              Blender<Real>({running.factor, 1 - running.factor})});
  });
}

void normalizeBatch(const Batch& batch, Statistics statistics, const void* scale, const void* bias, void* y,
                    Blend blend, cudaStream_t stream) {
  Channels(batch, nullptr, y, stream).rewrite(statistics, scale, bias, nullptr, y, blend);
}

void normalizeBatchBackward(const Batch& batch, Statistics statistics, const void* scale, const void* dy,
                            void* dx, Blend blend, ParameterGradients gradients, cudaStream_t stream) {
  Channels channels(batch, dy, dx, stream);
  cudnnDataType_t real = realTypeOf(batch.type);
  library::Scratch averages(size_t{2} * bytesOf(real) * batch.view.size, stream);
  withReal(real, [&]<class Real> {
    channels.sum(Centres<Real>{{statistics.mean, real}, 1},
                 KeepGradients<Real>{{gradients.bias, real},
                                     {gradients.scale, real},
                                     Blender<Real>(gradients.blend),
                                     static_cast<const Real*>(statistics.spread),
                                     Real(channels.count()),
                                     averages.data<Sums<Real>>()});
  });
  channels.rewrite(statistics, scale, nullptr, averages.data(), dx, blend);
}

void sumChannels(cudnnDataType_t type, AxisView view, const void* x, void* sums, Blend blend,
                 cudaStream_t stream) {
  withReal(type, [&]<class Real> {
    Channels({type, view}, x, nullptr, stream)
        .sum(Centres<Real>{}, KeepGradients<Real>{{sums, type}, {}, Blender<Real>(blend)});
  });
}

}  // namespace heddle::dnn
