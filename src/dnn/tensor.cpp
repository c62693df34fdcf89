#include "dnn/tensor.h"

#include <algorithm>
#include <cstdlib>

namespace heddle::dnn {

int bytesOf(cudnnDataType_t type) {
  switch (type) {
    case CUDNN_DATA_DOUBLE: return 8;
    case CUDNN_DATA_FLOAT:
    case CUDNN_DATA_INT32: return 4;
    case CUDNN_DATA_HALF:
    case CUDNN_DATA_BFLOAT16: return 2;
    case CUDNN_DATA_INT8:
    case CUDNN_DATA_UINT8: return 1;
    default: return 0;
  }
}

bool isFloating(cudnnDataType_t type) { return bytesOf(type) > 1 && type != CUDNN_DATA_INT32; }

Tensor Tensor::rowMajor(cudnnDataType_t type, std::initializer_list<int> sizes, const void* data) {
  Tensor tensor{type};
  for (int size : sizes) tensor.size[tensor.rank++] = size;
  return tensor.channelsFirst().at(data);
}

Tensor Tensor::of(const Volume& volume, cudnnDataType_t type) {
  Tensor tensor{type, 5};
  std::copy_n(volume.size, 5, tensor.size);
  std::copy_n(volume.stride, 5, tensor.stride);
  return tensor.at(volume.data);
}

int Tensor::count() const {
  int product = 1;
  for (int axis = 0; axis < rank; ++axis) product *= size[axis];
  return product;
}

size_t Tensor::spanBytes() const {
  size_t elements = rank ? 1 : 0;
  for (int axis = 0; axis < rank; ++axis) elements += (size[axis] - size_t{1}) * std::abs(stride[axis]);
  return elements * bytesOf(type);
}

bool Tensor::isDense() const {
  for (int covered = 1, total = count(); covered < total;) {
    int axis = 0;
    while (axis < rank && (size[axis] == 1 || stride[axis] != covered)) ++axis;
    if (axis == rank) return false;
    covered *= size[axis];
  }
  return true;
}

bool Tensor::hasShapeOf(const Tensor& other) const {
  return rank == other.rank && std::equal(size, size + rank, other.size);
}

bool Tensor::hasLayoutOf(const Tensor& other) const {
  for (int axis = 0; axis < rank; ++axis)
    if (size[axis] > 1 && stride[axis] != other.stride[axis]) return false;
  return type == other.type;
}

Tensor Tensor::channelsFirst() const {
  Tensor packed = *this;
  for (int axis = rank - 1, next = 1; axis >= 0; next *= size[axis--]) packed.stride[axis] = next;
  return packed;
}

Tensor Tensor::channelsLast() const {
  Tensor packed = channelsFirst();
  for (int axis = 2; axis < rank; ++axis) packed.stride[axis] *= size[1];
  packed.stride[1] = 1;
  return packed;
}

Tensor Tensor::at(const void* address) const {
  Tensor moved = *this;
  moved.data = const_cast<void*>(address);
  return moved;
}

Tensor Tensor::as(cudnnDataType_t otherType) const {
  Tensor converted = *this;
  converted.type = otherType;
  return converted;
}

Tensor Tensor::stacked(int copies) const {
  Tensor stack{type, rank + 1, {copies}, {count()}, data};
  std::copy_n(size, rank, stack.size + 1);
  std::copy_n(stride, rank, stack.stride + 1);
  return stack;
}

Volume Tensor::volume() const {
  Volume volume{data, {1, 1, 1, 1, 1}, {1, 1, 1, 1, 1}};
  for (int axis = 0; axis < rank; ++axis) {
    int place = axis < 2 ? axis : axis + 5 - rank;
    volume.size[place] = size[axis];
    volume.stride[place] = stride[axis];
  }
  return volume;
}

AxisView AxisView::around(const Tensor& dense, int axis) {
  int size = dense.size[axis], inner = size > 1 ? dense.stride[axis] : dense.count();
  return {dense.count() / size / inner, size, inner};
}

void* advance(const void* data, cudnnDataType_t type, int64_t elements) {
  return data ? static_cast<char*>(const_cast<void*>(data)) + elements * bytesOf(type) : nullptr;
}

Volume flip(Volume filter, cudnnDataType_t type) {
  for (Axis axis : {kD, kH, kW}) {
    filter.data = advance(filter.data, type, (filter.size[axis] - 1) * filter.stride[axis]);
    filter.stride[axis] *= -1;
  }
  return filter;
}

}  // namespace heddle::dnn
