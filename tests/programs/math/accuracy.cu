// Every math function against a long double reference, within the error that CUDA documents: special values
// in all pairs, the range of interest, numbers of every magnitude, and neighbours of the half-integers.
// With a number of samples as its argument, it also prints the greatest errors.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

using Exact = long double;
const Exact kPi = 3.14159265358979323846264338327950288L;

Exact sinpiExact(Exact x) {
  Exact n = rintl(x);
  return x == n ? (x - n) * 0 == 0 ? copysignl(0, x) : NAN : sinl(kPi * (x - n)) * (fmodl(n, 2) ? -1 : 1);
}
Exact cospiExact(Exact x) { return sinpiExact(0.5L - fabsl(fmodl(x, 2))) + 0; }

Exact erfcxExact(Exact x) {
  if (x < 60) return x < -60 ? INFINITY : expl(x * x) * erfcl(x) * (1 + fmal(x, x, -x * x));
  Exact sum = 0, term = 1;
  for (int k = 1; k < 20; k += 2) sum += term, term *= -k / (2 * x * x);
  return sum / x / sqrtl(kPi);
}

// The x >= 0 at which `below` turns false, by bisection of the exponent and then of the digits.
template <class Below>
Exact boundary(Below below) {
  Exact low = ldexpl(1, -1100), high = 32;
  for (int i = 0; i < 76; ++i) {
    Exact middle = i < 11 ? sqrtl(low * high) : (low + high) / 2;
    (below(middle) ? low : high) = middle;
  }
  return low;
}
Exact erfcinvExact(Exact y);
Exact erfinvExact(Exact y) {
  if (y == 0 || !(fabsl(y) <= 1)) return y == 0 ? y : NAN;
  return copysignl(
      fabsl(y) > 0.5 ? erfcinvExact(1 - fabsl(y)) : boundary([=](Exact x) { return erfl(x) < fabsl(y); }), y);
}
Exact erfcinvExact(Exact y) {
  if (!(y < 0.5 && y >= 0)) return y < 0 ? NAN : erfinvExact(1 - y);
  return y == 0 ? INFINITY : boundary([=](Exact x) { return erfcl(x) > y; });
}

// The correction makes up for rounding the argument, to which the tail is sensitive.
Exact normcdfExact(Exact x) {
  Exact t = -x / sqrtl(2), value = erfcl(t) / 2;
  return t > 1 && t < 99 ? value * (1 + fmal(t, t, -t * t) + (t * t - x * x / 2) - fmal(x, x, -x * x) / 2)
                         : value;
}

Exact besselIExact(int n, Exact x) {
  if (!(fabsl(x) < 800)) return (n ? x : fabsl(x)) * INFINITY;
  Exact term = n ? x / 2 : 1, sum = term;
  for (int k = 1; fabsl(term) > fabsl(sum) * 1e-22L; ++k) sum += term *= x * x / (4.0L * k * (k + n));
  return sum;
}

Exact lengthExact(Exact x, Exact y, Exact z = 0, Exact w = 0) { return hypotl(hypotl(x, y), hypotl(z, w)); }

// Functions that need more than an expression, on the host and the device alike.
#define BOTH_SIDES   \
  template <class T> \
  __host__ __device__ T
BOTH_SIDES sincosPart(T x, int part) {
  T parts[4];
  sincos(x, parts, parts + 1);
  sincospi(x, parts + 2, parts + 3);
  return parts[part];
}
BOTH_SIDES frexpPart(T x, int part) {
  int exponent;
  T fraction = std::frexp(x, &exponent);
  return part && std::isfinite(x) ? exponent : fraction;
}
BOTH_SIDES modfPart(T x, int part) {
  T whole, fraction = std::modf(x, &whole);
  return part ? whole : fraction;
}
BOTH_SIDES remquoBits(T x, T y) {
  int quotient;
  return std::isnan(std::remquo(x, y, &quotient)) ? 0 : quotient % 8;
}
BOTH_SIDES bounded(T x, T limit) { return std::fabs(x) < limit ? x : 1; }
__device__ float lengthOfArray(float x, float y, bool reciprocal) {
  float v[] = {x, y, y, x, y};
  return reciprocal ? rnormf(5, v) : normf(5, v);
}
__device__ double lengthOfArray(double x, double y, bool reciprocal) {
  double v[] = {x, y, y, x, y};
  return reciprocal ? rnorm(5, v) : norm(5, v);
}

#define C(name, ...) (sizeof(x) == sizeof(float) ? name##f(__VA_ARGS__) : name(__VA_ARGS__))
#define STANDARD(name, ...) ROW(name, std::name(x), std::name(x), __VA_ARGS__)
#define BINARY(name, ...) ROW(name, std::name(x, y), std::name(x, y), __VA_ARGS__)
#define SAME(name, value, ...) ROW(name, value, value, 0, 0, __VA_ARGS__)

