#include "harness.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdarg>
#include <cstdio>
#include <cstring>

cublasHandle_t handle;
cudaStream_t stream;
Type type;
bool scalarsOnDevice;

namespace {

struct Entry {
  const char* name;
  int cases;
  void (*run)(int);
};

std::vector<Entry>& families() {
  static std::vector<Entry> all;
  return all;
}

uint64_t state;
std::string notes;
int failures, declined;

double anyFraction() {
  uint64_t z = state += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return (z >> 11) * 0x1p-53;
}

void encode(Type t, Number value, void* to) {
  double re = value.real();
  switch (t) {
    case CUDA_R_16F: *static_cast<__half*>(to) = __float2half(re); break;
    case CUDA_R_16BF: *static_cast<__nv_bfloat16*>(to) = __float2bfloat16(re); break;
    case CUDA_R_8I: *static_cast<int8_t*>(to) = std::isnan(re) ? 77 : re; break;
    case CUDA_R_32I: *static_cast<int*>(to) = std::isnan(re) ? 77 : re; break;
    case CUDA_R_32F: *static_cast<float*>(to) = re; break;
    case CUDA_R_64F: *static_cast<double*>(to) = re; break;
    case CUDA_C_32F: *static_cast<std::complex<float>*>(to) = value; break;
    default: *static_cast<Number*>(to) = value;
  }
}

Number decode(Type t, const void* from) {
  switch (t) {
    case CUDA_R_16F: return __half2float(*static_cast<const __half*>(from));
    case CUDA_R_16BF: return __bfloat162float(*static_cast<const __nv_bfloat16*>(from));
    case CUDA_R_8I: return *static_cast<const int8_t*>(from);
    case CUDA_R_32I: return *static_cast<const int*>(from);
    case CUDA_R_32F: return *static_cast<const float*>(from);
    case CUDA_R_64F: return *static_cast<const double*>(from);
    case CUDA_C_32F: return Number(*static_cast<const std::complex<float>*>(from));
    default: return *static_cast<const Number*>(from);
  }
}

Number rounded(Type t, Number value) {
  Number bits;
  encode(t, value, &bits);
  return decode(t, &bits);
}

// Through the stream, which does not wait for the default one.
void copy(void* to, const void* from, size_t bytes) {
  cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
  if (cudaError_t error = cudaStreamSynchronize(stream)) {
    fail("%s", cudaGetErrorString(error));
    exit(1);
  }
}

int leadingDimensionOf(const Layout& l) {
  int least = l.shape.storage == Shape::Banded ? l.shape.below + l.shape.above + 1
              : l.operation                    ? l.columns
                                               : l.rows;
  least = std::max(least, 1) + (oneIn(2) ? between(1, 5) : 0);
  return l.aligned ? (least + 15) / 16 * 16 : least;
}

}  // namespace

Family::Family(const char* name, int cases, void (*run)(int)) { families().push_back({name, cases, run}); }

int between(int least, int most) { return least + anyFraction() * (most - least + 1); }
int anySize() { return oneIn(25) ? 0 : oneIn(8) ? 1 : oneIn(4) ? between(33, 100) : between(2, 40); }
int anyIncrement() { return oneIn(2) ? 1 : between(1, 3) * (oneIn(2) ? 1 : -1); }
cublasOperation_t anyOperation() { return static_cast<cublasOperation_t>(between(0, 2)); }

int bytesOf(Type t) {
  if (isComplex(t)) return 2 * bytesOf(realOf(t));
  return t == CUDA_R_8I ? 1 : t == CUDA_R_16F || t == CUDA_R_16BF ? 2 : t == CUDA_R_64F ? 8 : 4;
}

double epsilonOf(Type t) {
  switch (realOf(t)) {
    case CUDA_R_16F: return 0x1p-11;
    case CUDA_R_16BF: return 0x1p-8;
    case CUDA_R_32F: return 0x1p-23;
    case CUDA_R_64F: return 0x1p-51;
    default: return 0;
  }
}

void note(const char* pattern, ...) {
  char text[200];
  va_list arguments;
  va_start(arguments, pattern);
  vsnprintf(text, sizeof text, pattern, arguments);
  va_end(arguments);
  notes += std::string(text) + "; ";
}

void fail(const char* pattern, ...) {
  ++failures;
  printf("FAILED %s", notes.c_str());
  va_list arguments;
  va_start(arguments, pattern);
  vprintf(pattern, arguments);
  va_end(arguments);
  puts("");
}

