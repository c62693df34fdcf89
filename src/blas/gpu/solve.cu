// Triangular systems by substitution. Steps count the rows in the order in which they are solved, so an upper
// triangle looks like a lower one.
#include "blas/elements.h"
#include "blas/gpu/batch_grid.h"
#include "blas/gpu/kernels.h"
#include "library/scratch.h"

namespace heddle::blas::gpu {
namespace {

constexpr int kLanes = 32, kWarps = 8, kThreads = kLanes * kWarps;
constexpr int kColumnsOfWarp = 2;

__device__ __forceinline__ int64_t rowAt(const Solve& p, int64_t step) {
  return p.shape.upper != p.a.transposed ? p.m - 1 - step : step;
}

// A square on A's diagonal, in shared memory.
template <class T>
struct Diagonal {
  static constexpr int kSide = solveTileOf(sizeof(T)), kHeld = kSide / kLanes, kSharers = kThreads / kSide;

  // A thread has every kSharers'th element of a row, from `step` on. Neighbours have neighbours in memory.
  struct Seat {
    int row, step;
    __device__ explicit Seat(bool transposed)
        : row(transposed ? threadIdx.x / kSharers : threadIdx.x % kSide),
          step(transposed ? threadIdx.x % kSharers : threadIdx.x / kSide) {}
  };

  // By the whole block, which must then synchronise.
  __device__ __forceinline__ void load(const Solve& p, const Member<T>& a, int64_t first, int count) {
    Seat seat(p.a.transposed);
    T values[kSide / kSharers];
#pragma unroll
    for (int i = 0, step = seat.step; i < kSide / kSharers; ++i, step += kSharers) {
      bool isStored = seat.row < count && step + p.shape.unitDiagonal <= seat.row;
      values[i] =
          isStored ? a(rowAt(p, first + seat.row), rowAt(p, first + step)) : fromParts<T>(step == seat.row);
    }
#pragma unroll
    for (int i = 0; i < kSide / kSharers; ++i) at[seat.step + i * kSharers][seat.row] = values[i];
  }

  // By a warp, whose lanes hold every 32nd step of each vector. Each step waits for the one before, so that
  // chain multiplies by reciprocals, and the divisions come afterwards.
  template <int kVectors>
  __device__ __forceinline__ void substitute(T (&x)[kVectors][kHeld], int count) const {
    int lane = threadIdx.x % kLanes;
#pragma unroll
    for (int part = 0; part < kHeld; ++part) {
      int first = part * kLanes;
      T pivot = at[first + lane][first + lane], reciprocal = fromParts<T>(1) / pivot;
#pragma unroll 4
      for (int step = 0; step < min(kLanes, count - first); ++step) {
#pragma unroll
        for (auto& vector : x) {
          T solved = fromLane(vector[part] * reciprocal, step);
#pragma unroll
          for (int later = part; later < kHeld; ++later) {
            T rest = vector[later] - at[first + step][later * kLanes + lane] * solved;
            vector[later] = later > part || lane > step ? rest : vector[later];
          }
        }
      }
#pragma unroll
      for (auto& vector : x) vector[part] = vector[part] / pivot;
    }
  }

  T at[kSide][kSide + 1];  // [step][the later step that it bears on]
};

// For an A that is one such square.
template <class T>
__global__ __launch_bounds__(kThreads) void solveTile(Solve p) {
  constexpr int kHeld = Diagonal<T>::kHeld;
  __shared__ Diagonal<T> diagonal;
  int64_t member = memberOfBlock(),
          first = (int64_t{blockIdx.x} * kWarps + threadIdx.x / kLanes) * kColumnsOfWarp;
  library::followPreviousKernel();
  if (member >= p.batchCount) return;

  Member<T> b(p.b, member);
  T alpha = valueOf<T>(p.alpha), x[kColumnsOfWarp][kHeld] = {};
  auto forEachHeld = [&](auto visit) {
#pragma unroll
    for (int i = 0; i < kColumnsOfWarp * kHeld; ++i)
      if (int step = threadIdx.x % kLanes + i % kHeld * kLanes; step < p.m && first + i / kHeld < p.n)
        visit(x[i / kHeld][i % kHeld], b.at(rowAt(p, step), first + i / kHeld));
  };
  forEachHeld([&](T& held, T& stored) { held = alpha * stored; });
  diagonal.load(p, Member<T>(p.a, member), 0, p.m);
  __syncthreads();
  if (first >= p.n) return;
  diagonal.substitute(x, p.m);
  forEachHeld([&](T& held, T& stored) { stored = isZero(alpha) ? T{} : held; });
}

// Where blocks post the elements that they have solved. It starts as all ones, a NaN that is never posted, so
// a value is its own signal and needs no fence.
template <class T>
struct Board {
  using Real = RealOf<T>;
  using Bits = std::conditional_t<sizeof(Real) == 4, uint32_t, uint64_t>;
  static constexpr int kParts = sizeof(T) / sizeof(Real);
  static constexpr Bits kEmpty = ~Bits{0};

