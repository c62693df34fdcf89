#include "dnn/gpu/elementwise.h"
#include "dnn/gpu/map.h"

namespace heddle::dnn {
namespace {

template <class Real>
struct Curve {
  explicit Curve(Activation activation)
      : mode(activation.mode),
        propagatesNan(activation.propagatesNan),
        coefficient(mode == CUDNN_ACTIVATION_SWISH  ? activation.swishBeta
                    : mode == CUDNN_ACTIVATION_RELU ? NAN  // a ceiling that nothing reaches
                                                    : activation.coefficient) {}

  cudnnActivationMode_t mode;
  bool propagatesNan;
  Real coefficient;
};

template <class Real>
struct Height : Curve<Real> {
  using Curve<Real>::Curve;

  template <class Values>
  __device__ Values operator()(Values xs) const {
    Real k = this->coefficient;
    switch (this->mode) {
      case CUDNN_ACTIVATION_RELU:
      case CUDNN_ACTIVATION_CLIPPED_RELU:
        return each([&](Real x) { return this->propagatesNan && x != x ? x : fmin(fmax(x, Real(0)), k); },
                    xs);
      case CUDNN_ACTIVATION_SIGMOID: return each(sigmoid<Real>, xs);
      case CUDNN_ACTIVATION_TANH: return each([](Real x) { return tanh(x); }, xs);
      case CUDNN_ACTIVATION_ELU: return each([&](Real x) { return x > 0 ? x : k * expm1(x); }, xs);
      case CUDNN_ACTIVATION_SWISH: return xs * each(sigmoid<Real>, k * xs);
      default: return xs;
    }
  }
};

template <class Real>
struct Gradient : Curve<Real> {
  using Curve<Real>::Curve;

  template <class Values>
  __device__ Values operator()(Values point, Values dys) const {
    Real k = this->coefficient;
    switch (this->mode) {
      case CUDNN_ACTIVATION_RELU:
      case CUDNN_ACTIVATION_CLIPPED_RELU:
        return each([&](Real x, Real dy) { return x > 0 && !(x > k) ? dy : 0; }, point, dys);
      case CUDNN_ACTIVATION_SIGMOID: return dys * point * (1 - point);
      case CUDNN_ACTIVATION_TANH: return dys * (1 - point * point);
      case CUDNN_ACTIVATION_ELU: return dys * each([&](Real y) { return y >= 0 ? 1 : y + k; }, point);
      case CUDNN_ACTIVATION_SWISH: {
        Values gate = each(sigmoid<Real>, k * point);
        return dys * gate * (1 + k * point * (1 - gate));
      }
      default: return dys;
    }
  }
};

}  // namespace

void activate(Activation activation, const Tensor& x, const Tensor& y, Blend blend, cudaStream_t stream) {
  map<Height>(activation, blend, stream, y, x);
}

void activateBackward(Activation activation, const Tensor& point, const Tensor& dy, const Tensor& dx,
                      Blend blend, cudaStream_t stream) {
  map<Gradient>(activation, blend, stream, dx, point, dy);
}

}  // namespace heddle::dnn
