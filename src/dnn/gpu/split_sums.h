// Where a kernel leaves sums whose terms are split over rows of blocks. For .cu files.
#pragma once

#include "dnn/gpu/elements.h"
#include "dnn/gpu/reduction.h"
#include "library/scratch.h"

namespace heddle::dnn {

// Each split has its own copy of the output, `splitStride` after the one before.
template <class Real>
struct SplitResults {
  // `offset` is in `volume`.
  __device__ void store(int offset, Real sum) const {
    elements.blend(blockIdx.y * splitStride + offset, sum, blender);
  }

  Volume volume;
  Elements<Real> elements;
  int splitStride;
  Blender<Real> blender;
};

// The kernel stores to results(); finish() then adds up the splits.
class SplitSums {
 public:
  SplitSums(const ConvolutionProblem& problem, int splits, cudaStream_t stream)
      : output_(Tensor::of(problem.output(), problem.type)),
        part_(output_.channelsFirst().as(realTypeOf(problem.type))),
        parts_(splits > 1 ? splits * part_.spanBytes() : 0, stream),
        blend_{problem.alpha, problem.beta},
        splits_(splits),
        stream_(stream) {
    part_.data = parts_.data();
  }

  template <class Real>
  SplitResults<Real> results() const {
    const Tensor& written = splits_ > 1 ? part_ : output_;
    return {written.volume(), written, part_.count(), Blender<Real>(splits_ > 1 ? Blend{} : blend_)};
  }

  void finish() const {
    if (splits_ > 1) reduce({}, part_.stacked(splits_), output_.stacked(1), blend_, stream_);
  }

 private:
  Tensor output_, part_;
  library::Scratch parts_;
  Blend blend_;
  int splits_;
  cudaStream_t stream_;
};

}  // namespace heddle::dnn
