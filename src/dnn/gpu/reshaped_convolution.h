// The tensor cores take 64 channels at a time. These turn a convolution with far fewer into one that fills
// them. Each returns false, with nothing queued, if the problem is not of its kind or no tuned kernel takes
// the result.
#pragma once

#include "dnn/convolution_problem.h"
#include "tiles/queue.h"

namespace heddle::dnn {

// For a network's first layer: the windows are written out, and become the channels of a 1x1 convolution.
bool queueUnfolded(const ConvolutionProblem& problem, tiles::Queue& queue);

// For small groups: several become one, whose filter has zeros between them.
bool queueWithMergedGroups(const ConvolutionProblem& problem, tiles::Queue& queue);

}  // namespace heddle::dnn
