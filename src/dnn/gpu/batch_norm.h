// Sums over each channel of dense tensors that share a layout, and batch normalisation from them. The channel
// is the view's axis. Parameters and statistics are packed, and of realTypeOf(type).
#pragma once

#include "dnn/tensor.h"

namespace heddle::dnn {

struct Batch {
  cudnnDataType_t type;
  AxisView view;
  const void* x;
  double epsilon;
};

struct Statistics {
  void* mean;
  void* spread;  // the reciprocal of the deviation, unless isVariance
  bool isVariance = false;
};

// Either may be null.
struct RunningStatistics {
  void *mean = nullptr, *variance = nullptr;
  double factor = 0;
};

struct ParameterGradients {
  void *scale, *bias;
  Blend blend;
};

void measureBatch(const Batch& batch, Statistics statistics, RunningStatistics running, cudaStream_t stream);

void normalizeBatch(const Batch& batch, Statistics statistics, const void* scale, const void* bias, void* y,
                    Blend blend, cudaStream_t stream);

void normalizeBatchBackward(const Batch& batch, Statistics statistics, const void* scale, const void* dy,
                            void* dx, Blend blend, ParameterGradients gradients, cudaStream_t stream);

// `sums` is packed, and of `type`.
void sumChannels(cudnnDataType_t type, AxisView view, const void* x, void* sums, Blend blend,
                 cudaStream_t stream);

}  // namespace heddle::dnn
