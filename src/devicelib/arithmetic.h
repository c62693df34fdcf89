// What the device library's algorithms are made of: single instructions, the bits of a number, and pairs
// of numbers for twice the precision. Algorithms are written once, for T = float and T = double.
#pragma once

// Folded when a program is compiled, so one library serves both -ftz settings.
#define HEDDLE_FTZ(flushing, keeping) (__nvvm_reflect("__CUDA_FTZ") ? (flushing) : (keeping))

namespace heddle::devicelib {

template <class T>
struct Format;

template <>
struct Format<float> {
  using Bits = int;
  using Unsigned = unsigned;
  static constexpr int kFraction = 23;
  static constexpr int kBias = 127;
};

template <>
struct Format<double> {
  using Bits = long long;
  using Unsigned = unsigned long long;
  static constexpr int kFraction = 52;
  static constexpr int kBias = 1023;
};

template <class T>
using Bits = Format<T>::Bits;
template <class T>
constexpr int kFraction = Format<T>::kFraction;
template <class T>
constexpr int kBias = Format<T>::kBias;
template <class T>
constexpr bool kSingle = sizeof(T) == sizeof(float);
template <class T>
constexpr T kInfinity = __builtin_inff();
// What a GPU's own invalid operations give, so that it prints alike.
template <class T>
constexpr T kNan = kSingle<T> ? T(__builtin_nanf("0x3fffff")) : T(-__builtin_nan(""));

template <class T>
constexpr Bits<T> toBits(T x) {
  return __builtin_bit_cast(Bits<T>, x);
}
template <class T>
constexpr T fromBits(Bits<T> bits) {
  return __builtin_bit_cast(T, bits);
}

// 2^n, for the exponent of a normal number.
template <class T>
constexpr T twoTo(int n) {
  return fromBits<T>(Bits<T>(n + kBias<T>) << kFraction<T>);
}
template <class T>
constexpr T kSmallestNormal = twoTo<T>(1 - kBias<T>);

template <class T>
constexpr T pick(double single, double wide) {
  return T(kSingle<T> ? single : wide);
}

inline bool rarely(bool condition) { return __builtin_expect(condition, false); }
inline int clamp(int n, int low, int high) { return n < low ? low : n > high ? high : n; }

template <class T>
T fma(T a, decltype(a) b, decltype(a) c) {
  return __builtin_elementwise_fma(a, b, c);
}
template <class T>
T fabs(T x) {
  return __builtin_elementwise_abs(x);
}
template <class T>
T copysign(T x, T sign) {
  return __builtin_elementwise_copysign(x, sign);
}
template <class T>
T fmin(T a, T b) {
  return __builtin_elementwise_minnum(a, b);
}
template <class T>
T fmax(T a, T b) {
  return __builtin_elementwise_maxnum(a, b);
}
template <class T>
T rint(T x) {
  return __builtin_elementwise_roundeven(x);
}
template <class T>
T trunc(T x) {
  return __builtin_elementwise_trunc(x);
}
template <class T>
bool isnan(T x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}
template <class T>
bool isinf(T x) {
  return fabs(x) == kInfinity<T>;
}
template <class T>
bool isfinite(T x) {
  return fabs(x) < kInfinity<T>;
}
template <class T>
bool signbit(T x) {
  return toBits(x) < 0;
}

// Correctly rounded whatever the program's flags, and never fused with an addition.
inline float multiply(float a, float b) {
  return HEDDLE_FTZ(__nvvm_mul_rn_ftz_f(a, b), __nvvm_mul_rn_f(a, b));
}
inline double multiply(double a, double b) { return __nvvm_mul_rn_d(a, b); }
inline float divide(float a, float b) { return HEDDLE_FTZ(__nvvm_div_rn_ftz_f(a, b), __nvvm_div_rn_f(a, b)); }
inline double divide(double a, double b) { return a / b; }
inline float squareRoot(float x) { return HEDDLE_FTZ(__nvvm_sqrt_rn_ftz_f(x), __nvvm_sqrt_rn_f(x)); }
inline double squareRoot(double x) { return __builtin_elementwise_sqrt(x); }

inline float rsqrt(float x) { return HEDDLE_FTZ(__nvvm_rsqrt_approx_ftz_f(x), __nvvm_rsqrt_approx_f(x)); }
inline double rsqrt(double x) { return __nvvm_rsqrt_approx_d(x); }

// To the nearest, and saturating.
inline long long toInteger(float x) { return __nvvm_f2ll_rn(x); }
inline long long toInteger(double x) { return __nvvm_d2ll_rn(x); }

// About 20 bits of 1/x. Subnormal arguments and results count as zero.
inline float roughReciprocal(float x) { return __nvvm_rcp_approx_ftz_f(x); }
inline double roughReciprocal(double x) { return __nvvm_rcp_approx_ftz_d(x); }

// 1/x within an ulp, where both are normal.
inline float reciprocal(float x) { return roughReciprocal(x); }
inline double reciprocal(double x) {
  double r = roughReciprocal(x);
  double error = fma(-x, r, 1);
  return fma(fma(error, error, error), r, r);
}

template <class T, class... Rest>
T horner(T x, T lowest, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return lowest;
  } else {
    return fma(horner(x, rest...), x, lowest);
  }
}