// ROW(name, value, reference, ulps for float, ulps for double, range of interest). The first list is of the
// functions that CUDA adds to the host's library as well.
// clang-format off
#define HOST_FUNCTIONS \
  ROW(rsqrt, rsqrt(x), 1 / sqrtl(x), 2, 1, 0, 9) ROW(rcbrt, rcbrt(x), 1 / cbrtl(x), 1, 1, -9, 9) \
  ROW(sinpi, sinpi(x), sinpiExact(x), 1, 2, -4, 4) ROW(cospi, cospi(x), cospiExact(x), 1, 2, -4, 4) \
  ROW(sincospi_sine, sincosPart(x, 2), sinpiExact(x), 1, 2, -4, 4) \
  ROW(sincospi_cosine, sincosPart(x, 3), cospiExact(x), 1, 2, -4, 4) \
  ROW(erfinv, erfinv(x), erfinvExact(x), 2, 5, -1, 1) ROW(erfcinv, erfcinv(x), erfcinvExact(x), 4, 6, 0, 2) \
  ROW(erfcx, erfcx(x), erfcxExact(x), 4, 4, -27, 40) ROW(normcdf, normcdf(x), normcdfExact(x), 5, 5, -39, 9) \
  ROW(normcdfinv, normcdfinv(x), 0 - sqrtl(2) * erfcinvExact(2 * x), 5, 8, 0, 1)
#define FUNCTIONS HOST_FUNCTIONS \
  STANDARD(exp, 2, 1, -750, 715) STANDARD(exp2, 2, 1, -1080, 1030) ROW(exp10, exp10(x), exp10l(x), 2, 1, -330, 310) \
  STANDARD(expm1, 1, 1, -45, 715) STANDARD(log, 1, 1, 0, 9) STANDARD(log2, 1, 1, 0, 9) STANDARD(log10, 2, 1, 0, 9) \
  STANDARD(log1p, 1, 1, -1, 9) BINARY(pow, 4, 2, -200, 200) \
  ROW(pow_near_one, std::pow(x, y * 32), powl(x, y * 32), 4, 2, 0, 64) \
  ROW(pow_whole, std::pow(x, std::rint(y)), powl(x, rintl(y)), 4, 2, -30, 30) \
  STANDARD(sin, 2, 2, -1e5, 1e5) STANDARD(cos, 2, 2, -1e5, 1e5) STANDARD(tan, 4, 2, -1e5, 1e5) \
  ROW(sincos_sine, sincosPart(x, 0), sinl(x), 2, 2, -4e9, 4e9) ROW(sincos_cosine, sincosPart(x, 1), cosl(x), 2, 2, -9, 9) \
  STANDARD(asin, 2, 2, -1, 1) STANDARD(acos, 2, 2, -1, 1) STANDARD(atan, 2, 2, -9, 9) BINARY(atan2, 3, 2, -9, 9) \
  STANDARD(sinh, 3, 2, -715, 715) STANDARD(cosh, 2, 1, -715, 715) STANDARD(tanh, 2, 1, -21, 21) \
  STANDARD(asinh, 3, 3, -9, 9) STANDARD(acosh, 4, 3, 1, 9) STANDARD(atanh, 3, 2, -1, 1) \
  STANDARD(erf, 2, 2, -7, 7) STANDARD(erfc, 4, 5, -7, 28) STANDARD(tgamma, 5, 10, -190, 175) \
  STANDARD(lgamma, 6, 4, -40, 40) STANDARD(sqrt, 0, 0, 0, 9) STANDARD(cbrt, 1, 1, -9, 9) BINARY(hypot, 3, 2, -9, 9) \
  ROW(rhypot, C(rhypot, x, y), 1 / hypotl(x, y), 2, 1, -9, 9) \
  ROW(norm3d, C(norm3d, x, y, y), lengthExact(x, y, y), 3, 2, -9, 9) \
  ROW(rnorm3d, C(rnorm3d, x, y, y), 1 / lengthExact(x, y, y), 2, 1, -9, 9) \
  ROW(norm4d, C(norm4d, x, y, y, y), lengthExact(x, y, y, y), 3, 2, -9, 9) \
  ROW(rnorm4d, C(rnorm4d, y, y, y, x), 1 / lengthExact(x, y, y, y), 2, 1, -9, 9) \
  ROW(norm, lengthOfArray(x, y, false), lengthExact(hypotl(x, x), y, y, y), 3, 3, -9, 9) \
  ROW(rnorm, lengthOfArray(x, y, true), 1 / lengthExact(hypotl(x, x), y, y, y), 2, 2, -9, 9) \
  ROW(j0, j0(x), j0l(x), 9, 7, -20, 20) ROW(j1, j1(x), j1l(x), 9, 7, -20, 20) \
  ROW(y0, y0(x), y0l(x), 9, 7, 0, 20) ROW(y1, y1(x), y1l(x), 9, 7, 0, 20) \
  ROW(jn, jn(order(y), x), jnl(order(y), x), 9, 7, -130, 130) \
  ROW(yn, yn(order(y) % 12, x), ynl(order(y) % 12, x), 30, 30, 0, 130) \
  ROW(cyl_bessel_i0, C(cyl_bessel_i0, x), besselIExact(0, x), 6, 6, -720, 720) \
  ROW(cyl_bessel_i1, C(cyl_bessel_i1, x), besselIExact(1, x), 6, 6, -720, 720) \
  STANDARD(ceil, 0, 0, -9, 9) STANDARD(floor, 0, 0, -9, 9) STANDARD(trunc, 0, 0, -9, 9) STANDARD(rint, 0, 0, -9, 9) \
  STANDARD(nearbyint, 0, 0, -9, 9) STANDARD(round, 0, 0, -9, 9) STANDARD(fabs, 0, 0, -9, 9) STANDARD(logb, 0, 0, -9, 9) \
  BINARY(fmod, 0, 0, -99, 99) BINARY(remainder, 0, 0, -99, 99) BINARY(fdim, 0, 0, -9, 9) \
  SAME(fmin, std::fmin(x, y) + 0, -9, 9) SAME(fmax, std::fmax(x, y) + 0, -9, 9) \
  SAME(copysign, std::copysign(x, y == y ? y : 1), -9, 9) SAME(fma, std::fma(x, y, x), -9, 9) \
  SAME(nextafter, std::nextafter(T(x), T(y)), -9, 9) SAME(remquo, remquoBits(x, y), -99, 99) \
  SAME(frexp, frexpPart(x, 0), -9, 9) SAME(frexp_exponent, frexpPart(x, 1), -9, 9) \
  SAME(modf, modfPart(x, 0), -9, 9) SAME(modf_whole, modfPart(x, 1), -9, 9) \
  SAME(ilogb, T(std::ilogb(x)), -9, 9) SAME(ldexp, std::ldexp(x, int(bounded<T>(y, 1e9))), -2200, 2200) \
  SAME(scalbn, std::scalbn(x, int(bounded<T>(y, 1e9))), -300, 300) \
  SAME(scalbln, std::scalbln(x, long(bounded<T>(y, 1e18))), -300, 300) \
  SAME(lrint, std::lrint(bounded<T>(x, 9e18)), -9, 9) SAME(llrint, std::llrint(bounded<T>(x, 9e18)), -9, 9) \
  SAME(lround, std::lround(bounded<T>(x, 9e18)), -9, 9) SAME(llround, std::llround(bounded<T>(x, 9e18)), -9, 9) \
  SAME(classes, std::isnan(x) ? 8 : std::isinf(x) + 2 * std::isfinite(x) + 4 * std::signbit(x), -9, 9)
