#include "dnn/gpu/elementwise.h"
#include "dnn/gpu/map.h"

namespace heddle::dnn {
namespace {

template <class Real>
struct Constant {
  explicit Constant(double constant) : value(constant) {}
  __device__ Real operator()() const { return value; }

  Real value;
};

template <class Real>
struct Identity {
  explicit Identity(std::nullptr_t) {}
  __device__ auto operator()(auto x) const { return x; }
};

template <class Real>
struct Combination {
  explicit Combination(Arithmetic arithmetic)
      : op(arithmetic.op),
        propagatesNan(arithmetic.propagatesNan),
        aFactor(arithmetic.aFactor),
        bFactor(arithmetic.bFactor) {}

  template <class Values>
  __device__ Values operator()(Values a, Values b) const {
    a *= aFactor;
    b *= bFactor;
    auto greater = [&](Values p, Values q) { return propagatesNan ? kMaxOrNan(p, q) : kMax(p, q); };
    switch (op) {
      case CUDNN_OP_TENSOR_ADD: return a + b;
      case CUDNN_OP_TENSOR_MUL: return a * b;
      case CUDNN_OP_TENSOR_MIN: return -greater(-a, -b);
      case CUDNN_OP_TENSOR_MAX: return greater(a, b);
      case CUDNN_OP_TENSOR_SQRT: return each([](Real x) { return sqrt(x); }, a);
      default: return 1 - a;
    }
  }

  cudnnOpTensorOp_t op;
  bool propagatesNan;
  Real aFactor, bFactor;
};

// Any type, as doubles. Integers round to nearest and saturate.
struct AnyElements : Elements<float> {
  using Elements::Elements;

  __device__ double operator[](int index) const {
    switch (type) {
      case CUDNN_DATA_DOUBLE: return at<double>(index);
      case CUDNN_DATA_INT32: return at<int32_t>(index);
      case CUDNN_DATA_INT8: return at<int8_t>(index);
      case CUDNN_DATA_UINT8: return at<uint8_t>(index);
      default: return Elements::operator[](index);
    }
  }

  __device__ void set(int index, double value) const {
    switch (type) {
      case CUDNN_DATA_DOUBLE: at<double>(index) = value; break;
      case CUDNN_DATA_INT32: at<int32_t>(index) = __double2int_rn(value); break;
      case CUDNN_DATA_INT8: at<int8_t>(index) = max(min(__double2int_rn(value), 127), -128); break;
      case CUDNN_DATA_UINT8: at<uint8_t>(index) = max(min(__double2int_rn(value), 255), 0); break;
      default: Elements::set(index, value);
    }
  }
};

// Without `x`, every input is 1.
__global__ void convert(const __grid_constant__ Walk walk, AnyElements x, AnyElements y,
                        Blender<double> blender) {
  if (threadIndex() >= walk.count) return;
  Walk::Offsets offsets = walk[threadIndex()];
  y.set(offsets.of[0], blender(x ? x[offsets.of[1]] : 1, [&] { return y[offsets.of[0]]; }));
}

void launchConvert(const Tensor& x, const Tensor& y, Blend blend, cudaStream_t stream) {
  Walk walk({&y, &x});
  library::launch(convert, threadsFor(walk.count, stream), walk, x, y, Blender<double>(blend));
}

}  // namespace

void fill(const Tensor& y, double value, cudaStream_t stream) {
  if (!isFloating(y.type)) return launchConvert(y.at(nullptr), y, {value}, stream);
  map<Constant>(value, {}, stream, y);
}

void transform(const Tensor& x, const Tensor& y, Blend blend, cudaStream_t stream) {
  if (!isFloating(x.type) || !isFloating(y.type) || realTypeOf(x.type) != realTypeOf(y.type))
    return launchConvert(x, y, blend, stream);
  map<Identity>(nullptr, blend, stream, y, x);
}

void combine(Arithmetic arithmetic, const Tensor& a, const Tensor& b, const Tensor& c, double beta,
             cudaStream_t stream) {
  map<Combination>(arithmetic, {1, beta}, stream, c, a, b);
}

}  // namespace heddle::dnn
