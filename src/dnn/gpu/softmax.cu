// Each pass sums over a row and then rewrites it. A team takes the row in chunks that fit its registers and
// keeps the last, so a row of one chunk is read once. The sum of exponentials follows a running maximum
// (Milakov and Gimelshein, "Online normalizer calculation for softmax", 2018), so no row is read three times.
#include "dnn/gpu/softmax.h"
#include "dnn/gpu/teams.h"
#include "library/device.h"
#include "library/scratch.h"

namespace heddle::dnn {
namespace {

constexpr auto kExp = [](auto x) { return exponential(x); };

// A subnormal term is lost beside the maximum's 1 anyway, and flushing it halves the instructions.
constexpr auto kExpTerm = []<class Real>(Real x) -> Real {
  if constexpr (sizeof x == 8) return exp(x);
  float power;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(float(x) * float(M_LOG2E)));
  return power;
};

template <class T, Lanes kLanes, bool kBackward>
struct Softmax : RowTypes<T, kLanes> {
  using Types = RowTypes<T, kLanes>;
  using typename Types::PerRow;
  using typename Types::Real;
  using typename Types::Stored;
  using typename Types::Values;

  static constexpr int kHeld = heldPacks(kLanes);
  // Finite, so that the difference of two empty maxima is 0.
  static constexpr Real kLowest = kLowestOf<Real>;

  struct Sums {
    PerRow maximum, total;
  };

  struct Chunk {
    Stored input[kHeld], dy[kBackward ? kHeld : 1];
  };

  const Stored *input, *dy;
  Stored* output;
  Blender<Real> blender;
  bool logarithmic;
  Team team;
  int rows, columns;
  Divisor inner;
  int columnsOfSplit;
  Phase phase;
  Sums* partial;

  // A member has the columns from `column` to `end`, a team's size apart. The first of them is at `offset`.
  __device__ Chunk load(int offset, int column, int end) const {
    Chunk chunk;
#pragma unroll
    for (int i = 0; i < kHeld; ++i, offset += inner.value() << team.sizeLog, column += team.size()) {
      chunk.input[i] = T(kBackward ? 0 : -INFINITY);
      if constexpr (kBackward) chunk.dy[i] = 0;
      if (column >= end) continue;
      chunk.input[i] = input[offset];
      if constexpr (kBackward) chunk.dy[i] = dy[offset];
    }
    return chunk;
  }

  __device__ static void raiseMaximum(Sums& sums, PerRow maximum) {
    maximum = kMax(maximum, sums.maximum);
    sums = {maximum, sums.total * each(kExpTerm, sums.maximum - maximum)};
  }

  __device__ void add(Sums& sums, const Chunk& chunk) const {
    Values terms = 0;
    if constexpr (kBackward) {
#pragma unroll
      for (int i = 0; i < kHeld; ++i) terms += widen(chunk.dy[i]) * (logarithmic ? 1 : widen(chunk.input[i]));
    } else {
      Values maximum = kLowest;
#pragma unroll
      for (Stored x : chunk.input) maximum = kMax(maximum, widen(x));
      raiseMaximum(sums, fold<kLanes>(maximum, kMax));
#pragma unroll
      for (Stored x : chunk.input) terms += each(kExpTerm, widen(x) - sums.maximum);
    }
    sums.total += fold<kLanes>(terms, kAdd);
  }

  __device__ void add(Sums& sums, Sums other) const {
    if constexpr (!kBackward) {
      raiseMaximum(sums, other.maximum);
      raiseMaximum(other, sums.maximum);
    }
    sums.total += other.total;
  }

  // In the forward pass, the total has become its logarithm or its reciprocal.
  __device__ Values result(Sums sums, const Chunk& chunk, int i) const {
    Values x = widen(chunk.input[i]);
    if constexpr (kBackward)
      return logarithmic ? widen(chunk.dy[i]) - each(kExp, x) * sums.total
                         : x * (widen(chunk.dy[i]) - sums.total);
    else
      return logarithmic ? x - sums.maximum - sums.total : each(kExp, x - sums.maximum) * sums.total;
  }