// clang-format on

template <class T>
__host__ __device__ int order(T y) {
  return int(std::fabs(bounded<T>(y, 129)));
}

enum Function {
#define ROW(name, ...) k_##name,
  FUNCTIONS
#undef ROW
};

#define ROW(name, value, ...) \
  case k_##name: return value;
template <class T>
__device__ T onDevice(Function function, T x, T y) {
  switch (function) { FUNCTIONS }
  return 0;
}
template <class T>
T onHost(Function function, T x, T y) {
  switch (function) {
    HOST_FUNCTIONS
    default: return 0;
  }
}
#undef ROW

template <class T>
__global__ void evaluate(Function function, int count, const T* x, const T* y, T* result) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) result[i] = onDevice(function, x[i], y[i]);
}

// The absolute error that CUDA allows instead, where it promises no relative one.
template <class T>
Exact absoluteBound(Function function, Exact x, Exact y) {
  bool single = sizeof(T) == sizeof(float);
  Exact bessel = single ? 2.2e-6 : 5e-12;
  switch (function) {
    case k_j0:
    case k_j1:
    case k_y0:
    case k_y1: return fabsl(x) >= 8 ? bessel : fabsl(x) > 0.5 ? 0x1p-62 : 0;  // the reference errs near zeros
    case k_jn: return bessel;
    case k_yn: return x > 0.8 * (order(y) % 12) ? bessel : 0;
    case k_lgamma:
      return x < -2.26 && x > (single ? -10.001 : -23.0001) ? 32 * std::numeric_limits<T>::epsilon() : 0;
    default: return 0;
  }
}

