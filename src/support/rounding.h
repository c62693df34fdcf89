// Rounding of whole numbers that are not negative. Light enough for .cu files.
#pragma once

#include <type_traits>

namespace heddle {

// Right however close `value` is to the greatest of its type.
template <class T>
constexpr T ceilDivide(T value, std::type_identity_t<T> unit) {
  return value / unit + (value % unit != 0);
}

template <class T>
constexpr T roundUp(T value, std::type_identity_t<T> unit) {
  return ceilDivide(value, unit) * unit;
}

}  // namespace heddle
