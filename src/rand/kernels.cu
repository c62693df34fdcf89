#include <curand_kernel.h>

#include <type_traits>

#include "library/anywhere.h"
#include "rand/kernels.h"
#include "support/rounding.h"

namespace heddle::rand {
namespace {

using Kind = Request::Kind;
using Philox = curandStatePhilox4_32_10_t;

constexpr unsigned kBlockThreads = 128;

template <class Work>
__global__ void forEachIndex(unsigned count, Work work) {
  unsigned index = blockIdx.x * kBlockThreads + threadIdx.x;
  if (index < count) work(index);
}

template <class Work>
cudaError_t run(Place place, unsigned count, Work work) {
  if (place.onHost) {
    for (unsigned index = 0; index < count; ++index) work(index);
    return cudaSuccess;
  }
  void* arguments[] = {&count, &work};
  return cudaLaunchKernel(reinterpret_cast<const void*>(forEachIndex<Work>), ceilDivide(count, kBlockThreads),
                          kBlockThreads, arguments, 0, place.stream);
}

template <class Visit>
auto withState(Engine engine, Visit visit) {
  if (engine == Engine::Xorwow) return visit(curandStateXORWOW_t{});
  return engine == Engine::Mrg ? visit(curandStateMRG32k3a_t{}) : visit(Philox{});
}

template <class Visit>
cudaError_t withKind(Kind kind, Visit visit) {
  switch (kind) {
    case Kind::Bits: return visit(std::integral_constant<Kind, Kind::Bits>());
    case Kind::Uniform: return visit(std::integral_constant<Kind, Kind::Uniform>());
    case Kind::UniformDouble: return visit(std::integral_constant<Kind, Kind::UniformDouble>());
    case Kind::Normal: return visit(std::integral_constant<Kind, Kind::Normal>());
    case Kind::NormalDouble: return visit(std::integral_constant<Kind, Kind::NormalDouble>());
    default: return visit(std::integral_constant<Kind, Kind::Poisson>());
  }
}

template <Kind kind>
struct Output {
  static constexpr bool kNormal = kind == Kind::Normal || kind == Kind::NormalDouble;

  explicit Output(const Request& wanted) : request(wanted) {
    if (kind == Kind::Poisson) poisson = __heddle::poissonDistribution(request.mean);
  }

  template <class Value>
  HEDDLE_ANYWHERE void store(size_t index, Value value) const {
    if constexpr (kNormal) {
      Value mean = request.mean, deviation = request.deviation;
      value = request.logNormal ? __heddle::logNormal(value, mean, deviation) : mean + deviation * value;
    }
    static_cast<Value*>(request.output)[index] = value;
  }

  Request request;
  curandDiscreteDistribution_st poisson{};
};

template <class State>
constexpr unsigned kPositionsPerDraw = std::is_same_v<State, Philox> ? 4 : 1;

template <class State>
struct Seeding {
  Subsequences all;
  uint64_t seed;
  bool separateSeeds;

  HEDDLE_ANYWHERE void operator()(unsigned index) const {
    uint64_t draws = all.position / kPositionsPerDraw<State>;
    uint64_t own = draws / all.count + (index < draws % all.count);
    State state;
    curand_init(seed + (separateSeeds ? index * 0x9e3779b97f4a7c15 : 0), separateSeeds ? 0 : index,
                own * kPositionsPerDraw<State>, &state);
    static_cast<State*>(all.states)[index] = state;
  }
};

template <class State, Kind kind>
struct Drawing {
  static constexpr unsigned kPositions = kPositionsPerDraw<State>;
  static constexpr unsigned kValues = kPositions == 1 && Output<kind>::kNormal ? 2 : kPositions;

  Subsequences all;
  Output<kind> output;

  HEDDLE_ANYWHERE auto next(State* state) const {
    if constexpr (kind == Kind::Bits)
      return curand(state);
    else if constexpr (kind == Kind::Uniform)
      return curand_uniform(state);
    else if constexpr (kind == Kind::UniformDouble)
      return curand_uniform_double(state);
    else if constexpr (kind == Kind::Normal)
      return curand_normal2(state);
    else if constexpr (kind == Kind::NormalDouble)
      return curand_normal2_double(state);
    else
      return output.poisson.lambda > __heddle::kLargeLambda
                 ? __heddle::poissonOfNormal(curand_normal2_double(state).x, output.poisson.lambda)
                 : __heddle::poissonOf(curand_uniform_double(state), output.poisson);
  }