  __device__ void post(int64_t step, T value) const {
#pragma unroll
    for (int part = 0; part < kParts; ++part) {
      auto bits = __builtin_bit_cast(Bits, part ? imaginaryPart(value) : realPart(value));
      words[step * kParts + part] = bits == kEmpty ? bits - 1 : bits;
    }
  }

  __device__ T await(int64_t step) const {
    Bits re, im = 0;
    do {
      re = words[step * kParts];
      if constexpr (kParts > 1) im = words[step * kParts + 1];
    } while (re == kEmpty || im == kEmpty);
    return fromParts<T>(__builtin_bit_cast(Real, re), __builtin_bit_cast(Real, im));
  }

  volatile Bits* words;
  unsigned* lastTicket;
};

// For one vector. A block has a square's rows, and takes each earlier block's part out of them as it is
// posted. Blocks get their rows in the order in which they start, so none waits for one that has no room to
// run.
template <class T>
__global__ __launch_bounds__(kThreads) void solveVector(Solve p, Board<T> board) {
  constexpr int kSide = Diagonal<T>::kSide, kHeld = Diagonal<T>::kHeld, kSharers = Diagonal<T>::kSharers;
  __shared__ Diagonal<T> diagonal;
  __shared__ T solved[2][kSide], shares[kSharers][kSide];
  __shared__ unsigned ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(board.lastTicket, 1) + 1;
  __syncthreads();

  int64_t first = int64_t{ticket} * kSide;
  int count = min(p.m - first, int64_t{kSide});
  Member<T> a(p.a), b(p.b);
  diagonal.load(p, a, first, count);
  typename Diagonal<T>::Seat seat(p.a.transposed);
  int64_t row = rowAt(p, first + min(seat.row, count - 1));
  T alpha = valueOf<T>(p.alpha), rest = seat.step == 0 ? alpha * b(row, 0) : T{};
#pragma unroll 1
  for (int64_t earlier = 0; earlier < first; earlier += kSide) {
    T values[kSide / kSharers], *posted = solved[earlier / kSide % 2];
#pragma unroll
    for (int i = 0; i < kSide / kSharers; ++i)
      values[i] = a(row, rowAt(p, earlier + seat.step + i * kSharers));
    if (threadIdx.x < kSide) posted[threadIdx.x] = board.await(earlier + threadIdx.x);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kSide / kSharers; ++i) rest = rest - values[i] * posted[seat.step + i * kSharers];
  }
  shares[seat.step][seat.row] = rest;
  __syncthreads();
  if (threadIdx.x >= kLanes) return;

  T x[1][kHeld] = {};
#pragma unroll
  for (int i = 0; i < kHeld * kSharers; ++i)
    x[0][i % kHeld] = x[0][i % kHeld] + shares[i / kHeld][i % kHeld * kLanes + threadIdx.x];
  diagonal.substitute(x, count);
#pragma unroll
  for (int i = 0, step = threadIdx.x; i < kHeld; ++i, step += kLanes) {
    if (step >= count) break;
    board.post(first + step, x[0][i]);
    b.at(rowAt(p, first + step), 0) = isZero(alpha) ? T{} : x[0][i];
  }
}

// For a banded or packed A, which comes with one vector and no alpha.
template <class T>
__global__ __launch_bounds__(kThreads) void solveInSteps(Solve p) {
  Member<T> a(p.a), b(p.b);
  int64_t reach = p.shape.above + p.shape.below;
  for (int64_t step = 0; step < p.m; ++step) {
    int64_t pivot = rowAt(p, step);
    T solved = b(pivot, 0) / a(pivot, pivot, p.shape);
    __syncthreads();
#pragma unroll 1
    for (int64_t later = step + threadIdx.x; later < p.m && later <= step + reach; later += kThreads) {
      int64_t row = rowAt(p, later);
      b.at(row, 0) = later == step ? solved : b(row, 0) - a(row, pivot, p.shape) * solved;
    }
    __syncthreads();
  }
}

}  // namespace

void launchSubstitution(const Solve& p, cudaStream_t stream) {
  withBlasType(p.a.type, [&]<class T> {
    if (p.shape.storage != Shape::Storage::Full)
      return library::launch(solveInSteps<T>, {1, kThreads, stream}, p);
    if (p.m <= Diagonal<T>::kSide) {
      dim3 grid = gridFor(library::blocksFor(p.n, kWarps * kColumnsOfWarp), p.batchCount);
      return library::launch(solveTile<T>,
                             {.grid = grid, .block = kThreads, .stream = stream, .startsEarly = true}, p);
    }
    library::Scratch board((p.m + 1) * sizeof(T), stream);
    board.fill(0xff);
    library::launch(
        solveVector<T>, {library::blocksFor(p.m, Diagonal<T>::kSide), kThreads, stream}, p,
        {board.data<typename Board<T>::Bits>(), reinterpret_cast<unsigned*>(board.data<T>() + p.m)});
  });
}

}  // namespace heddle::blas::gpu
