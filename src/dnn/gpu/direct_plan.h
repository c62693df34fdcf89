// A 2D convolution whose groups have few channels is bound by memory, and too thin for a matrix product. So
// it is summed directly: a thread takes a run of outputs down one column, whose windows share most of their
// inputs.
#pragma once

#include <optional>

#include "dnn/gpu/plans.h"

namespace heddle::dnn {

constexpr int kRunOutputs = 8;
constexpr int kTapsAtOnce = 3;
constexpr int kDirectLanes = 4;

// The output channels of a thread.
enum class DirectLanes {
  One,
  Packed,   // kDirectLanes groups of one channel each, which are one access
  OfGroup,  // kDirectLanes channels of one group, which share their inputs
};

// Along one axis, output `output + i * outputStep` is the sum over j below `taps` of tap `tap + j * tapStep`
// times input `input + (i * stride + j) * inputStep`. Going backward, the stride here is 1.
struct Run {
  int output, outputStep, input, inputStep, tap, tapStep, taps;
};

// Divides an axis of the output into runs. Outputs share inputs if they are a dilation apart, or in a data
// gradient a stride, so each remainder of that is a phase with runs of its own.
class Sweep {
 public:
  Sweep(const ConvolutionProblem& problem, Axis axis, int runOutputs);

  __host__ __device__ const Divisor& runs() const { return runs_; }

  template <int kOutputs>
  __host__ __device__ Run run(int index) const {
    int step = phases_.value(), output = index;
    if constexpr (kOutputs > 1) {
      auto [block, phase] = phases_.divide(index);
      output = phase + block * kOutputs * step;
    }
    if (!backward_) return {output, step, output * stride_ - padding_, step, 0, 1, taps_};
    if (stride_ == 1)
      return {output, step, output + padding_ - (taps_ - 1) * step, step, taps_ - 1, -1, taps_};
    auto [last, firstTap] = phases_.divide(output + padding_);
    int taps = phases_.divide(taps_ - firstTap + step - 1).quotient;
    return {output, step, last - (taps - 1), 1, firstTap + (taps - 1) * step, -step, taps};
  }

 private:
  bool backward_;
  int stride_, padding_, taps_;
  Divisor phases_, runs_;
};

// In the data gradient, the input is dy and the output dx. In the filter's, they are x and dy.
struct DirectPlan {
  DirectLanes lanes;
  Volume input, output, filter;
  Sweep down, across;
  int stride;  // down, as a Run means it
  int groupInputs;
  Divisor groupOutputs;
  Divisor units;  // the output's channels, counted by what a thread takes
  int positions;  // runs in all the images
  int filterGroupStride, filterOutputStride, filterInputStride;
};

// Nothing if the direct kernels do not take the problem.
std::optional<DirectPlan> planDirect(const ConvolutionProblem& problem);

}  // namespace heddle::dnn