  // A draw of Philox may straddle either end of the output, and `first` may so have wrapped below zero.
  HEDDLE_ANYWHERE void draw(State& state, size_t first) const {
    auto store = [&](unsigned at, auto value) {
      if (kPositions == 1 || first + at < output.request.count) output.store(first + at, value);
    };
    if constexpr (kPositions == 4 && kind == Kind::UniformDouble) {
      double4 values = curand_uniform4_double(&state);
      store(0, values.x), store(1, values.y), store(2, values.z), store(3, values.w);
    } else if constexpr (Output<kind>::kNormal) {
      for (unsigned at = 0; at < kValues; at += 2) {
        auto pair = next(&state);
        store(at, pair.x), store(at + 1, pair.y);
      }
    } else {
      for (unsigned at = 0; at < kValues; ++at) store(at, next(&state));
    }
  }

  HEDDLE_ANYWHERE void operator()(unsigned index) const {
    State& stored = static_cast<State*>(all.states)[(all.position / kPositions + index) % all.count];
    State state = stored;
    if constexpr (kPositions == 4) state.STATE = 0;  // as it is, but now the compiler knows
    size_t skipped = all.position % kPositions, end = skipped + output.request.count;
    for (size_t first = index * kValues; first < end; first += all.count * kValues) {
      // The next call begins with the rest of an unfinished draw.
      if (kPositions > 1 && first + kValues > end) {
        stored = state;
        return draw(state, first - skipped);
      }
      draw(state, first - skipped);
    }
    stored = state;
  }

  unsigned threads() const {
    size_t draws = ceilDivide(all.position % kPositions + output.request.count, kValues);
    return draws < all.count ? draws : all.count;
  }
};

// A thread takes every 2^kShift'th point. Two Gray codes that far apart differ in two bits.
template <class Word, Kind kind>
struct SobolPoints {
  static constexpr unsigned kShift = 12, kBits = 8 * sizeof(Word);
  static constexpr Word kStride = Word{1} << kShift;

  const Word* tables;
  size_t points;
  Word position;
  Output<kind> output;

  HEDDLE_ANYWHERE unsigned threadsPerDimension() const { return points < kStride ? points : kStride; }

  HEDDLE_ANYWHERE auto valueOf(Word bits) const {
    if constexpr (kind == Kind::Bits)
      return bits;
    else if constexpr (kind == Kind::Uniform)
      return __heddle::toFloat(bits);
    else if constexpr (kind == Kind::UniformDouble)
      return __heddle::toDouble(bits);
    else if constexpr (kind == Kind::Normal)
      return __heddle::normalQuantile<float>(bits);
    else if constexpr (kind == Kind::NormalDouble)
      return __heddle::normalQuantile<double>(bits);
    else
      return __heddle::poissonOf(__heddle::toDouble(bits), output.poisson);
  }

  HEDDLE_ANYWHERE void operator()(unsigned thread) const {
    unsigned dimension = thread / threadsPerDimension();
    const Word* directions = tables + dimension * (kBits + 1);
    size_t point = thread % threadsPerDimension();
    Word index = position + point, bits = __heddle::sobolPoint(directions, directions[kBits], index);
    for (; point < points; point += kStride) {
      output.store(dimension * points + point, valueOf(bits));
      index += kStride;
      bits ^=
          directions[kShift - 1] ^ directions[__builtin_ctzll((index & -kStride) | Word{1} << (kBits - 1))];
    }
  }
};

template <class Word>
cudaError_t drawSobol(Place place, const void* tables, unsigned dimensions, Word position,
                      const Request& request) {
  return withKind(request.kind, [&](auto kind) {
    SobolPoints<Word, kind> work{static_cast<const Word*>(tables), request.count / dimensions, position,
                                 Output<kind>(request)};
    return run(place, dimensions * work.threadsPerDimension(), work);
  });
}

}  // namespace

size_t stateBytes(Engine engine) {
  return withState(engine, [](auto state) { return sizeof state; });
}

cudaError_t seedSubsequences(Place place, Subsequences subsequences, uint64_t seed, bool separateSeeds) {
  return withState(subsequences.engine, [&](auto state) {
    return run(place, subsequences.count, Seeding<decltype(state)>{subsequences, seed, separateSeeds});
  });
}

cudaError_t drawPseudorandom(Place place, Subsequences subsequences, const Request& request) {
  return withState(subsequences.engine, [&](auto state) {
    return withKind(request.kind, [&](auto kind) {
      Drawing<decltype(state), kind> work{subsequences, Output<kind>(request)};
      return run(place, work.threads(), work);
    });
  });
}

cudaError_t drawQuasirandom(Place place, Engine engine, const void* tables, unsigned dimensions,
                            uint64_t position, const Request& request) {
  return engine == Engine::Sobol32
             ? drawSobol<unsigned>(place, tables, dimensions, position, request)
             : drawSobol<unsigned long long>(place, tables, dimensions, position, request);
}

}  // namespace heddle::rand