template <class T>
double ulpsBetween(T got, Exact want) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(got) || std::isnan(want)) return std::isnan(got) == std::isnan(want) ? 0 : INFINITY;
  if (want == 0 || std::isinf(want))
    return got == want && std::signbit(got) == std::signbit(want) ? 0 : INFINITY;
  Exact beyond = ldexpl(1, Limits::max_exponent);
  auto finite = [=](Exact v) { return fminl(fmaxl(v, -beyond), beyond); };
  int exponent = std::min(std::max(ilogbl(want) + 1, Limits::min_exponent), Limits::max_exponent);
  return fabsl(finite(got) - finite(want)) / ldexpl(1, exponent - Limits::digits);
}

template <class T>
class Checker {
 public:
  explicit Checker(int samples) : count_(samples + specials_.size() * specials_.size()) {
    for (T** array : {&x_, &y_, &result_}) cudaMallocManaged(array, count_ * sizeof(T));
  }

  // The greatest error in ulps. Complains if that is over the bound.
  template <class Reference>
  double check(Function function, const char* name, Reference reference, int bound, double low, double high) {
    size_t n = specials_.size();
    for (size_t i = 0; i < count_; ++i) {
      x_[i] = i < n * n ? specials_[i % n] : sample(low, high);
      y_[i] = i < n * n ? specials_[i / n] : sample(low, high);
    }
    evaluate<<<(count_ + 127) / 128, 128>>>(function, count_, x_, y_, result_);
    if (cudaDeviceSynchronize() != cudaSuccess) exit(1);
    double worst = 0;
    size_t where = 0;
    for (size_t i = 0; i < count_; ++i) {
      Exact want = reference(x_[i], y_[i]), allowed = absoluteBound<T>(function, x_[i], y_[i]);
      double error = ulpsBetween(result_[i], want);
      if (allowed > 0 && fabsl(result_[i] - want) <= allowed) continue;
      if (function <= k_normcdfinv && ulpsBetween(onHost(function, x_[i], y_[i]), want) > bound + 0.5)
        printf("host %s(%a) is %a, not %La\n", name, x_[i], onHost(function, x_[i], y_[i]), want);
      if (error > worst) worst = error, where = i;
    }
    // CUDA's bounds count from the correctly rounded result.
    if (worst > bound + 0.501)
      printf("%zu-byte %s(%a, %a) is %a, not %La: %.2f ulps\n", sizeof(T), name, x_[where], y_[where],
             result_[where], reference(x_[where], y_[where]), worst);
    return worst;
  }

 private:
  T sample(double low, double high) {
    uint64_t bits = random_();
    double inRange = low + (high - low) * std::ldexp(random_() >> 11, -53);
    T any;
    std::memcpy(&any, &bits, sizeof any);
    switch (random_() % 8) {
      case 0: return any == any ? any : 0;
      case 1: return std::ldexp(inRange, -int(bits % 40));
      case 2: return std::rint(inRange * 2) / 2 + std::ldexp(inRange, -int(bits % 64));
      case 3: return std::fmod(inRange, 2);
      case 4: return std::fmod(inRange, 12);
      case 5: return std::fmod(inRange, 110);
      default: return inRange;
    }
  }

  static std::vector<T> specialValues() {
    using Limits = std::numeric_limits<T>;
    std::vector<T> values = {NAN};
    for (T v : {T(0), Limits::denorm_min(), Limits::min(), T(0.5), T(1), T(2), T(3), Limits::max(),
                Limits::infinity()})
      values.insert(values.end(), {v, -v});
    return values;
  }

  std::vector<T> specials_ = specialValues();
  size_t count_;
  std::mt19937_64 random_;
  T *x_, *y_, *result_;
};

template <class T>
Exact exactly(Function function, Exact x, Exact y) {
#define ROW(name, value, reference, ...) \
  case k_##name: return reference;
  switch (function) { FUNCTIONS }
#undef ROW
  return 0;
}

int main(int argc, char** argv) {
  struct Row {
    Function function;
    const char* name;
    int floatBound, doubleBound;
    double low, high;
  };
#define ROW(name, value, reference, ...) {k_##name, #name, __VA_ARGS__},
  const Row rows[] = {FUNCTIONS};
  int samples = argc > 1 ? atoi(argv[1]) : 2000;
  Checker<float> floats(samples);
  Checker<double> doubles(samples);
  for (const Row& row : rows) {
    auto asFloat = [&](Exact x, Exact y) { return exactly<float>(row.function, x, y); };
    auto asDouble = [&](Exact x, Exact y) { return exactly<double>(row.function, x, y); };
    double single = floats.check(row.function, row.name, asFloat, row.floatBound, row.low, row.high);
    double wide = doubles.check(row.function, row.name, asDouble, row.doubleBound, row.low, row.high);
    if (argc > 1)
      printf("%-16s float %.2f (%d)  double %.2f (%d)\n", row.name, single, row.floatBound, wide,
             row.doubleBound);
  }
  printf("checked %zu functions\n", sizeof rows / sizeof *rows);
}
