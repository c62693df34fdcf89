// cuBLAS on seeded random shapes, strides, types and pointer modes, against sums in double precision.
// NVIDIA's compiler and library take this program too. Usage: random_shapes [SEED [ROUNDS [FAMILY]]]
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <complex>
#include <functional>
#include <string>
#include <vector>

using Number = std::complex<double>;
using Type = cudaDataType;

extern cublasHandle_t handle;
extern cudaStream_t stream;
extern Type type;  // of the case: one of BLAS's four, in turn
extern bool scalarsOnDevice;

struct Family {
  Family(const char* name, int cases, void (*run)(int index));
};

int between(int least, int most);
inline bool oneIn(int count) { return between(1, count) == 1; }
int anySize();  // mostly small, and sometimes 0
int anyIncrement();
cublasOperation_t anyOperation();

inline bool isComplex(Type t) { return t == CUDA_C_32F || t == CUDA_C_64F; }
inline Type realOf(Type t) { return t == CUDA_C_32F ? CUDA_R_32F : t == CUDA_C_64F ? CUDA_R_64F : t; }
int bytesOf(Type t);
double epsilonOf(Type t);
// For a sum of this many products of numbers near 1.
inline double toleranceFor(int terms, Type t = type) { return 2 * epsilonOf(t) * (terms + 8); }

// Adds to what a failure of this case prints.
void note(const char* pattern, ...) __attribute__((format(printf, 1, 2)));
void fail(const char* pattern, ...) __attribute__((format(printf, 1, 2)));
// Whether the call succeeded. NVIDIA's library alone may answer "not supported".
bool succeeded(cublasStatus_t status);

// Becomes any pointer.
struct Pointer {
  void* address;

  template <class T>
  operator T*() const {
    return static_cast<T*>(address);
  }
};

// Memory on the device, or the host, and what it is expected to hold. It starts as NaNs, with a margin of
// them.
class Array {
 public:
  Array(Type elements, size_t count, bool onHost = false, bool aligned = false);
  Array(const Array&) = delete;
  ~Array();

  Number& operator[](size_t index) { return expected_[margin_ + index]; }
  void randomize(size_t index, double scale = 1);

  // The first call uploads the expected values.
  Pointer data();
  Pointer pointers(int count, size_t stride);  // to each member of a batch
  std::vector<Number> download();
  void check(const char* name, double tolerance = 0);

  const Type elements;

 private:
  bool onHost_;
  size_t margin_;
  std::vector<Number> expected_;
  char* memory_ = nullptr;
  void** pointers_ = nullptr;
};

// A factor that is where the pointer mode says, and is often 0 or 1.
struct Scalar : Array {
  explicit Scalar(Type t = type);
  Scalar(Type t, Number given);

  Number value;
};

struct Vector : Array {
  Vector(int length, int increment, int batchCount = 1, Type t = type);

  Number& operator()(int i, int member = 0) {
    return (*this)[member * stride + (inc < 0 ? i + 1 - n : i) * inc];
  }

  int n, inc;
  long long stride;
};

struct Shape {
  enum Kind { General, Symmetric, Hermitian, Triangular } kind = General;
  enum Storage { Full, Banded, Packed } storage = Full;
  bool upper = false, unit = false;
  int below = 1 << 28, above = 1 << 28;

  static Shape anyTriangle(Kind kind, Storage storage = Full);
  bool holds(int i, int j) const { return i - j <= below && j - i <= above && !(unit && i == j); }
  cublasFillMode_t uplo() const { return upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER; }
  cublasDiagType_t diag() const { return unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT; }
};

struct Layout {
  int rows, columns;  // of the operand, after `operation`
  cublasOperation_t operation = CUBLAS_OP_N;
  Shape shape = {};
  int batchCount = 1;
  Type elements = type;
  bool aligned = false;  // as the fastest kernels need
};

// What the shape holds is random, and a triangle is well conditioned.
class Matrix : public Array {
 public:
  explicit Matrix(const Layout& layout);

  Number operator()(int row, int column, int member = 0);  // of the operand
  Number& stored(int i, int j, int member = 0);
  // Sets each stored element. It uploads first, so this is what the call should leave.
  void expect(const std::function<Number(int i, int j, int member)>& value);
  // For an operand that must not be read.
  void poison();
  Pointer members() { return pointers(layout_.batchCount, stride); }

  const int ld;
  const long long stride;

 private:
  Matrix(const Layout& layout, int leading, int columns);
  Matrix(const Layout& layout, int leading, long long apart, int);
  void forEachStored(const std::function<void(int, int, int)>& visit);

  Layout layout_;
};

// `factor` times `value`, which may be NaN if the factor is 0.
inline Number scaled(Number factor, Number value) { return factor == 0.0 ? 0.0 : factor * value; }

template <class Term>
Number sumOf(int count, Term term) {
  Number sum;
  for (int i = 0; i < count; ++i) sum += term(i);
  return sum;
}

// Calls the routine of the case's type.
#define CALL_NAMED(s, d, c, z, ...)                                                \
  (note("%s", #s), succeeded(type == CUDA_R_32F   ? cublas##s(handle, __VA_ARGS__) \
                             : type == CUDA_R_64F ? cublas##d(handle, __VA_ARGS__) \
                             : type == CUDA_C_32F ? cublas##c(handle, __VA_ARGS__) \
                                                  : cublas##z(handle, __VA_ARGS__)))
#define CALL_PAIR(real, complex, ...) CALL_NAMED(S##real, D##real, C##complex, Z##complex, __VA_ARGS__)
#define CALL(name, ...) CALL_PAIR(name, name, __VA_ARGS__)
