// The circular functions and their inverses.
#pragma once

#include "elementary_polynomials.h"

namespace heddle::devicelib {

// An angle as quadrant * pi/2 + rest. Only tan needs rest.low.
template <class T>
struct Angle {
  Pair<T> rest;
  int quadrant;
};

// The bits of 2/pi, from 64 places before the point.
static const unsigned long long [[clang::address_space(1)]] kTwoOverPi[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
    0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

// Payne and Hanek's reduction, for |x| >= 2^-10. Bits of 2/pi that would only add whole turns are skipped,
// and the next 192 are multiplied by the significand of x.
[[gnu::noinline, gnu::cold]] static Angle<double> reduceHugeAngle(double x) {
  using Word = unsigned long long;
  Word bits = toBits(fabs(x));
  Word significand = (bits & ((1ULL << 52) - 1)) | 1ULL << 52;
  unsigned first = unsigned(bits >> 52) - (1023 + 52 + 2 - 64);
  auto window = [&](unsigned i) {
    i += first / 64;
    return kTwoOverPi[i] << first % 64 | kTwoOverPi[i + 1] >> 1 >> (63 - first % 64);
  };
  using Wide = unsigned __int128;
  Wide turns = (Wide(significand * window(0)) << 64) + Wide(significand) * window(1) +
               (Wide(significand) * window(2) >> 64);
  int quadrant = int((Word(turns >> 64) + (1ULL << 61)) >> 62);

  // What is left of a quadrant, a signed fraction, in three parts that doubles hold exactly.
  Wide rest = turns << 2;
  constexpr Word kPart = (1ULL << 43) - 1;
  Pair<double> sum = exactSum(double(static_cast<long long>(rest >> 64) >> 22) * 0x1p-42,
                              double(Word(rest >> 43) & kPart) * 0x1p-85);
  sum = exactSum(sum.high, fma(double(Word(rest) & kPart), 0x1p-128, sum.low));
  Pair<double> angle = kHalfPi<double> * sum.high;
  // x - x makes an infinite angle NaN. NOLINTNEXTLINE(misc-redundant-expression)
  angle = exactSum(angle.high, fma(sum.low, kHalfPi<double>.high, angle.low) + (x - x));
  return x < 0 ? Angle<double>{-angle, -quadrant} : Angle<double>{angle, quadrant};
}

// Cody and Waite's reduction. The three parts of pi/2 are all positive, which preserves a negative zero.
template <class T>
Angle<T> reduceAngle(T x) {
  constexpr T kFirst = pick<T>(0x1.921fb4p+0, 0x1.921fb54442d18p+0);
  constexpr T kSecond = pick<T>(0x1.4442dp-24, 0x1.1a62633145c06p-54);
  constexpr T kThird = pick<T>(0x1.846988p-48, 0x1.c1cd129024e08p-107);
  auto [n, quadrant] = nearestInteger(x, T(0.6366197723675814));
  T first = fma(n, -kFirst, x);
  T rest = fma(n, -kThird, fma(n, -kSecond, first));
  Angle<T> angle = {{rest, fma(n, -kThird, fma(n, -kSecond, first - rest))}, quadrant};
  if (rarely(fabs(x) > pick<T>(0x1p16, 0x1p31))) {
    Angle<double> huge = reduceHugeAngle(x);
    angle = {{T(huge.rest.high), T(huge.rest.low)}, huge.quadrant};
  }
  return angle;
}

// The sine of an angle, from the sine and cosine of its rest.
template <class T>
T sineInQuadrant(T sine, T cosine, int quadrant) {
  T magnitude = quadrant & 1 ? cosine : sine;
  return quadrant & 2 ? -magnitude : magnitude;
}

// sin(x + quadrants * pi/2), for |x| < 0.8.
template <class T>
T sineTurned(T x, int quadrants) {
  return sineInQuadrant(odd(x, sinSeries), fma(x * x, cosSeries(x * x), 1), quadrants);
}

template <class T>
void sincos(T x, T* sine, T* cosine) {
  auto [rest, quadrant] = reduceAngle(x);
  *sine = sineTurned(rest.high, quadrant);
  *cosine = sineTurned(rest.high, quadrant + 1);
}

template <class T>
void sincospi(T x, T* sine, T* cosine) {
  T turn = fma(rint(x / 2), -2, x);
  auto [n, quadrant] = nearestInteger(turn, T(2));
  T r = fma(n, -0.5, turn);
  T s = fma(r, kPi<T>.high, r * sinpiSeries(r * r));
  T c = fma(r * r, cospiSeries(r * r), 1);
  T signedSine = sineInQuadrant(s, c, quadrant);
  *sine = signedSine == 0 ? copysign(T(0), x) : signedSine;
  *cosine = sineInQuadrant(s, c, quadrant + 1) + 0;
}

template <class T>
struct SineAndCosine {
  SineAndCosine(void (*both)(T, T*, T*), T x) { both(x, &sine, &cosine); }
  T sine;
  T cosine;
};

// Chooses the coefficients and not the result: most GPUs select far faster than they multiply doubles.
inline double sineOfAngle(double x, int quadrants) {
  auto [rest, quadrant] = reduceAngle(x);
  quadrant += quadrants;
  double square = rest.high * rest.high;
  double lead = quadrant & 1 ? 1 : rest.high;
  double magnitude = fma(fma(square, sinOrCosSeries(square, quadrant & 1), 0), lead, lead);
  return fromBits<double>(toBits(magnitude) ^ static_cast<long long>(quadrant >> 1) << 63);
}

inline double sin(double x) { return sineOfAngle(x, 0); }
inline double cos(double x) { return sineOfAngle(x, 1); }
inline float sin(float x) { return SineAndCosine<float>(sincos, x).sine; }
inline float cos(float x) { return SineAndCosine<float>(sincos, x).cosine; }
template <class T>
T sinpi(T x) {
  return SineAndCosine<T>(sincospi, x).sine;
}
template <class T>
T cospi(T x) {
  return SineAndCosine<T>(sincospi, x).cosine;
}

inline float tan(float x) {
  auto [rest, quadrant] = reduceAngle(x);
  float t = odd(rest.high, tanSeries);
  return quadrant & 1 ? reciprocal(-t) : t;
}

inline double tan(double x) {
  auto [rest, quadrant] = reduceAngle(x);
  double square = rest.high * rest.high;
  Pair<double> t =
      exactSum(rest.high, fma(square * tanSeries(square), rest.high, fma(rest.low, square, rest.low)));
  double r = reciprocal(-t.high);
  return quadrant & 1 ? fma(fma(r, t.low, fma(r, t.high, 1)), r, r) : x == 0 ? x : t.high;
}

template <class T>
T minus(Pair<T> a, T b) {
  return (a.high - b) + a.low;
}

// Away from zero, asin(|x|) = pi/2 - 2 asin(sqrt((1 - |x|) / 2)).
template <class T>
struct Arcsine {
  explicit Arcsine(T x)
      : direct(fabs(x) < T(0.57)), angle(odd(direct ? x : squareRoot(fma(fabs(x), -0.5, 0.5)), asinSeries)) {}
  bool direct;
  T angle;
};

template <class T>
T asin(T x) {
  auto [direct, angle] = Arcsine(x);
  return direct ? angle : copysign(minus(kHalfPi<T>, 2 * angle), x);
}

template <class T>
T acos(T x) {
  auto [direct, angle] = Arcsine(x);
  return direct ? minus(kHalfPi<T>, angle) : x < 0 ? minus(kPi<T>, 2 * angle) : 2 * angle;
}

template <class T>
T atan(T x) {
  T a = fabs(x);
  T angle = odd(a > 1 ? reciprocal(!kSingle<T> && a > T(0x1p60) ? T(0x1p60) : a) : a, atanSeries);
  return copysign(a > 1 ? minus(kHalfPi<T>, angle) : angle, x);
}

template <class T>
T atan2(T y, T x) {
  bool steep = fabs(y) > fabs(x);
  T small = fabs(steep ? x : y);
  T large = fabs(steep ? y : x);
  // Equal magnitudes include 0/0 and inf/inf.
  T angle = odd(small == large ? T(large != 0) : small / large, atanSeries);
  if (steep && signbit(x)) angle = -angle;
  T fromAxis = minus(steep ? kHalfPi<T> : kPi<T>, angle);
  return copysign(steep || signbit(x) ? fromAxis : angle, y);
}

}  // namespace heddle::devicelib