bool succeeded(cublasStatus_t status) {
#ifndef __HEDDLE__
  if (status == CUBLAS_STATUS_NOT_SUPPORTED) return ++declined, false;
#endif
  if (status) fail("%s", cublasGetStatusName(status));
  return !status;
}

Array::Array(Type t, size_t count, bool onHost, bool aligned)
    : elements(t),
      onHost_(onHost),
      margin_(aligned    ? 256 / bytesOf(t)
              : oneIn(3) ? 17
                         : 16),
      expected_(count + 2 * margin_, rounded(t, {NAN, NAN})) {}

Array::~Array() {
  onHost_ ? free(memory_) : void(cudaFree(memory_));
  cudaFree(pointers_);
}

void Array::randomize(size_t index, double scale) {
  if (epsilonOf(elements) == 0) scale *= elements == CUDA_R_8I ? 128 : 1000;
  double re = 2 * anyFraction() - 1, im = 2 * anyFraction() - 1;
  (*this)[index] = rounded(elements, Number(re, im) * scale);
}

Pointer Array::data() {
  size_t each = bytesOf(elements), bytes = expected_.size() * each;
  if (!memory_) {
    char* staged = static_cast<char*>(malloc(bytes));
    for (size_t i = 0; i < expected_.size(); ++i) encode(elements, expected_[i], staged + i * each);
    if (onHost_) {
      memory_ = staged;
    } else {
      cudaMalloc(&memory_, bytes);
      copy(memory_, staged, bytes);
      free(staged);
    }
  }
  return {memory_ + margin_ * each};
}

Pointer Array::pointers(int count, size_t stride) {
  std::vector<char*> list(count + 1, data());
  for (int i = 0; i < count; ++i) list[i] += i * stride * bytesOf(elements);
  if (!pointers_) cudaMalloc(&pointers_, list.size() * sizeof(char*));
  copy(pointers_, list.data(), list.size() * sizeof(char*));
  return {pointers_};
}

// From the first element, margin and all.
std::vector<Number> Array::download() {
  size_t each = bytesOf(elements), count = expected_.size();
  std::vector<char> bytes(count * each);
  data();
  onHost_ ? void(memcpy(bytes.data(), memory_, bytes.size())) : copy(bytes.data(), memory_, bytes.size());
  std::vector<Number> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = decode(elements, &bytes[(i + margin_) % count * each]);
  return values;
}

void Array::check(const char* name, double tolerance) {
  std::vector<Number> actual = download();
  for (size_t i = 0; i < actual.size(); ++i) {
    Number wanted = expected_[(i + margin_) % actual.size()], error = actual[i] - wanted;
    double allowed =
        tolerance ? tolerance + 2 * epsilonOf(elements) * (fabs(wanted.real()) + fabs(wanted.imag())) : 0;
    if (std::isnan(wanted.real()) ? !std::isnan(actual[i].real()) : !(std::norm(error) <= allowed * allowed))
      return fail("%s[%zu] is (%g, %g), not (%g, %g)", name, i, actual[i].real(), actual[i].imag(),
                  wanted.real(), wanted.imag());
  }
}

Scalar::Scalar(Type t, Number given) : Array(t, 1, !scalarsOnDevice, true), value(rounded(t, given)) {
  (*this)[0] = value;
  note("factor (%g, %g)", value.real(), value.imag());
}

Scalar::Scalar(Type t)
    : Scalar(t, oneIn(7) ? 0.0
                : oneIn(4)
                    ? 1.0
                    : Number{t == CUDA_R_32I ? between(-3, 3) : 3 * anyFraction() - 1.5, anyFraction()}) {}

Vector::Vector(int length, int increment, int batchCount, Type t)
    : Array(t, batchCount * (length * size_t(abs(increment)) + 4)),
      n(length),
      inc(increment),
      stride(n * abs(inc) + 4) {
  note("%d by %d", n, inc);
  for (int member = 0; member < batchCount; ++member)
    for (int i = 0; i < n; ++i) randomize(member * stride + i * abs(inc));
}

Shape Shape::anyTriangle(Kind kind, Storage storage) {
  Shape shape{kind, storage, oneIn(2), kind == Triangular && oneIn(2)};
  (shape.upper ? shape.below : shape.above) = 0;
  if (storage == Banded) (shape.upper ? shape.above : shape.below) = between(0, 9);
  return shape;
}

