#pragma once

#include "dnn/convolution_problem.h"
#include "tiles/queue.h"

namespace heddle::dnn {

// False, with nothing queued, if no tuned kernel takes the problem.
bool queueTunedConvolution(const ConvolutionProblem& problem, tiles::Queue& queue);

}  // namespace heddle::dnn