// x + x^3 series(x^2). Adding zero to the inner product keeps the sign of a zero x.
template <class T>
T odd(T x, T (*series)(T)) {
  T square = x * x;
  return fma(fma(square, series(square), 0), x, x);
}

template <class T>
struct Rounded {
  T value;
  int integer;
};

// The integer nearest to a * b, which must be below 2^22. Adding a large number leaves it in the low bits,
// which is quicker than a conversion on both devices.
template <class T>
Rounded<T> nearestInteger(T a, T b) {
  constexpr T kShift = T(1.5) * twoTo<T>(kFraction<T>);
  T shifted = fma(a, b, kShift);
  return {shifted - kShift, int(unsigned(toBits(shifted)) - unsigned(toBits(kShift)))};
}

// The number high + low, where low is much the smaller.
template <class T>
struct Pair {
  T high;
  T low;
};

// A constant given as the nearest double and the remainder.
template <class T>
constexpr Pair<T> constant(double high, double low) {
  return {T(high), T(high - T(high) + low)};
}

template <class T>
constexpr Pair<T> kPi = constant<T>(3.141592653589793, 1.2246467991473532e-16);
template <class T>
constexpr Pair<T> kHalfPi = {kPi<T>.high / 2, kPi<T>.low / 2};
template <class T>
constexpr Pair<T> kLn2 = constant<T>(0.6931471805599453, 2.3190468138462996e-17);
template <class T>
constexpr Pair<T> kLn10 = constant<T>(2.302585092994046, -2.1707562233822494e-16);
template <class T>
constexpr Pair<T> kLog2E = constant<T>(1.4426950408889634, 2.0355273740931033e-17);
template <class T>
constexpr Pair<T> kLog2Ten = constant<T>(3.321928094887362, 1.661617516973592e-16);
template <class T>
constexpr Pair<T> kLog10E = constant<T>(0.4342944819032518, 1.098319650216765e-17);
template <class T>
constexpr Pair<T> kLog10Two = constant<T>(0.3010299956639812, -2.8037281277851704e-18);
template <class T>
constexpr Pair<T> kSqrt2 = constant<T>(1.4142135623730951, -9.667293313452913e-17);

// Exact, provided that `large` is zero or has at least the exponent of `small`.
template <class T>
Pair<T> exactSum(T large, T small) {
  T sum = large + small;
  return {sum, (large - sum) + small};
}

template <class T>
Pair<T> exactProduct(T a, T b) {
  T product = multiply(a, b);
  return {product, fma(a, b, -product)};
}

template <class T>
Pair<T> operator*(Pair<T> a, T b) {
  Pair<T> product = exactProduct(a.high, b);
  return {product.high, fma(a.low, b, product.low)};
}

template <class T>
Pair<T> operator-(Pair<T> a) {
  return {-a.high, -a.low};
}

// a * b, rounded about once.
template <class T>
T times(Pair<T> a, T b) {
  return fma(a.high, b, a.low * b);
}

}  // namespace heddle::devicelib
