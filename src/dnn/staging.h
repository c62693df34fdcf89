// Most kernels want dense operands in one layout. A tensor with other strides or another type passes through
// scratch memory.
#pragma once

#include "dnn/gpu/elementwise.h"
#include "library/scratch.h"

namespace heddle::dnn {

class StagedInput {
 public:
  StagedInput(const Tensor& tensor, const Tensor& layout, cudaStream_t stream)
      : copy_(tensor.hasLayoutOf(layout) ? 0 : layout.spanBytes(), stream),
        staged_(layout.at(copy_.data() ? copy_.data() : tensor.data)) {
    if (copy_.data()) transform(tensor, staged_, {}, stream);
  }

  const Tensor& tensor() const { return staged_; }
  const void* data() const { return staged_.data; }

 private:
  library::Scratch copy_;
  Tensor staged_;
};

// The kernel writes to data() with blend(); finish() then completes the output.
class StagedOutput {
 public:
  StagedOutput(const Tensor& tensor, const Tensor& layout, Blend blend, cudaStream_t stream,
               bool always = false)
      : copy_(tensor.hasLayoutOf(layout) && !always ? 0 : layout.spanBytes(), stream),
        staged_(layout.at(copy_.data() ? copy_.data() : tensor.data)),
        output_(tensor),
        blend_(blend),
        stream_(stream) {}

  void* data() const { return staged_.data; }
  Blend blend() const { return copy_.data() ? Blend{} : blend_; }

  void finish() const {
    if (copy_.data()) transform(staged_, output_, blend_, stream_);
  }

 private:
  library::Scratch copy_;
  Tensor staged_, output_;
  Blend blend_;
  cudaStream_t stream_;
};

}  // namespace heddle::dnn
