// What convolveByKernels chooses among, besides the tuned products.
#pragma once

#include "dnn/gpu/direct_plan.h"

namespace heddle::dnn {

// The forward pass or the data gradient.
void sumDirectly(const ConvolutionProblem& problem, const DirectPlan& plan, cudaStream_t stream);
void sumFilterGradientDirectly(const ConvolutionProblem& problem, const DirectPlan& plan,
                               cudaStream_t stream);

// `windows` has y's positions, one after another in whole packs. Its channels are the elements of x under
// each of one output channel's weights, in their order in memory. The filter is packed.
void unfoldWindows(const ConvolutionProblem& problem, const Volume& windows, cudaStream_t stream);

}  // namespace heddle::dnn
