// The level-1 routines that give one number. Each block tallies its share, and one block then merges those in
// a fixed order, so the same call always gives the same bits.
#include "blas/gpu/kernels.h"
#include "blas/gpu/packs.h"
#include "blas/tally.h"
#include "library/device.h"
#include "library/launch.h"
#include "library/scratch.h"

namespace heddle::blas::gpu {
namespace {

using Kind = Reduction::Kind;

constexpr int kThreads = 256, kBlocksPerMultiprocessor = 4;
constexpr int kPacksInFlight = 4;

// The result is thread 0's.
template <class R>
__device__ __forceinline__ Tally<R> mergeBlock(Tally<R> mine) {
  __shared__ Tally<R> all[kThreads];
#pragma unroll 1
  for (unsigned half = kThreads / 2; half > 0; half /= 2) {
    if (threadIdx.x >= half && threadIdx.x < 2 * half) all[threadIdx.x] = mine;
    __syncthreads();
    if (threadIdx.x < half) mine.merge(all[threadIdx.x + half]);
  }
  return mine;
}

template <class T>
__global__ __launch_bounds__(kThreads, kBlocksPerMultiprocessor) void tallyShares(Reduction p, int64_t packs,
                                                                                  Tally<RealOf<T>>* shares) {
  using W = WideOf<T>;
  library::followPreviousKernel();
  Tally<RealOf<T>> tally{};
  bool dot = p.kind == Kind::Dot;
  auto add = [&](W x, W y, int64_t index) {
    tally.add(p.kind, dot ? conjugate(x, p.x.conjugated) * y : x, index);
  };
  int64_t thread = int64_t{blockIdx.x} * kThreads + threadIdx.x, threads = int64_t{gridDim.x} * kThreads;

#pragma unroll 1
  for (int64_t first = thread; first < packs; first += kPacksInFlight * threads) {
    Pack<T> x[kPacksInFlight] = {}, y[kPacksInFlight] = {};
#pragma unroll
    for (int i = 0; i < kPacksInFlight; ++i) {
      int64_t pack = first + i * threads;
      if (pack < packs) x[i] = loadPack<T>(p.x.data, pack);
      if (pack < packs && dot) y[i] = loadPack<T>(p.y.data, pack);
    }
#pragma unroll
    for (int i = 0; i < kPacksInFlight; ++i) {
      int64_t pack = first + i * threads;
      if (pack >= packs) break;
#pragma unroll
      for (int j = 0; j < Pack<T>::kSize; ++j) add(x[i].at[j], y[i].at[j], pack * Pack<T>::kSize + j);
    }
  }
#pragma unroll 1
  for (int64_t i = packs * Pack<T>::kSize + thread; i < p.n; i += threads)
    add(static_cast<const T*>(p.x.data)[i * p.x.ld], dot ? static_cast<const T*>(p.y.data)[i * p.y.ld] : T{},
        i);

  tally = mergeBlock(tally);
  if (threadIdx.x != 0) return;
  if (shares)
    shares[blockIdx.x] = tally;
  else
    tally.write(p);
}

template <class R>
__global__ __launch_bounds__(kThreads) void mergeShares(Reduction p, const Tally<R>* shares, unsigned count) {
  library::followPreviousKernel();
  Tally<R> tally{};
  for (unsigned i = threadIdx.x; i < count; i += kThreads) tally.merge(shares[i]);
  tally = mergeBlock(tally);
  if (threadIdx.x == 0) tally.write(p);
}

}  // namespace

void run(const Reduction& p, const Queue& queue) {
  withFloatType(p.x.type, [&]<class T> {
    using Share = Tally<RealOf<T>>;
    unsigned blocks = library::blocksFor(p.n, kThreads * kPacksInFlight * Pack<T>::kSize,
                                         library::multiprocessorCount() * kBlocksPerMultiprocessor);
    library::Scratch shares(blocks > 1 ? blocks * sizeof(Share) : 0, queue.stream);
    library::launch(tallyShares<T>,
                    {.grid = blocks, .block = kThreads, .stream = queue.stream, .startsEarly = true}, p,
                    countPacks(p.n, p.x, p.y), shares.data<Share>());
    if (blocks > 1)
      library::launch(mergeShares<RealOf<T>>,
                      {.grid = 1, .block = kThreads, .stream = queue.stream, .startsEarly = true}, p,
                      shares.data<Share>(), blocks);
  });
}

}  // namespace heddle::blas::gpu