Matrix::Matrix(const Layout& l) : Matrix(l, leadingDimensionOf(l), l.operation ? l.rows : l.columns) {}

Matrix::Matrix(const Layout& l, int leading, int columns)
    : Matrix(l, leading,
             1ll * leading * columns + (oneIn(2)    ? 0
                                        : l.aligned ? 16
                                                    : 3),
             0) {}

Matrix::Matrix(const Layout& l, int leading, long long apart, int)
    : Array(l.elements, apart * l.batchCount, false, l.aligned), ld(leading), stride(apart), layout_(l) {
  const Shape& shape = l.shape;
  note("%d of %dx%d, type %d, ld %d, op %d, shape %d%d%d%d", l.batchCount, l.rows, l.columns, l.elements, ld,
       l.operation, shape.kind, shape.storage, shape.upper, shape.unit);
  bool triangle = shape.kind == Shape::Triangular;
  forEachStored([&](int i, int j, int member) {
    Number& element = stored(i, j, member);
    randomize(&element - &(*this)[0], triangle && i != j ? 1.0 / l.rows : 1);
    if (triangle && i == j) element = rounded(elements, element + (element.real() < 0 ? -1.0 : 1.0));
  });
}

void Matrix::forEachStored(const std::function<void(int, int, int)>& visit) {
  int rows = layout_.operation ? layout_.columns : layout_.rows,
      columns = layout_.rows + layout_.columns - rows;
  for (int member = 0; member < layout_.batchCount; ++member)
    for (int j = 0; j < columns; ++j)
      for (int i = 0; i < rows; ++i)
        if (layout_.shape.holds(i, j)) visit(i, j, member);
}

Number& Matrix::stored(int i, int j, int member) {
  const Shape& shape = layout_.shape;
  size_t index = i + size_t(j) * ld;
  if (shape.storage == Shape::Banded) index += shape.above - j;
  if (shape.storage == Shape::Packed)
    index = shape.upper ? i + j * (j + 1) / 2 : i - j + j * layout_.rows - j * (j - 1) / 2;
  return (*this)[member * stride + index];
}

Number Matrix::operator()(int row, int column, int member) {
  const Shape& shape = layout_.shape;
  int i = layout_.operation ? column : row, j = layout_.operation ? row : column;
  bool mirrored = shape.kind == Shape::Symmetric || shape.kind == Shape::Hermitian;
  Number value = shape.holds(i, j)               ? stored(i, j, member)
                 : mirrored && shape.holds(j, i) ? stored(j, i, member)
                                                 : Number(i == j);
  if (shape.kind == Shape::Hermitian) value = i == j ? value.real() : shape.holds(i, j) ? value : conj(value);
  return layout_.operation == CUBLAS_OP_C ? conj(value) : value;
}

void Matrix::expect(const std::function<Number(int, int, int)>& value) {
  data();
  std::vector<Number> results;
  forEachStored([&](int i, int j, int member) { results.push_back(value(i, j, member)); });
  auto next = results.begin();
  forEachStored([&](int i, int j, int member) { stored(i, j, member) = *next++; });
}

void Matrix::poison() {
  forEachStored([&](int i, int j, int member) { stored(i, j, member) = rounded(elements, {NAN, NAN}); });
}

int main(int count, char** words) {
  uint64_t seed = count > 1 ? atoi(words[1]) : 1;
  int rounds = count > 2 ? atoi(words[2]) : 1;
  if (!succeeded(cublasCreate(&handle))) return 1;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cublasSetStream(handle, stream);
  for (const Entry& family : families()) {
    if (count > 3 && strcmp(words[3], family.name) != 0) continue;
    int before = failures;
    declined = 0;
    for (int index = 0; index < rounds * family.cases && failures < before + 12; ++index) {
      constexpr Type kTypes[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
      state = seed << 32 | index;
      type = kTypes[index % 4];
      scalarsOnDevice = oneIn(3);
      cublasSetPointerMode(handle, scalarsOnDevice ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
      notes.clear();
      note("%s %d, %c, scalars on the %s", family.name, index, "SDCZ"[index % 4],
           scalarsOnDevice ? "device" : "host");
      family.run(index / 4);
    }
    printf("%s: %d cases, %d failures, %d declined\n", family.name, rounds * family.cases, failures - before,
           declined);
    fflush(stdout);
  }
  return failures != 0;
}
