// Every copy and fill, in the most general form that the API has for it.
#pragma once

#include <cuda.h>

#include <cstddef>
#include <memory>

namespace heddle::cpu {

// Rows of bytes, divided into parts that are worth a thread each.
struct Extent {
  size_t rowBytes = 0, rows = 0, slices = 0;

  size_t bytes() const { return rowBytes * rows * slices; }
  size_t parts() const;

  // Calls visit(offset in the row, row, slice, bytes) for each piece of the part.
  template <class Visit>
  void forEachPiece(size_t part, Visit visit) const;
};

class Copy {
 public:
  struct Side {
    enum class Memory { Pageable, Host, Device };  // Host is pinned or managed

    Memory memory = Memory::Pageable;
    std::byte* start = nullptr;
    size_t rowPitch = 0, slicePitch = 0;
    std::shared_ptr<void> keeper;
    bool syncMemops = false;
  };

  // Throws if either side is out of bounds.
  explicit Copy(const CUDA_MEMCPY3D& description);

  const CUDA_MEMCPY3D& description() const { return description_; }
  const Side& to() const { return to_; }
  const Side& from() const { return from_; }
  const Extent& extent() const { return extent_; }
  size_t bytes() const { return extent_.bytes(); }
  size_t parts() const { return extent_.parts(); }
  void perform(size_t part) const;

  // Reads the source now, so that the caller may reuse it. False if that would take too much memory.
  bool stageSource();

 private:
  CUDA_MEMCPY3D description_;
  Side to_, from_;
  Extent extent_;
};

class Fill {
 public:
  // Throws if it is misaligned or out of bounds.
  explicit Fill(const CUDA_MEMSET_NODE_PARAMS& description);

  const CUDA_MEMSET_NODE_PARAMS& description() const { return description_; }
  // Whether the blocking calls return only once it is done.
  bool isSynchronous() const { return isSynchronous_; }
  const Extent& extent() const { return extent_; }
  size_t bytes() const { return extent_.bytes(); }
  size_t parts() const { return extent_.parts(); }
  void perform(size_t part) const;

 private:
  CUDA_MEMSET_NODE_PARAMS description_;
  Extent extent_;
  bool isSynchronous_ = false;
  std::shared_ptr<void> keeper_;
};

}  // namespace heddle::cpu
