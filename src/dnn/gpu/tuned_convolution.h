#pragma once

#include "dnn/convolution_problem.h"
#include "tiles/plan.h"

namespace heddle::dnn {

tiles::Engine engineFor(const ConvolutionProblem& problem, const tiles::Gpu& gpu);

// False, with nothing queued, if no tuned kernel takes the problem.
bool queueTunedConvolution(const ConvolutionProblem& problem, tiles::Queue& queue);

}  // namespace heddle::dnn
