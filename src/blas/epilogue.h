// The end of a GEMM: from an element of A B to that of D.
#pragma once

#include "blas/elements.h"
#include "blas/gemm_problem.h"
#include "library/gelu.h"

namespace heddle::blas {

// W is the type in which the product is scaled.
template <class W>
class Finisher {
 public:
  HEDDLE_ANYWHERE Finisher(const GemmProblem& problem, int64_t member)
      : p_(problem),
        member_(member),
        alpha_(valueOf<W>(problem.alpha)),
        beta_(valueOf<W>(problem.beta)),
        c_(isZero(beta_) ? nullptr : problem.c.member(member)),
        d_(problem.d.member(member)) {}

  HEDDLE_ANYWHERE bool needsProduct() const { return !isZero(alpha_); }

  HEDDLE_ANYWHERE void operator()(int64_t row, int64_t column, W product) const {
    W value = alpha_ * product;
    if (c_) value = value + beta_ * load<W>(c_, p_.c.type, row + column * p_.c.ld);
    if constexpr (std::is_floating_point_v<W>) {
      if (const Matrix& bias = p_.epilogue.bias; bias.data)
        value += load<W>(bias.member(member_), bias.type, row);
      if (p_.epilogue.activation != Activation::None) value = activate(row, column, value);
    }
    store(d_, p_.d.type, row + column * p_.d.ld, value);
  }

 private:
  HEDDLE_ANYWHERE W activate(int64_t row, int64_t column, W value) const {
    const Matrix& aux = p_.epilogue.aux;
    int64_t index = member_ * aux.batchStride + row + column * aux.ld;
    auto* words = static_cast<uint32_t*>(aux.data);
    uint32_t bit = 1u << index % 32;
    switch (p_.epilogue.activation) {
      case Activation::Relu:
        // Other threads have the word's other bits.
        if (words && value > 0) __atomic_fetch_or(&words[index / 32], bit, __ATOMIC_RELAXED);
        if (words && !(value > 0)) __atomic_fetch_and(&words[index / 32], ~bit, __ATOMIC_RELAXED);
        return value < 0 ? 0 : value;
      case Activation::ReluGradient: return words[index / 32] & bit ? value : 0;
      case Activation::Gelu:
        if (aux.data) store(aux.data, aux.type, index, value);
        return library::Gelu<W>::value(value);
      default: return value * library::Gelu<W>::derivative(load<W>(aux.data, aux.type, index));
    }
  }

  const GemmProblem& p_;
  int64_t member_;
  W alpha_, beta_;
  const void* c_;
  void* d_;
};

}  // namespace heddle::blas