  __device__ void run() const {
    bool hasRow = rowOf(team) < rows;
    int row = hasRow ? rowOf(team) : 0, member = memberOf(team), chunkColumns = kHeld << team.sizeLog;
    auto [outer, place] = inner.divide(row);
    auto offsetOf = [&](int column) { return (outer * columns + column) * inner.value() + place; };
    // The second launch starts with what the first left in the cache.
    int split = phase == Phase::Finish ? gridDim.y - 1 - blockIdx.y : blockIdx.y;
    int begin = split * columnsOfSplit, length = min(columnsOfSplit, columns - begin);
    int first = begin + member, end = hasRow ? begin + length : 0, last = (length - 1) & -chunkColumns;

    Sums sums{kLowest, 0};
    Chunk chunk;
#pragma nounroll
    for (int done = phase == Phase::Finish ? last : 0; done <= last; done += chunkColumns) {
      chunk = load(offsetOf(first + done), first + done, end);
      if (phase != Phase::Finish) add(sums, chunk);
    }
    if (phase == Phase::Finish) {
#pragma nounroll
      for (int part = member; part < gridDim.y; part += team.size())
        add(sums, partial[row * gridDim.y + part]);
    }
    if constexpr (!kBackward) raiseMaximum(sums, combineInTeam<PerRow>(team, sums.maximum, kLowest, kMax));
    sums.total = combineInTeam<PerRow>(team, sums.total, 0, kAdd);
    if (phase == Phase::Partial) {
      if (hasRow && member == 0) partial[row * gridDim.y + split] = sums;
      return;
    }

    if constexpr (!kBackward) {
      // The total is 0 only in a row that is all -infinity.
      sums.total = each([](Real total) { return total == 0 ? 1 : total; }, sums.total);
      sums.total = logarithmic ? each([](Real total) { return log(total); }, sums.total) : 1 / sums.total;
    }
#pragma nounroll
    for (int done = last;;) {
#pragma unroll
      for (int i = 0, column = first + done; i < kHeld; ++i, column += team.size())
        if (column < end) blender.store(output + offsetOf(column), result(sums, chunk, i));
      if ((done -= chunkColumns) < 0) break;
      chunk = load(offsetOf(first + done), first + done, end);
    }
  }
};

template <class Job>
__global__ __launch_bounds__(1024) void softmaxRows(const __grid_constant__ Job job) {
  job.run();
}

template <class Job>
void launchJob(const SoftmaxProblem& problem, RowPlan plan, cudaStream_t stream) {
  using Stored = Job::Stored;
  int chunkColumns = Job::kHeld * plan.team.size();
  int columnsOfSplit = library::blocksFor(plan.columns, int64_t{plan.splits} * chunkColumns) * chunkColumns;
  plan.splits = library::blocksFor(plan.columns, columnsOfSplit);
  bool isSplit = plan.splits > 1;
  library::Scratch partial(isSplit ? sizeof(typename Job::Sums) * plan.rows * plan.splits : 0, stream);
  Job job{{},
          static_cast<const Stored*>(problem.input),
          static_cast<const Stored*>(problem.dy),
          static_cast<Stored*>(problem.output),
          Blender<typename Job::Real>(problem.blend),
          problem.logarithmic,
          plan.team,
          plan.rows,
          plan.columns,
          Divisor(plan.view.inner),
          columnsOfSplit,
          isSplit ? Phase::Partial : Phase::Whole,
          partial.data<typename Job::Sums>()};
  library::launch(softmaxRows<Job>, teamsFor(plan, stream), job);
  job.phase = Phase::Finish;
  if (isSplit) library::launch(softmaxRows<Job>, teamsFor(plan, stream), job);
}

}  // namespace

void softmax(const SoftmaxProblem& problem, cudaStream_t stream) {
  RowPlan plan =
      planSoftmax(problem.view, bytesOf(problem.type), holdPacks({problem.input, problem.dy, problem.output}),
                  library::multiprocessorCount());
  withLanes(problem.type, plan.lanes, [&]<class T, Lanes kLanes> {
    if (problem.dy) return launchJob<Softmax<T, kLanes, true>>(problem, plan, stream);
    launchJob<Softmax<T, kLanes, false>>(problem, plan, stream);
  });
}

}  // namespace heddle::dnn
