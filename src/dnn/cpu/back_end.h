// What the shared object that calls oneDNN offers.
#pragma once

#include <memory>

#include "dnn/convolution_problem.h"

namespace heddle::dnn {

// A convolution of floats, on the calling thread alone. It ignores `flipped`, `alpha` and `beta`.
class HostConvolution {
 public:
  virtual ~HostConvolution() = default;

  virtual size_t scratchBytes() const = 0;
  // With `sameFilter`, the scratch memory is as the last run left it, and the filter is an unchanged input.
  virtual void run(void* x, void* w, void* y, char* scratch, bool sameFilter) const = 0;
};

struct HostBackEnd {
  // For the problem's pass and geometry. Null if oneDNN has nothing for it.
  std::shared_ptr<const HostConvolution> (*prepare)(const ConvolutionProblem& problem);
};

}  // namespace heddle::dnn
