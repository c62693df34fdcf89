// Device memory for the work that is queued on a stream during this object's life. It is taken and given back
// in stream order, so neither waits for the device, and a stream capture can hold both. Light enough for .cu
// files.
#pragma once

#include <cuda_runtime_api.h>

namespace heddle::library {

class Scratch {
 public:
  // Aligned to 256 bytes, and not cleared. Null for 0 bytes. Throws a Failure.
  Scratch(size_t bytes, cudaStream_t stream);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  template <class T = void>
  T* data() const {
    return static_cast<T*>(data_);
  }

  void fill(unsigned char byte) const;

 private:
  void* data_ = nullptr;
  size_t bytes_;
  cudaStream_t stream_;
};

}  // namespace heddle::library
