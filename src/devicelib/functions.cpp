// Gives the algorithms their C names, for double and for float.

#include "bessel.h"
#include "error_function.h"
#include "gamma.h"
#include "hyperbolic.h"
#include "roots.h"

namespace lib = heddle::devicelib;

// EXPORT(name, result type, parameters, value), in which T is each of the two types.
#define EXPORT_AS(Real, name, Result, parameters, ...)        \
  namespace name##_export {                                   \
    using T = Real;                                           \
    extern "C" Result name parameters { return __VA_ARGS__; } \
  }
#define EXPORT(name, ...) EXPORT_AS(double, name, __VA_ARGS__) EXPORT_AS(float, name##f, __VA_ARGS__)
#define UNARY(name) EXPORT(name, T, (T x), lib::name(x))
#define BINARY(name) EXPORT(name, T, (T x, T y), lib::name(x, y))

// clang-format off
UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) BINARY(pow)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(sinpi) UNARY(cospi) UNARY(asin) UNARY(acos) UNARY(atan) BINARY(atan2)
UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)
UNARY(erf) UNARY(erfc) UNARY(erfcx) UNARY(erfinv) UNARY(erfcinv) UNARY(normcdf) UNARY(normcdfinv)
UNARY(tgamma) UNARY(lgamma) UNARY(j0) UNARY(j1) UNARY(y0) UNARY(y1) UNARY(cyl_bessel_i0) UNARY(cyl_bessel_i1)
UNARY(rsqrt) UNARY(cbrt) UNARY(rcbrt) UNARY(fabs) UNARY(rint) UNARY(round) UNARY(trunc) UNARY(logb)
BINARY(copysign) BINARY(fdim) BINARY(fmax) BINARY(fmin) BINARY(fmod) BINARY(nextafter) BINARY(remainder)

EXPORT(sincos, void, (T x, T* sine, T* cosine), lib::sincos(x, sine, cosine))
EXPORT(sincospi, void, (T x, T* sine, T* cosine), lib::sincospi(x, sine, cosine))
EXPORT(jn, T, (int n, T x), lib::jn(n, x))
EXPORT(yn, T, (int n, T x), lib::yn(n, x))

EXPORT(hypot, T, (T x, T y), lib::squaresOf(x, y).length())
EXPORT(norm3d, T, (T x, T y, T z), lib::squaresOf(x, y, z).length())
EXPORT(norm4d, T, (T x, T y, T z, T w), lib::squaresOf(x, y, z, w).length())
EXPORT(norm, T, (int count, const T* p), lib::squaresOfArray(count, p).length())
EXPORT(rhypot, T, (T x, T y), lib::squaresOf(x, y).reciprocalLength())
EXPORT(rnorm3d, T, (T x, T y, T z), lib::squaresOf(x, y, z).reciprocalLength())
EXPORT(rnorm4d, T, (T x, T y, T z, T w), lib::squaresOf(x, y, z, w).reciprocalLength())
EXPORT(rnorm, T, (int count, const T* p), lib::squaresOfArray(count, p).reciprocalLength())

EXPORT(sqrt, T, (T x), __builtin_elementwise_sqrt(x))
EXPORT(ceil, T, (T x), __builtin_elementwise_ceil(x))
EXPORT(floor, T, (T x), __builtin_elementwise_floor(x))
EXPORT(nearbyint, T, (T x), lib::rint(x))
EXPORT(fdivide, T, (T x, T y), x / y)
EXPORT(fma, T, (T x, T y, T z), lib::fma(x, y, z))
EXPORT(nan, T, (const char*), T(__builtin_nanf("")))
EXPORT(frexp, T, (T x, int* exponent), lib::frexp(x, exponent))
EXPORT(ilogb, int, (T x), lib::ilogb(x))
EXPORT(ldexp, T, (T x, int n), lib::ldexp(x, n))
EXPORT(scalbn, T, (T x, int n), lib::ldexp(x, n))
EXPORT(scalbln, T, (T x, long n), lib::scalbln(x, n))
EXPORT(modf, T, (T x, T* whole), lib::modf(x, whole))
EXPORT(remquo, T, (T x, T y, int* quotient), lib::remquo(x, y, quotient))
EXPORT(lrint, long, (T x), lib::toInteger(x))
EXPORT(llrint, long long, (T x), lib::toInteger(x))
EXPORT(lround, long, (T x), lib::toInteger(lib::round(x)))
EXPORT(llround, long long, (T x), lib::toInteger(lib::round(x)))
EXPORT(__finite, int, (T x), lib::isfinite(x))
EXPORT(__isinf, int, (T x), lib::isinf(x))
EXPORT(__isnan, int, (T x), lib::isnan(x))
EXPORT(__signbit, int, (T x), lib::signbit(x))

// What the compiler calls to multiply and divide the _Complex numbers inside std::complex. Like cuComplex.h,
// these do not recover infinities from NaN parts.
#define COMPLEX(T, suffix)                                                 \
  extern "C" _Complex T __mul##suffix(T a, T b, T c, T d) {                \
    return __builtin_complex(a * c - b * d, a * d + b * c);                \
  }                                                                        \
  extern "C" _Complex T __div##suffix(T a, T b, T c, T d) {                \
    T length = lib::squaresOf(c, d).length();                              \
    return __mul##suffix(a / length, b / length, c / length, -d / length); \
  }
COMPLEX(float, sc3)
COMPLEX(double, dc3)

// The most negative integer is its own magnitude, as in the instruction.
extern "C" int abs(int n) { return __builtin_elementwise_abs(n); }
extern "C" long labs(long n) { return __builtin_elementwise_abs(n); }
extern "C" long long llabs(long long n) { return __builtin_elementwise_abs(n); }
