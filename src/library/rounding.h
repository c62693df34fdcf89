#pragma once

namespace heddle::library {

// For a value that is not negative, however close to the greatest of its type.
template <class T>
constexpr T ceilDivide(T value, T unit) {
  return value / unit + (value % unit != 0);
}

template <class T>
constexpr T roundUp(T value, T unit) {
  return ceilDivide(value, unit) * unit;
}

}  // namespace heddle::library
