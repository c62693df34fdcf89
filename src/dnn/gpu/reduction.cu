#include "dnn/gpu/reduction.h"
#include "dnn/gpu/teams.h"
#include "library/device.h"
#include "library/scratch.h"

namespace heddle::dnn {
namespace {

template <class Real>
struct Reducer {
  struct Total {
    Real value;
    std::conditional_t<sizeof(Real) == 8, int64_t, int> index;
  };

  Reduction reduction;
  Walk rows, columns;  // of a, then c and the indices
  Elements<Real> a, c;
  Blender<Real> blender;
  Team team;
  int splits;
  Phase phase;
  Total* partial;

  __device__ bool is(auto... ops) const { return ((reduction.op == ops) || ...); }
  __device__ bool multiplies() const { return is(CUDNN_REDUCE_TENSOR_MUL, CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS); }
  // A minimum is the maximum of the negatives.
  __device__ bool compares() const {
    return is(CUDNN_REDUCE_TENSOR_MIN, CUDNN_REDUCE_TENSOR_MAX, CUDNN_REDUCE_TENSOR_AMAX);
  }

  __device__ Real termOf(Real x) const {
    if (is(CUDNN_REDUCE_TENSOR_AMAX, CUDNN_REDUCE_TENSOR_NORM1)) return fabs(x);
    if (is(CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS)) return x == 0 ? 1 : x;
    return is(CUDNN_REDUCE_TENSOR_NORM2) ? x * x : is(CUDNN_REDUCE_TENSOR_MIN) ? -x : x;
  }

  __device__ Total operator()(Total p, Total q) const {
    if (!compares()) return {multiplies() ? p.value * q.value : p.value + q.value};
    bool pIsNan = p.value != p.value, qIsNan = q.value != q.value;
    if (pIsNan != qIsNan) return pIsNan == reduction.propagatesNan ? p : q;
    return p.value > q.value || (!(p.value < q.value) && p.index < q.index) ? p : q;
  }

  __device__ Real resultOf(Real total) const {
    if (is(CUDNN_REDUCE_TENSOR_AVG)) return total / columns.count;
    return is(CUDNN_REDUCE_TENSOR_NORM2) ? sqrt(total) : is(CUDNN_REDUCE_TENSOR_MIN) ? -total : total;
  }
};

template <class Real>
__global__ void reduceRows(const __grid_constant__ Reducer<Real> r) {
  using Total = Reducer<Real>::Total;
  bool hasRow = rowOf(r.team) < r.rows.count;
  int row = hasRow ? rowOf(r.team) : 0, member = memberOf(r.team);
  Walk::Offsets offsets = r.rows[row];
  Total neutral{Real(r.compares() ? -INFINITY : r.multiplies() ? 1 : 0), INT_MAX}, total = neutral;
  unsigned end = !hasRow ? 0 : r.phase == Phase::Finish ? r.splits : r.columns.count;
#pragma nounroll
  for (unsigned column = blockIdx.y * r.team.size() + member; column < end;
       column += gridDim.y * r.team.size())
    total = r(total, r.phase == Phase::Finish
                         ? r.partial[row * r.splits + column]
                         : Total{r.termOf(r.a[offsets.of[0] + r.columns[column].of[0]]), int(column)});
  total = combineInTeam(r.team, total, neutral, [&](Total p, Total q) { return r(p, q); });
  if (!hasRow || member) return;
  if (r.phase == Phase::Partial) {
    r.partial[row * r.splits + blockIdx.y] = total;
    return;
  }
  r.c.blend(offsets.of[1], r.resultOf(total.value), r.blender);
  if (r.reduction.indices) r.reduction.indices[offsets.of[2]] = total.index == INT_MAX ? 0 : total.index;
}

}  // namespace

void reduce(Reduction reduction, const Tensor& a, const Tensor& c, Blend blend, cudaStream_t stream) {
  unsigned kept = 0;
  for (int axis = 0; axis < a.rank; ++axis) kept |= (c.size[axis] > 1) << axis;
  Tensor indices = c.channelsFirst();
  Walk rows({&a, &c, &indices}, kept),
      columns({&a}, ~kept, reduction.indices ? Walk::Order::RowMajor : Walk::Order::Memory);
  RowPlan plan =
      planReduction(rows.count, columns.count, rows.stride[0].of[0] == 1, library::multiprocessorCount());
  bool isSplit = plan.splits > 1;

  withReal(a.type, [&]<class Real> {
    using Total = Reducer<Real>::Total;
    library::Scratch partial(isSplit ? sizeof(Total) * plan.rows * plan.splits : 0, stream);
    Reducer<Real> reducer{reduction,
                          rows,
                          columns,
                          a,
                          c,
                          Blender<Real>(blend),
                          plan.team,
                          plan.splits,
                          isSplit ? Phase::Partial : Phase::Whole,
                          partial.data<Total>()};
    library::launch(reduceRows<Real>, teamsFor(plan, stream), reducer);
    if (!isSplit) return;
    RowPlan totals = planTotals(plan.rows, plan.splits);
    reducer.team = totals.team;
    reducer.phase = Phase::Finish;
    library::launch(reduceRows<Real>, teamsFor(totals, stream), reducer);
  });
}

}  // namespace heddle::dnn
