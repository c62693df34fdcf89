// What the descriptors of pooling and convolution share: a window that slides over the spatial axes.
#pragma once

#include <climits>

#include "dnn/api/boundary.h"

namespace heddle::dnn {

struct Sliding {
  static constexpr int kMostRank = kMostAxes - 2;

  int rank = 0;
  int padding[kMostRank] = {}, stride[kMostRank] = {};

  static Sliding describe(int rank, const int* padding, const int* stride) {
    requireInRange(rank, 1, INT_MAX, "rank");
    requireSupport(rank <= kMostRank, "`rank` is {}, but may be at most {}", rank, kMostRank);
    Sliding sliding{rank};
    takeList(padding, rank, 0, sliding.padding, "padding");
    takeList(stride, rank, 1, sliding.stride, "stride");
    return sliding;
  }

  void requireRankOf(const Tensor& tensor, const char* name) const {
    require(rank > 0, "`{}` has not been set", name);
    require(tensor.rank == rank + 2, "`{}` has {} axes, but `{}` is for {}", tensor.name, tensor.rank, name,
            rank + 2);
  }

  // How many places a window of this extent takes along a spatial axis of x.
  int placesAlong(const Tensor& x, int axis, int64_t extent) const {
    int64_t padded = x.size[2 + axis] + int64_t{2} * padding[axis];
    require(extent <= padded, "the window spans {}, but axis {} of `{}` has only {} with its padding", extent,
            2 + axis, x.name, padded);
    requireSupport(padded <= INT_MAX, "axis {} of `{}` has 2^31 elements or more with its padding", 2 + axis,
                   x.name);
    return static_cast<int>((padded - extent) / stride[axis] + 1);
  }

  // A value for each of the window's axes becomes one for each of D, H and W.
  void spread(const int* values, int forMissing, int (&output)[3]) const {
    requireSupport(rank <= 3, "the window has {} axes, but may have at most 3", rank);
    std::copy_n(values, rank, std::fill_n(output, 3 - rank, forMissing));
  }
};

inline void giveSizes(const Tensor& output, int rank, int* sizes) {
  require(rank == output.rank, "the output has {} axes, not {}", output.rank, rank);
  std::copy_n(output.size, rank, &required(sizes, "sizes"));
}

inline void giveImageSizes(const Tensor& output, std::initializer_list<int*> nchw) {
  int sizes[4];
  giveSizes(output, 4, sizes);
  giveEach(nchw, sizes);
}

}  // namespace heddle::dnn
