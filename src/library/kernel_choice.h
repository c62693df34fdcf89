#pragma once

namespace heddle::library {

enum class Kernels {
  Host,      // a CPU library, through host work
  Fastest,   // the tuned GPU kernels where one fits, else the portable ones
  Portable,  // the portable GPU kernels alone
};

// What HEDDLE_LIBRARY_KERNELS and the kind of device choose for this process. Throws a Failure for a bad
// value.
Kernels chosenKernels();

}  // namespace heddle::library
