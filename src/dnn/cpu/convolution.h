#pragma once

#include "dnn/convolution_problem.h"
#include "dnn/session.h"

namespace heddle::dnn {

// On the CPU device, by a CPU library. Returns false, with the output untouched, if none takes the problem.
bool convolveOnHost(const ConvolutionProblem& problem, const Session& session);

}  // namespace heddle::dnn
