// Level 3 but for GEMM, and batched LU.
#include "harness.h"

namespace {

cublasSideMode_t sideOf(bool left) { return left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT; }

// The first case of each routine is large enough to be shared among threads.
int sizeFor(int index, int routines) {
  return index < routines && type == CUDA_R_64F ? between(165, 190) : anySize();
}

Number productOf(Matrix& a, Matrix& b, bool left, int order, int i, int j, int member = 0) {
  return sumOf(order, [&](int l) {
    return left ? a(i, l, member) * b(l, j, member) : b(i, l, member) * a(l, j, member);
  });
}

void multiplyShaped(int index) {
  enum { Symmetric, Hermitian, Triangular, InPlace, kRoutines };
  int routine = index % kRoutines, m = sizeFor(index, kRoutines), n = sizeFor(index, kRoutines);
  bool left = oneIn(2);
  int order = left ? m : n;
  Shape shape = Shape::anyTriangle(routine >= Triangular  ? Shape::Triangular
                                   : routine == Hermitian ? Shape::Hermitian
                                                          : Shape::Symmetric);
  cublasOperation_t op = routine >= Triangular ? anyOperation() : CUBLAS_OP_N;
  Matrix a({order, order, op, shape}), b({m, n}), separate({m, n});
  Matrix& c = routine == InPlace ? b : separate;
  Scalar alpha, beta;
  Number kept = routine >= Triangular ? 0 : beta.value;
  if (kept == 0.0) separate.poison();
  Pointer A = a.data(), B = b.data(), C = c.data(), F = alpha.data(), G = beta.data();

  routine == Symmetric ? CALL(symm, sideOf(left), shape.uplo(), m, n, F, A, a.ld, B, b.ld, G, C, c.ld)
  : routine == Hermitian
      ? CALL_PAIR(symm, hemm, sideOf(left), shape.uplo(), m, n, F, A, a.ld, B, b.ld, G, C, c.ld)
      : CALL(trmm, sideOf(left), shape.uplo(), op, shape.diag(), m, n, F, A, a.ld, B, b.ld, C, c.ld);
  c.expect([&](int i, int j, int) {
    return alpha.value * productOf(a, b, left, order, i, j) + scaled(kept, c(i, j));
  });
  c.check("C", toleranceFor(order));
}

void updateRankK(int index) {
  enum { One, Two, Mixed, kRoutines };
  int routine = index % kRoutines, n = sizeFor(index, 2 * kRoutines), k = sizeFor(index, 2 * kRoutines);
  // Large enough to be split along the diagonal.
  if (index / 2 == 6 && type == CUDA_R_32F) n = 1100, k = 3;
  bool hermitian = isComplex(type) && index / kRoutines % 2;
  Shape shape = Shape::anyTriangle(hermitian ? Shape::Hermitian : Shape::Symmetric);
  cublasOperation_t op = oneIn(2) ? CUBLAS_OP_N : hermitian ? CUBLAS_OP_C : CUBLAS_OP_T;
  Matrix a({n, k, op}), b({n, k, op}), c({n, n, CUBLAS_OP_N, shape});
  Scalar alpha(hermitian && routine == One ? realOf(type) : type), beta(hermitian ? realOf(type) : type);
  for (int i = 0; i < n && hermitian; ++i) c.stored(i, i).imag(0);
  if (beta.value == 0.0) c.poison();
  Pointer A = a.data(), B = b.data(), C = c.data(), F = alpha.data(), G = beta.data();

  // Either transposition means the one that the routine has.
  if (op && oneIn(3)) op = op == CUBLAS_OP_T ? CUBLAS_OP_C : CUBLAS_OP_T;
  switch (hermitian ? kRoutines + routine : routine) {
    case One: CALL(syrk, shape.uplo(), op, n, k, F, A, a.ld, G, C, c.ld); break;
    case Two: CALL(syr2k, shape.uplo(), op, n, k, F, A, a.ld, B, b.ld, G, C, c.ld); break;
    case Mixed: CALL(syrkx, shape.uplo(), op, n, k, F, A, a.ld, B, b.ld, G, C, c.ld); break;
    case kRoutines + One: CALL_PAIR(syrk, herk, shape.uplo(), op, n, k, F, A, a.ld, G, C, c.ld); break;
    case kRoutines + Two:
      CALL_PAIR(syr2k, her2k, shape.uplo(), op, n, k, F, A, a.ld, B, b.ld, G, C, c.ld);
      break;
    default: CALL_PAIR(syrkx, herkx, shape.uplo(), op, n, k, F, A, a.ld, B, b.ld, G, C, c.ld);
  }
  auto turned = [&](Number value) { return hermitian ? conj(value) : value; };
  Matrix& other = routine == One ? a : b;
  auto term = [&](int i, int j) {
    return alpha.value * sumOf(k, [&](int l) { return a(i, l) * turned(other(j, l)); });
  };
  c.expect([&](int i, int j, int) {
    Number value = term(i, j) + (routine == Two ? turned(term(j, i)) : 0) + scaled(beta.value, c(i, j));
    return hermitian && i == j ? value.real() : value;
  });
  c.check("C", toleranceFor(2 * k));
}

// B starts as the product of A and a known X.
void solveTriangle(int index) {
  bool batched = index % 2, left = oneIn(2);
  int m = sizeFor(index, 1), n = sizeFor(index, 1), order = left ? m : n, batch = batched ? between(1, 4) : 1;
  Shape shape = Shape::anyTriangle(Shape::Triangular);
  cublasOperation_t op = anyOperation();
  Matrix a({order, order, op, shape, batch}), x({m, n, CUBLAS_OP_N, {}, batch}),
      b({m, n, CUBLAS_OP_N, {}, batch});
  for (int member = 0; member < batch; ++member)
    for (int j = 0; j < n; ++j)
      for (int i = 0; i < m; ++i) b.stored(i, j, member) = productOf(a, x, left, order, i, j, member);
  Scalar alpha;
  batched ? CALL(trsmBatched, sideOf(left), shape.uplo(), op, shape.diag(), m, n, alpha.data(), a.members(),
                 a.ld, b.members(), b.ld, batch)
          : CALL(trsm, sideOf(left), shape.uplo(), op, shape.diag(), m, n, alpha.data(), a.data(), a.ld,
                 b.data(), b.ld);
  b.expect([&](int i, int j, int member) { return alpha.value * x(i, j, member); });
  b.check("X", toleranceFor(2 * order));
}

void combineElements(int index) {
  enum { Sum, SumInPlace, Diagonal, Unpack, Pack, kRoutines };
  int routine = index % kRoutines, m = anySize(), n = routine >= Unpack ? m : anySize();
  if (routine >= Unpack) {
    Shape shape = Shape::anyTriangle(Shape::Symmetric), tight = shape;
    tight.storage = Shape::Packed;
    Matrix full({n, n, CUBLAS_OP_N, shape}), packed({n, n, CUBLAS_OP_N, tight});
    routine == Pack ? CALL(trttp, shape.uplo(), n, full.data(), full.ld, packed.data())
                    : CALL(tpttr, shape.uplo(), n, packed.data(), full.data(), full.ld);
    Matrix &from = routine == Pack ? full : packed, &to = routine == Pack ? packed : full;
    to.expect([&](int i, int j, int) { return from(i, j); });
    return to.check("the copy");
  }

  cublasOperation_t opA = routine == Sum ? anyOperation() : CUBLAS_OP_N, opB = anyOperation();
  Matrix a({m, n, opA}), b({m, n, opB}), separate({m, n});
  Matrix& c = routine == SumInPlace ? a : separate;
  if (routine == Diagonal) {
    bool left = oneIn(2);
    Vector x(left ? m : n, anyIncrement());
    CALL(dgmm, sideOf(left), m, n, a.data(), a.ld, x.data(), x.inc, c.data(), c.ld);
    c.expect([&](int i, int j, int) { return a(i, j) * x(left ? i : j); });
  } else {
    Scalar alpha, beta;
    if (beta.value == 0.0) b.poison();
    CALL(geam, opA, opB, m, n, alpha.data(), a.data(), a.ld, beta.data(), b.data(), b.ld, c.data(), c.ld);
    c.expect([&](int i, int j, int) { return alpha.value * a(i, j) + scaled(beta.value, b(i, j)); });
  }
  c.check("C", toleranceFor(2));
}

// Each matrix is a dominant diagonal with its rows rotated, so the pivots are known and its solutions
// accurate.
void factorize(int index) {
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
  bool pivoting = index % 3 != 2;
  int n = std::max(1, anySize()), columns = between(1, 9), batch = between(1, 5),
      rotation = pivoting ? between(0, n - 1) : 0;
  Matrix a({n, n, CUBLAS_OP_N, {}, batch}), original({n, n, CUBLAS_OP_N, {}, batch}),
      inverse({n, n, CUBLAS_OP_N, {}, batch});
  for (int member = 0; member < batch; ++member)
    for (int j = 0; j < n; ++j)
      for (int i = 0; i < n; ++i)
        original.stored(i, j, member) = a.stored(i, j, member) =
            i == (j + rotation) % n ? Number(2, isComplex(type)) : a(i, j, member) / 128.0;
  Array pivots(CUDA_R_32I, n * batch), info(CUDA_R_32I, batch);
  Pointer P = pivoting ? pivots.data() : Pointer{};
  info.data();
  for (int member = 0; member < batch; ++member) info[member] = 0;

  auto checkInverse = [&] {
    std::vector<Number> found = inverse.download();
    for (int member = 0; member < batch; ++member)
      for (int j = 0; j < n; ++j)
        for (int i = 0; i < n; ++i) {
          Number product = sumOf(n, [&](int l) {
            return original(i, l, member) * found[member * inverse.stride + l + j * inverse.ld];
          });
          if (!(abs(product - Number(i == j)) < toleranceFor(n)))
            return fail("the inverse is wrong at (%d, %d)", i, j);
        }
    info.check("info");
  };
  if (n <= 32 && index % 2) {
    CALL(matinvBatched, n, a.members(), a.ld, inverse.members(), inverse.ld, info.data(), batch);
    a.check("A", 1e-30);
    return checkInverse();
  }

  CALL(getrfBatched, n, a.members(), a.ld, P, info.data(), batch);
  info.check("info");
  a.data();
  for (int member = 0; member < batch; ++member)
    for (int step = 0; step < n; ++step) {
      int pivot = step;
      for (int i = step; i < n && pivoting; ++i)
        if (abs(a(i, step, member)) > abs(a(pivot, step, member))) pivot = i;
      pivots[member * n + step] = pivot + 1;
      for (int j = 0; j < n; ++j) std::swap(a.stored(step, j, member), a.stored(pivot, j, member));
      for (int i = step + 1; i < n; ++i) {
        Number factor = a.stored(i, step, member) /= a(step, step, member);
        for (int j = step + 1; j < n; ++j) a.stored(i, j, member) -= factor * a(step, j, member);
      }
    }
  a.check("LU", toleranceFor(n));
  if (pivoting) pivots.check("the pivots");

  cublasOperation_t op = anyOperation();
  Matrix x({n, columns, CUBLAS_OP_N, {}, batch}), b({n, columns, CUBLAS_OP_N, {}, batch});
  for (int member = 0; member < batch; ++member)
    for (int j = 0; j < columns; ++j)
      for (int i = 0; i < n; ++i)
        b.stored(i, j, member) = sumOf(n, [&](int l) {
          Number element = op ? original(l, i, member) : original(i, l, member);
          return (op == CUBLAS_OP_C ? conj(element) : element) * x(l, j, member);
        });
  int fault = 1;
  CALL(getrsBatched, op, n, columns, a.members(), a.ld, P, b.members(), b.ld, &fault, batch);
  if (fault) fail("getrs's info is %d", fault);
  b.expect([&](int i, int j, int member) { return x(i, j, member); });
  b.check("X", toleranceFor(n));

  CALL(getriBatched, n, a.members(), a.ld, P, inverse.members(), inverse.ld, info.data(), batch);
  checkInverse();
}

Family families[] = {{"multiply_shaped", 96, multiplyShaped},
                     {"update_rank_k", 120, updateRankK},
                     {"solve_triangle", 120, solveTriangle},
                     {"combine_elements", 100, combineElements},
                     {"factorize", 48, factorize}};

}  // namespace
