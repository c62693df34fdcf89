// The direct convolution's filter gradient. A team sums over the positions for a square of taps, one input
// channel, and a thread's output channels.
#include "dnn/gpu/convolution_kernels.h"
#include "dnn/gpu/direct.h"
#include "dnn/gpu/split_sums.h"
#include "dnn/gpu/teams.h"
#include "library/device.h"

namespace heddle::dnn {
namespace {

// A row is a unit of channels, an input, and a square across and down, the first of them fastest.
struct Rows {
  Team team;
  int count;
  Divisor inputs, squaresAcross;
};

template <class D>
__global__ __launch_bounds__(kBlockThreads,
                             2) void sumTaps(const __grid_constant__ DirectPlan p, Rows rows,
                                             const __grid_constant__ SplitResults<float> results) {
  using Values = D::Values;
  constexpr int kSquare = kTapsAtOnce * kTapsAtOnce;
  bool hasRow = rowOf(rows.team) < rows.count;
  auto [rest, unit] = p.units.divide(hasRow ? rowOf(rows.team) : 0);
  auto [square, input] = rows.inputs.divide(rest);
  auto [squareDown, squareAcross] = rows.squaresAcross.divide(square);
  int firstDown = squareDown * kTapsAtOnce, firstAcross = squareAcross * kTapsAtOnce;

  Values sums[kSquare] = {};
#pragma nounroll
  for (int position = blockIdx.y * rows.team.size() + memberOf(rows.team); hasRow && position < p.positions;
       position += gridDim.y * rows.team.size()) {
    D d(p, unit, position);
    constexpr int kAccesses = D::kWidth / D::kAccess;
    typename D::Input gradients[kRunOutputs][kAccesses];
#pragma unroll
    for (int i = 0; i < kRunOutputs * kAccesses; ++i)
      if (d.hasOutput(i / kAccesses))
        gradients[i / kAccesses][i % kAccesses].load(static_cast<const D::T*>(p.output.data) +
                                                     d.offsetOfOutput(i / kAccesses) +
                                                     i % kAccesses * p.output.stride[kC]);
    auto gradientAt = [&](int i) {
      Values values = D::spread(gradients[i][0]);
#pragma unroll
      for (int lane = 1; lane < kAccesses; ++lane) values[lane] = gradients[i][lane].widened()[0];
      return values;
    };
#pragma unroll
    for (int across = 0; across < kTapsAtOnce; ++across) {
      if (!d.hasColumn(firstAcross + across)) continue;
      typename D::Input inputs[D::kSpan];
      d.load(inputs, input, firstDown, firstAcross + across);
#pragma unroll
      for (int i = 0; i < kRunOutputs; ++i)
#pragma unroll
        for (int j = 0; j < kTapsAtOnce; ++j)
          sums[j * kTapsAtOnce + across] += gradientAt(i) * D::spread(inputs[i * D::kStride + j]);
    }
  }

  // A copy that may be indexed, so that the sums stay in registers and what follows appears once.
  Values totals[kSquare];
#pragma unroll
  for (int tap = 0; tap < kSquare; ++tap) totals[tap] = sums[tap];
#pragma nounroll
  for (int tap = 0; tap < kSquare; ++tap) {
    Values total = combineInTeam<Values>(rows.team, totals[tap], 0, kAdd);
    int down = firstDown + tap / kTapsAtOnce, across = firstAcross + tap % kTapsAtOnce;
    if (!hasRow || memberOf(rows.team) || down >= p.filter.size[kH] || across >= p.filter.size[kW]) continue;
#pragma unroll
    for (int lane = 0; lane < D::kWidth; ++lane)
      results.store(
          Places::Place{unit * D::kWidth + lane, input, 0, down, across}.offsetIn(results.volume.stride),
          total[lane]);
  }
}

}  // namespace

void sumFilterGradientDirectly(const ConvolutionProblem& problem, const DirectPlan& plan,
                               cudaStream_t stream) {
  constexpr int kPositionsEach = 4;
  int across = library::blocksFor(plan.filter.size[kW], kTapsAtOnce),
      down = library::blocksFor(plan.filter.size[kH], kTapsAtOnce);
  RowPlan rows =
      planReduction(plan.units.value() * plan.groupInputs * across * down, plan.positions,
                    plan.lanes == DirectLanes::Packed, library::multiprocessorCount(), kPositionsEach);
  ConvolutionProblem unflipped = problem;
  unflipped.w = plan.filter;
  SplitSums sums(unflipped, rows.splits, stream);
  withDirect(plan, problem.type, [&]<class D> {
    library::launch(sumTaps<D>, teamsFor(rows, stream), plan,
                    {rows.team, rows.rows, Divisor(plan.groupInputs), Divisor(across)},
                    sums.results<float>());
  });
  sums.finish();
}

}  // namespace heddle::dnn
