// As in BLAS, a size that is not positive means that there is nothing to do. So does such an increment, for
// the routines of one vector.
#include <algorithm>
#include <cstring>

#include "blas/api/arguments.h"
#include "blas/givens.h"
#include "library/scratch.h"

namespace heddle::blas::routines {
namespace {

using Map = VectorMap::Kind;
using Reduce = Reduction::Kind;

void reduce(const Call& call, Reduce kind, int64_t n, const Vector& x, const Vector& y, Data result) {
  if (!result.address) library::refuseNull("result");
  size_t bytes = result.type == CUDA_R_64I ? 8 : bytesOf(result.type);
  checkSizes({{std::max<int64_t>(n, 0), "n"}});
  if (n <= 0 || (kind != Reduce::Dot && x.ld <= 0)) {
    if (call.scalarsOnDevice) return library::check(cudaMemsetAsync(result.address, 0, bytes, call.stream));
    return void(std::memset(result.address, 0, bytes));
  }
  needs(x, "x");
  if (kind == Reduce::Dot) needs(y, "y");
  if (call.scalarsOnDevice) return submit(Reduction{kind, n, x, y, result.address, result.type}, call);

  cudaStreamCaptureStatus capture;
  library::check(cudaStreamIsCapturing(call.stream, &capture));
  if (capture != cudaStreamCaptureStatusNone)
    throw Failure(Problem::ExecutionFailed,
                  "a graph cannot return a result to the host; use CUBLAS_POINTER_MODE_DEVICE");
  {
    library::Scratch scratch(bytes, call.stream);
    submit(Reduction{kind, n, x, y, scratch.data(), result.type}, call);
    library::check(
        cudaMemcpyAsync(result.address, scratch.data(), bytes, cudaMemcpyDeviceToHost, call.stream));
  }
  library::check(cudaStreamSynchronize(call.stream));
}

template <Reduce kKind>
void reduceVector(const Call& call, int64_t n, Data x, int64_t incx, Data result) {
  reduce(call, kKind, n, vectorOf(x, n, incx), {}, result);
}

template <bool kConjugated>
void dotProduct(const Call& call, int64_t n, Data x, int64_t incx, Data y, int64_t incy, Data result) {
  Vector first = vectorOf(x, n, incx);
  first.conjugated = kConjugated && isComplex(x.type);
  reduce(call, Reduce::Dot, n, first, vectorOf(y, n, incy), result);
}

constexpr auto amax = reduceVector<Reduce::IndexOfLargest>, amin = reduceVector<Reduce::IndexOfSmallest>;
constexpr auto asum = reduceVector<Reduce::SumOfSizes>, nrm2 = reduceVector<Reduce::Norm>;
constexpr auto dot = dotProduct<false>, dotu = dot, dotc = dotProduct<true>;

VectorMap pairOf(Map kind, int64_t n, Data x, int64_t incx, Data y, int64_t incy) {
  checkSizes({{n, "n"}});
  VectorMap problem{kind, n, vectorOf(x, n, incx), vectorOf(y, n, incy)};
  needs(problem.x, "x");
  needs(problem.y, "y");
  return problem;
}

template <Map kKind>
void move(const Call& call, int64_t n, Data x, int64_t incx, Data y, int64_t incy) {
  if (n > 0) submit(pairOf(kKind, n, x, incx, y, incy), call);
}

constexpr auto copy = move<Map::Copy>, swap = move<Map::Swap>;

void axpy(const Call& call, int64_t n, Data alpha, Data x, int64_t incx, Data y, int64_t incy) {
  if (n <= 0) return;
  Scalar factor = call.scalar(alpha, "alpha");
  if (factor.is(0)) return;
  VectorMap problem = pairOf(Map::Axpy, n, x, incx, y, incy);
  problem.factors[0] = factor;
  submit(problem, call);
}

void scal(const Call& call, int64_t n, Data alpha, Data x, int64_t incx) {
  if (n <= 0 || incx <= 0) return;
  VectorMap problem{Map::Scale, n, vectorOf(x, n, incx), {}, {call.scalar(alpha, "alpha")}};
  needs(problem.x, "x");
  submit(problem, call);
}

void rot(const Call& call, int64_t n, Data x, int64_t incx, Data y, int64_t incy, Data c, Data s) {
  if (n <= 0) return;
  VectorMap problem = pairOf(Map::Rotate, n, x, incx, y, incy);
  problem.factors[0] = call.scalar(c, "c");
  problem.factors[1] = call.scalar(s, "s");
  submit(problem, call);
}

void rotm(const Call& call, int64_t n, Data x, int64_t incx, Data y, int64_t incy, Data param) {
  if (n <= 0) return;
  VectorMap problem = pairOf(Map::RotateModified, n, x, incx, y, incy);
  for (int i = 0; i < 5; ++i) problem.factors[i] = call.scalar(param, "param", i);
  submit(problem, call);
}

void constructGivens(const Call& call, const Givens& problem) {
  for (int i = 0; i < (problem.modified ? 5 : 4); ++i)
    require(problem.operands[i], "pointer {} after the handle is null", i + 1);
  if (call.scalarsOnDevice) return submit(problem, call);
  realTypeOf(problem.type) == CUDA_R_32F ? construct<float>(problem) : construct<double>(problem);
}

void rotg(const Call& call, Data a, Data b, Data c, Data s) {
  constructGivens(call, {false, a.type, {a.address, b.address, c.address, s.address}});
}

void rotmg(const Call& call, Data d1, Data d2, Data x1, Data y1, Data param) {
  constructGivens(call, {true, d1.type, {d1.address, d2.address, x1.address, y1.address, param.address}});
}

// The Ex forms add the 16-bit types, whose arithmetic is float's.

using Type = cudaDataType;

bool isFloating(Type type) { return bytesOf(type) >= 2 && type != CUDA_R_32I; }
Type wideTypeOf(Type type) { return bytesOf(type) == 2 ? CUDA_R_32F : type; }
bool executes(Type vector, Type execution) { return isFloating(vector) && execution == wideTypeOf(vector); }

template <Reduce kKind>
void findEx(const Call& call, int64_t n, const void* x, Type xType, int64_t incx, Data result) {
  requireTypes(isFloating(xType), {xType});
  reduceVector<kKind>(call, n, {x, xType}, incx, result);
}

template <Reduce kKind>
void measureEx(const Call& call, int64_t n, const void* x, Type xType, int64_t incx, void* result,
               Type resultType, Type execution) {
  requireTypes(executes(realTypeOf(xType), realTypeOf(execution)) &&
                   (resultType == realTypeOf(xType) || resultType == realTypeOf(execution)),
               {xType, resultType, execution});
  reduceVector<kKind>(call, n, {x, xType}, incx, {result, resultType});
}

template <bool kConjugated>
void dotProductEx(const Call& call, int64_t n, const void* x, Type xType, int64_t incx, const void* y,
                  Type yType, int64_t incy, void* result, Type resultType, Type execution) {
  requireTypes(
      executes(xType, execution) && yType == xType && (resultType == xType || resultType == execution),
      {xType, yType, resultType, execution});
  dotProduct<kConjugated>(call, n, {x, xType}, incx, {y, yType}, incy, {result, resultType});
}

template <Map kKind>
void moveEx(const Call& call, int64_t n, const void* x, Type xType, int64_t incx, void* y, Type yType,
            int64_t incy) {
  requireTypes(isFloating(xType) && yType == xType, {xType, yType});
  move<kKind>(call, n, {x, xType}, incx, {y, yType}, incy);
}

constexpr auto iamaxEx = findEx<Reduce::IndexOfLargest>, iaminEx = findEx<Reduce::IndexOfSmallest>;
constexpr auto asumEx = measureEx<Reduce::SumOfSizes>, nrm2Ex = measureEx<Reduce::Norm>;
constexpr auto dotEx = dotProductEx<false>, dotcEx = dotProductEx<true>;
constexpr auto copyEx = moveEx<Map::Copy>, swapEx = moveEx<Map::Swap>;

void axpyEx(const Call& call, int64_t n, const void* alpha, Type alphaType, const void* x, Type xType,
            int64_t incx, void* y, Type yType, int64_t incy, Type execution) {
  requireTypes(executes(xType, execution) && yType == xType && alphaType == execution,
               {alphaType, xType, yType, execution});
  axpy(call, n, {alpha, alphaType}, {x, xType}, incx, {y, yType}, incy);
}

void scalEx(const Call& call, int64_t n, const void* alpha, Type alphaType, void* x, Type xType, int64_t incx,
            Type execution) {
  requireTypes(executes(xType, execution) && (alphaType == execution || alphaType == realTypeOf(execution)),
               {alphaType, xType, execution});
  scal(call, n, {alpha, alphaType}, {x, xType}, incx);
}

void rotEx(const Call& call, int64_t n, void* x, Type xType, int64_t incx, void* y, Type yType, int64_t incy,
           const void* c, const void* s, Type csType, Type execution) {
  requireTypes(
      executes(xType, execution) && yType == xType && (csType == xType || csType == realTypeOf(xType)),
      {xType, yType, csType, execution});
  rot(call, n, {x, xType}, incx, {y, yType}, incy, {c, realTypeOf(csType)}, {s, csType});
}

void rotmEx(const Call& call, int64_t n, void* x, Type xType, int64_t incx, void* y, Type yType, int64_t incy,
            const void* param, Type paramType, Type execution) {
  requireTypes(executes(xType, execution) && !isComplex(xType) && yType == xType && paramType == xType,
               {xType, yType, paramType, execution});
  rotm(call, n, {x, xType}, incx, {y, yType}, incy, {param, paramType});
}

}  // namespace
}  // namespace heddle::blas::routines

#define __HEDDLE_TABLE "level1_routines.inc"
#include "blas/api/define_routines.inc"
