// Levels 1 and 2.
#include "harness.h"

namespace {

// The Ex forms take the 16-bit types, with float arithmetic.
Type anyElements(bool ex) { return ex && type == CUDA_R_32F ? (oneIn(2) ? CUDA_R_16F : CUDA_R_16BF) : type; }

// The first round of each routine has long vectors, which are shared among threads or blocks.
int anyLength(int index, int routines) {
  return index < routines && type == CUDA_R_32F ? between(270000, 290000)
         : oneIn(3)                             ? between(100, 9000)
                                                : anySize();
}

void changeVectors(int index) {
  enum { Copy, Swap, Scale, Axpy, RealScale, Rotate, RealRotate, Modified, kRoutines };
  int routine = index % kRoutines, n = anyLength(index, Axpy + 1);
  bool ex = index / kRoutines % 2 && routine != RealScale;
  Type t = anyElements(ex), sineType = routine == Rotate ? t : realOf(t);
  if (routine == Modified && isComplex(type)) return;
  Vector x(n, routine == Scale || routine == RealScale ? between(1, 2) : anyIncrement(), 1, t),
      y(n, anyIncrement(), 1, t);
  Scalar alpha(routine == RealScale ? realOf(type) : type), c(realOf(t)), s(sineType);
  Array param(t, 5, !scalarsOnDevice, true);
  for (int i = 1; i < 5; ++i) param.randomize(i);
  int flag = between(-2, 1);
  param[0] = flag;
  Pointer X = x.data(), Y = y.data();

  Number xx = 1, xy = 0, yx = 0, yy = 1;
  bool done = false;
  switch (routine) {
    case Copy:
      done = ex ? succeeded(cublasCopyEx(handle, n, X, t, x.inc, Y, t, y.inc))
                : CALL(copy, n, X, x.inc, Y, y.inc);
      yx = 1, yy = 0;
      break;
    case Swap:
      done = ex ? succeeded(cublasSwapEx(handle, n, X, t, x.inc, Y, t, y.inc))
                : CALL(swap, n, X, x.inc, Y, y.inc);
      xx = yy = 0, xy = yx = 1;
      break;
    case Scale:
    case RealScale:
      done = ex                 ? succeeded(cublasScalEx(handle, n, alpha.data(), type, X, t, x.inc, type))
             : routine == Scale ? CALL(scal, n, alpha.data(), X, x.inc)
                                : CALL_NAMED(Sscal, Dscal, Csscal, Zdscal, n, alpha.data(), X, x.inc);
      xx = alpha.value;
      break;
    case Axpy:
      done = ex ? succeeded(cublasAxpyEx(handle, n, alpha.data(), type, X, t, x.inc, Y, t, y.inc, type))
                : CALL(axpy_64, n, alpha.data(), X, x.inc, Y, y.inc);
      yx = alpha.value;
      break;
    case Rotate:
    case RealRotate:
      done =
          ex ? succeeded(cublasRotEx(handle, n, X, t, x.inc, Y, t, y.inc, c.data(), s.data(), sineType, type))
          : routine == Rotate
              ? CALL(rot, n, X, x.inc, Y, y.inc, c.data(), s.data())
              : CALL_NAMED(Srot, Drot, Csrot, Zdrot, n, X, x.inc, Y, y.inc, c.data(), s.data());
      xx = yy = c.value, xy = s.value, yx = -conj(s.value);
      break;
    default:
      done = ex ? succeeded(cublasRotmEx(handle, n, X, t, x.inc, Y, t, y.inc, param.data(), t, type))
                : CALL_NAMED(Srotm, Drotm, Srotm, Drotm, n, X, x.inc, Y, y.inc, param.data());
      if (flag == -1 || flag == 1) xx = param[1], yy = param[4];
      if (flag == -1 || flag == 0) yx = param[2], xy = param[3];
      if (flag == 1) yx = -1, xy = 1;
  }
  if (!done) return;
  for (int i = 0; i < n; ++i) {
    Number former = x(i);
    x(i) = xx * former + xy * y(i);
    y(i) = yx * former + yy * y(i);
  }
  x.check("x", routine <= Swap ? 0 : toleranceFor(0, t));
  y.check("y", routine <= Swap ? 0 : toleranceFor(0, t));
}

void reduceVectors(int index) {
  enum { Dot, Conjugated, Norm, Sizes, Largest, Smallest, kRoutines };
  int routine = index % kRoutines, n = anyLength(index, kRoutines);
  bool ex = index / kRoutines % 2;
  Type t = anyElements(ex), r = routine <= Conjugated ? t : routine <= Sizes ? realOf(t) : CUDA_R_32I;
  Vector x(n, routine <= Conjugated ? anyIncrement() : between(1, 2), 1, t), y(n, anyIncrement(), 1, t);
  // A norm must survive squares that its type cannot hold.
  double scale = routine == Norm && t == type
                     ? std::ldexp(1, between(-1, 1) * (realOf(t) == CUDA_R_32F ? 100 : 900))
                     : 1;
  auto size = [&](int i) { return fabs(x(i).real()) + fabs(x(i).imag()); };

  Number wanted;
  if (routine <= Conjugated)
    wanted = sumOf(n, [&](int i) { return (routine == Dot ? x(i) : conj(x(i))) * y(i); });
  if (routine == Norm) wanted = sqrt(sumOf(n, [&](int i) { return norm(x(i)); }));
  if (routine == Sizes) wanted = sumOf(n, size);
  if (routine >= Largest && n > 0) {
    // A tie, which the first wins.
    for (int twice = 0; twice < 2; ++twice) x(between(0, n - 1)) = routine == Largest ? -3 : 0;
    int best = 0;
    for (int i = 0; i < n; ++i)
      if (routine == Largest ? size(i) > size(best) : size(i) < size(best)) best = i;
    wanted = best + 1;
  }
  for (int i = 0; i < n; ++i) x(i) *= scale;

  Array result(r, 1, !scalarsOnDevice, true);
  Pointer X = x.data(), Y = y.data(), R = result.data();
  bool done = false;
  switch (ex ? kRoutines + routine : routine) {
    case Dot: done = CALL_PAIR(dot, dotu, n, X, x.inc, Y, y.inc, R); break;
    case Conjugated: done = CALL_PAIR(dot, dotc, n, X, x.inc, Y, y.inc, R); break;
    case Norm: done = CALL_NAMED(Snrm2, Dnrm2, Scnrm2, Dznrm2, n, X, x.inc, R); break;
    case Sizes: done = CALL_NAMED(Sasum, Dasum, Scasum, Dzasum, n, X, x.inc, R); break;
    case Largest: done = CALL_NAMED(Isamax, Idamax, Icamax, Izamax, n, X, x.inc, R); break;
    case Smallest: done = CALL_NAMED(Isamin, Idamin, Icamin, Izamin, n, X, x.inc, R); break;
    case kRoutines + Dot:
      done = succeeded(cublasDotEx(handle, n, X, t, x.inc, Y, t, y.inc, R, r, type));
      break;
    case kRoutines + Conjugated:
      done = succeeded(cublasDotcEx(handle, n, X, t, x.inc, Y, t, y.inc, R, r, type));
      break;
    case kRoutines + Norm: done = succeeded(cublasNrm2Ex(handle, n, X, t, x.inc, R, r, realOf(type))); break;
    case kRoutines + Sizes: done = succeeded(cublasAsumEx(handle, n, X, t, x.inc, R, r, realOf(type))); break;
    case kRoutines + Largest: done = succeeded(cublasIamaxEx(handle, n, X, t, x.inc, R)); break;
    default: done = succeeded(cublasIaminEx(handle, n, X, t, x.inc, R));
  }
  if (!done) return;
  Number actual = result.download()[0] / scale;
  double tolerance = routine >= Largest ? 0
                                        : epsilonOf(type) * (n + 8) +
                                              (2 * epsilonOf(r) + epsilonOf(type) * sqrt(n)) * abs(wanted);
  if (!(abs(actual - wanted) <= tolerance))
    fail("routine %d gave %g, not %g", ex * kRoutines + routine, actual.real(), wanted.real());
}

// Complex symmetric matrices come only in full storage.
Shape anyMirrored(int variant) {
  if (variant == 3) return Shape::anyTriangle(Shape::Symmetric);
  return Shape::anyTriangle(isComplex(type) ? Shape::Hermitian : Shape::Symmetric, Shape::Storage(variant));
}

void multiplyVector(int index) {
  enum { Full, Banded, Packed, Symmetric, General, GeneralBand, Batched, Strided, kRoutines };
  int routine = index % kRoutines, batch = routine >= Batched ? between(1, 4) : 1;
  // The first rounds have matrices of several tiles. One is large enough to be tiled on any GPU.
  auto size = [&] {
    return index == General && type == CUDA_R_32F ? between(1500, 1600)
           : index < 2 * kRoutines && batch == 1  ? between(257, 300)
                                                  : anySize() + 1;
  };
  int rows = index == Full && type == CUDA_R_32F ? 800 : size(), columns = routine < General ? rows : size();
  Shape shape = routine < General ? anyMirrored(routine) : Shape{};
  if (routine == GeneralBand)
    shape = {Shape::General, Shape::Banded, false, false, between(0, 6), between(0, 6)};
  cublasOperation_t op = routine < General ? CUBLAS_OP_N : anyOperation();
  Matrix a({rows, columns, op, shape, batch});
  // NVIDIA's batched forms take positive increments only.
  auto increment = [&] { return routine >= Batched ? between(1, 3) : anyIncrement(); };
  Vector x(columns, increment(), batch), y(rows, increment(), batch);
  Scalar alpha, beta;
  for (int i = 0; i < rows && beta.value == 0.0; ++i) y(i) = NAN;
  int m = op ? columns : rows, n = op ? rows : columns, k = shape.below + shape.above;
  Pointer A = a.data(), X = x.data(), Y = y.data(), F = alpha.data(), G = beta.data();

  switch (routine) {
    case Full: CALL_PAIR(symv, hemv, shape.uplo(), n, F, A, a.ld, X, x.inc, G, Y, y.inc); break;
    case Banded: CALL_PAIR(sbmv, hbmv, shape.uplo(), n, k, F, A, a.ld, X, x.inc, G, Y, y.inc); break;
    case Packed: CALL_PAIR(spmv, hpmv, shape.uplo(), n, F, A, X, x.inc, G, Y, y.inc); break;
    case Symmetric: CALL(symv, shape.uplo(), n, F, A, a.ld, X, x.inc, G, Y, y.inc); break;
    case General: CALL(gemv, op, m, n, F, A, a.ld, X, x.inc, G, Y, y.inc); break;
    case GeneralBand:
      CALL(gbmv, op, m, n, shape.below, shape.above, F, A, a.ld, X, x.inc, G, Y, y.inc);
      break;
    case Batched:
      CALL(gemvBatched, op, m, n, F, a.members(), a.ld, x.pointers(batch, x.stride), x.inc, G,
           y.pointers(batch, y.stride), y.inc, batch);
      break;
    default:
      CALL(gemvStridedBatched, op, m, n, F, A, a.ld, a.stride, X, x.inc, x.stride, G, Y, y.inc, y.stride,
           batch);
  }
  for (int b = 0; b < batch; ++b)
    for (int i = 0; i < rows; ++i)
      y(i, b) = alpha.value * sumOf(columns, [&](int j) { return a(i, j, b) * x(j, b); }) +
                scaled(beta.value, y(i, b));
  y.check("y", toleranceFor(columns));
}

// Dividing by the triangle must undo multiplying by it.
void applyTriangle(int index) {
  Shape shape = Shape::anyTriangle(Shape::Triangular, Shape::Storage(index % 3));
  int n = index < 12 && index % 3 == 0 ? between(130, 300) : anySize(), k = shape.below + shape.above;
  cublasOperation_t op = anyOperation();
  Matrix a({n, n, op, shape});
  Vector x(n, anyIncrement());
  Pointer A = a.data(), X = x.data();
  std::vector<Number> original;
  for (int i = 0; i < n; ++i) original.push_back(x(i));

  shape.storage == Shape::Full     ? CALL(trmv, shape.uplo(), op, shape.diag(), n, A, a.ld, X, x.inc)
  : shape.storage == Shape::Banded ? CALL(tbmv, shape.uplo(), op, shape.diag(), n, k, A, a.ld, X, x.inc)
                                   : CALL(tpmv, shape.uplo(), op, shape.diag(), n, A, X, x.inc);
  for (int i = 0; i < n; ++i) x(i) = sumOf(n, [&](int j) { return a(i, j) * original[j]; });
  x.check("the product", toleranceFor(n));

  shape.storage == Shape::Full     ? CALL(trsv, shape.uplo(), op, shape.diag(), n, A, a.ld, X, x.inc)
  : shape.storage == Shape::Banded ? CALL(tbsv, shape.uplo(), op, shape.diag(), n, k, A, a.ld, X, x.inc)
                                   : CALL(tpsv, shape.uplo(), op, shape.diag(), n, A, X, x.inc);
  for (int i = 0; i < n; ++i) x(i) = original[i];
  x.check("the solution", toleranceFor(n));
}

void updateRank(int index) {
  enum { Full, Plain, Packed, Symmetric, kVariants };
  int variant = index % kVariants, m = index == Plain ? 400 : anySize(),
      n = variant != Plain ? m
          : index == Plain ? 450
                           : anySize();
  bool second = index / kVariants % 2;  // gerc, or an update by two vectors
  Shape shape = variant == Plain ? Shape{} : anyMirrored(variant);
  bool hermitian = shape.kind == Shape::Hermitian;
  Matrix a({m, n, CUBLAS_OP_N, shape});
  for (int i = 0; i < n && hermitian; ++i) a.stored(i, i).imag(0);
  Vector x(m, anyIncrement()), y(n, anyIncrement());
  Scalar alpha(hermitian && !second ? realOf(type) : type);
  Pointer A = a.data(), X = x.data(), Y = y.data(), F = alpha.data();

  switch (second ? kVariants + variant : variant) {
    case Plain: CALL_PAIR(ger, geru, m, n, F, X, x.inc, Y, y.inc, A, a.ld); break;
    case Full: CALL_PAIR(syr, her, shape.uplo(), n, F, X, x.inc, A, a.ld); break;
    case Packed: CALL_PAIR(spr, hpr, shape.uplo(), n, F, X, x.inc, A); break;
    case Symmetric: CALL(syr, shape.uplo(), n, F, X, x.inc, A, a.ld); break;
    case kVariants + Plain: CALL_PAIR(ger, gerc, m, n, F, X, x.inc, Y, y.inc, A, a.ld); break;
    case kVariants + Full: CALL_PAIR(syr2, her2, shape.uplo(), n, F, X, x.inc, Y, y.inc, A, a.ld); break;
    case kVariants + Packed: CALL_PAIR(spr2, hpr2, shape.uplo(), n, F, X, x.inc, Y, y.inc, A); break;
    default: CALL(syr2, shape.uplo(), n, F, X, x.inc, Y, y.inc, A, a.ld);
  }
  auto turned = [&](Number value) { return hermitian || (variant == Plain && second) ? conj(value) : value; };
  Vector& other = variant == Plain || second ? y : x;
  a.expect([&](int i, int j, int) {
    Number mirror = second && variant != Plain ? turned(alpha.value) * y(i) * turned(x(j)) : 0;
    return a(i, j) + alpha.value * x(i) * turned(other(j)) + mirror;
  });
  a.check("A", toleranceFor(4));
}

Family families[] = {{"change_vectors", 128, changeVectors},
                     {"reduce_vectors", 144, reduceVectors},
                     {"multiply_vector", 160, multiplyVector},
                     {"apply_triangle", 120, applyTriangle},
                     {"update_rank", 96, updateRank}};

}  // namespace
