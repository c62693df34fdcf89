// Constructs plane rotations, on the host or in a kernel, wherever the operands are.
#pragma once

#include "blas/elements.h"
#include "blas/problems.h"

namespace heddle::blas {

template <class R>
HEDDLE_ANYWHERE void constructRotation(R& a, R& b, R& c, R& s) {
  bool aLeads = std::fabs(a) > std::fabs(b);
  R r = std::copysign(std::hypot(a, b), aLeads ? a : b);
  c = r == 0 ? 1 : a / r;
  s = r == 0 ? 0 : b / r;
  a = r;
  b = aLeads || r == 0 ? s : c != 0 ? 1 / c : 1;
}

// `a`, `b` and `s` point at complex numbers, which the host need not have aligned as such.
template <class R>
HEDDLE_ANYWHERE void constructComplexRotation(R* a, const R* b, R& c, R* s) {
  R size = std::hypot(a[0], a[1]), norm = std::hypot(size, std::hypot(b[0], b[1]));
  Complex<R> sine{1, 0}, r{b[0], b[1]};
  if (size != 0) {
    Complex<R> phase{a[0] / size, a[1] / size};
    sine = phase * Complex<R>{b[0] / norm, -b[1] / norm};
    r = {phase.re * norm, phase.im * norm};
  }
  c = size == 0 ? 0 : size / norm;
  s[0] = sine.re, s[1] = sine.im;
  a[0] = r.re, a[1] = r.im;
}

// The flag, param[0], says which elements of H are implied: none (-1), the diagonal (0), the others (1), or
// all (-2). The weights are kept between 2^-24 and 2^24 by scaling H's rows.
template <class R>
HEDDLE_ANYWHERE void constructModifiedRotation(R& d1, R& d2, R& x1, R y1, R* param) {
  R flag = -1, h11 = 0, h21 = 0, h12 = 0, h22 = 0;
  R p1 = d1 * x1, p2 = d2 * y1, q1 = p1 * x1, q2 = p2 * y1;
  bool xLeads = std::fabs(q1) > std::fabs(q2);
  if (d1 >= 0 && p2 == 0) return void(param[0] = -2);
  if (d1 < 0 || (!xLeads && q2 < 0)) {
    d1 = d2 = x1 = 0;
  } else if (xLeads) {
    flag = 0, h11 = 1, h21 = -y1 / x1, h12 = p2 / p1, h22 = 1;
    R growth = 1 - h12 * h21;
    d1 /= growth, d2 /= growth, x1 *= growth;
  } else {
    flag = 1, h11 = p1 / p2, h21 = -1, h12 = 1, h22 = x1 / y1;
    R growth = 1 + h11 * h22, former = d1;
    d1 = d2 / growth, d2 = former / growth, x1 = y1 * growth;
  }

  auto rescale = [&](R& weight) {
    R scale = 1;
    while (weight != 0 && std::isfinite(weight) &&
           (std::fabs(weight) <= 0x1p-24 || std::fabs(weight) >= 0x1p24)) {
      R step = std::fabs(weight) < 1 ? 0x1p-12 : 0x1p12;
      flag = -1, weight /= step * step, scale *= step;
    }
    return scale;
  };
  R top = rescale(d1), bottom = rescale(d2);
  x1 *= top;
  param[0] = flag;
  if (flag != 0) param[1] = h11 * top, param[4] = h22 * bottom;
  if (flag != 1) param[2] = h21 * bottom, param[3] = h12 * top;
}

template <class R>
HEDDLE_ANYWHERE void construct(const Givens& problem) {
  auto at = [&](int index) { return static_cast<R*>(problem.operands[index]); };
  if (problem.modified)
    constructModifiedRotation(*at(0), *at(1), *at(2), *at(3), at(4));
  else if (isComplex(problem.type))
    constructComplexRotation(at(0), at(1), *at(2), at(3));
  else
    constructRotation(*at(0), *at(1), *at(2), *at(3));
}

}  // namespace heddle::blas
