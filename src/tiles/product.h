// The one computation behind the tuned kernels, a matrix product whose left operand may be a convolution's
// windows: output[row][column] = sum over passes and depth of left[row][depth] * right[column][depth].
#pragma once

#include <cstdint>

#include "library/divisor.h"
#include "support/rounding.h"

namespace heddle::tiles {

// Tf32 is stored as a float, and multiplied with a 10-bit fraction.
enum class Type : uint8_t { Half, Bfloat16, Tf32, Float, Double };

__host__ __device__ constexpr int bytesOf(Type type) {
  return type == Type::Double ? 8 : type == Type::Half || type == Type::Bfloat16 ? 2 : 4;
}

// A stack of matrices. A line is a row of the left operand, or a column of the right one. Strides count
// elements.
struct Matrices {
  const void* data = nullptr;
  int lines = 0, depth = 0, planes = 1;
  int64_t lineStride = 0, depthStride = 0, planeStride = 0;
  bool listed = false;  // `data` is a device array with a pointer to each plane

  Matrices transposed() const {
    return {data, depth, lines, planes, depthStride, lineStride, planeStride, listed};
  }
};

struct Extent {
  int height = 1, width = 1;
};

// The plane that a batch reads in pass (y, x).
struct PlaneChoice {
  int first = 0, perBatch = 0, perY = 0, perX = 0;
};

struct Operand {
  Matrices matrices;
  PlaneChoice plane;
  // Each batch starts this much further on in the matrices. Only products with windows have these.
  int linesPerBatch = 0, depthPerBatch = 0;
};

// Reads the left operand as images: planes of `image` pixels (its lines) by channels (its depth).
// A position is one of `positions` in one image, and tap (y, x) of its window is the pixel
// `origin + position * stride + (y, x) * dilation`, or zero outside the image.
struct Windows {
  enum class Role : uint8_t {
    None,
    Rows,   // a row is a position, a pass is a tap, and the depth is the channels
    Depth,  // a row is a tap and a channel, and the depth is the positions, `Product::depth` in each pass
  };

  Role role = Role::None;
  Extent image, positions, taps, origin{0, 0}, stride, dilation;

  // From the image's last pixel to the corner of the last window.
  Extent overhang() const {
    return {origin.height + (positions.height - 1) * stride.height - (image.height - 1),
            origin.width + (positions.width - 1) * stride.width - (image.width - 1)};
  }
};

// Where element [row][column] of a batch lies. A row is (outer, middle, inner): an image's position, or a
// filter's tap and channel.
struct Layout {
  Divisor middle, inner;
  int innerLimit = 1;  // rows from here to `inner` are padding
  int64_t outerStride = 0, middleStride = 0, innerStride = 0, columnStride = 0, batchStride = 0;
  bool listed = false;  // as for Matrices

  static Layout matrix(int64_t rowStride, int64_t columnStride, int64_t batchStride = 0) {
    return {.outerStride = rowStride, .columnStride = columnStride, .batchStride = batchStride};
  }
  bool isMatrix() const { return middle.value() == 1 && inner.value() == 1; }
};

struct Tensor {
  void* data = nullptr;
  Type type = Type::Float;
  Layout layout;
};

struct Scalar {
  double value = 0;
  const void* pointer = nullptr;  // on the device, and then in place of `value`
  Type type = Type::Float;
};

enum class Activation : uint8_t { None, Relu, Gelu };

// result = activation(alpha * product + beta * addend + bias). The addend is not read if beta is zero.
struct Output {
  Tensor result, addend, bias;
  Scalar alpha{1}, beta;
  Activation activation = Activation::None;
};

struct Product {
  Type type = Type::Float;
  int rows = 0, columns = 0, depth = 0, batches = 1;
  Extent passes;
  Operand left, right;
  Windows windows;
  Output output;

  bool hasWindows() const { return windows.role != Windows::Role::None; }
};

}  // namespace heddle::tiles
