// The descriptors of tensors and filters.
#include <climits>

#include "dnn/api/boundary.h"

namespace heddle::dnn {
namespace {

Tensor describeShape(cudnnDataType_t type, int rank, int leastRank, const int* sizes) {
  requireInRange(rank, leastRank, INT_MAX, "rank");
  requireSupport(rank <= kMostAxes, "`rank` is {}, but may be at most {}", rank, kMostAxes);
  Tensor tensor{dataTypeOf(type, "dataType"), rank};
  takeList(sizes, rank, 1, tensor.size, "sizes");
  double count = 1;
  for (int axis = 0; axis < rank; ++axis) count *= sizes[axis];
  if (count > INT_MAX) requireSupport(false, "{} is 2^31 elements or more", shapeText(tensor));
  return tensor;
}

Tensor describePacked(cudnnDataType_t type, cudnnTensorFormat_t format, int rank, int leastRank,
                      const int* sizes) {
  Tensor tensor = describeShape(type, rank, leastRank, sizes);
  if (enumerator(format, CUDNN_TENSOR_NCHW_VECT_C, "format") == CUDNN_TENSOR_NCHW_VECT_C) {
    require(!bytesOf(type), "`format` is CUDNN_TENSOR_NCHW_VECT_C, but `dataType` is no vector");
    library::unsupported("CUDNN_TENSOR_NCHW_VECT_C");
  }
  return format == CUDNN_TENSOR_NHWC ? tensor.channelsLast() : tensor.channelsFirst();
}

Tensor describeStrided(cudnnDataType_t type, int rank, const int* sizes, const int* strides) {
  Tensor tensor = describeShape(type, rank, 2, sizes);
  takeList(strides, rank, -INT_MAX, tensor.stride, "strides");
  require(!std::count(strides, strides + rank, 0), "`strides` has a 0");
  requireSupport(tensor.as(CUDNN_DATA_INT8).spanBytes() <= INT_MAX, "`strides` spans 2^31 elements or more");
  return tensor;
}

}  // namespace
}  // namespace heddle::dnn

using namespace heddle::dnn;

cudnnStatus_t cudnnCreateTensorDescriptor(cudnnTensorDescriptor_t* tensorDesc) {
  return kTensors.create(tensorDesc);
}

cudnnStatus_t cudnnDestroyTensorDescriptor(cudnnTensorDescriptor_t tensorDesc) {
  return kTensors.destroy(tensorDesc);
}

cudnnStatus_t cudnnSetTensor4dDescriptor(cudnnTensorDescriptor_t tensorDesc, cudnnTensorFormat_t format,
                                         cudnnDataType_t dataType, int n, int c, int h, int w) {
  const int sizes[] = {n, c, h, w};
  return entry([&] { kTensors(tensorDesc, "tensorDesc") = describePacked(dataType, format, 4, 4, sizes); });
}

cudnnStatus_t cudnnSetTensor4dDescriptorEx(cudnnTensorDescriptor_t tensorDesc, cudnnDataType_t dataType,
                                           int n, int c, int h, int w, int nStride, int cStride, int hStride,
                                           int wStride) {
  const int sizes[] = {n, c, h, w}, strides[] = {nStride, cStride, hStride, wStride};
  return entry([&] { kTensors(tensorDesc, "tensorDesc") = describeStrided(dataType, 4, sizes, strides); });
}

cudnnStatus_t cudnnSetTensorNdDescriptor(cudnnTensorDescriptor_t tensorDesc, cudnnDataType_t dataType,
                                         int rank, const int sizes[], const int strides[]) {
  return entry([&] { kTensors(tensorDesc, "tensorDesc") = describeStrided(dataType, rank, sizes, strides); });
}

cudnnStatus_t cudnnSetTensorNdDescriptorEx(cudnnTensorDescriptor_t tensorDesc, cudnnTensorFormat_t format,
                                           cudnnDataType_t dataType, int rank, const int sizes[]) {
  return entry(
      [&] { kTensors(tensorDesc, "tensorDesc") = describePacked(dataType, format, rank, 2, sizes); });
}

cudnnStatus_t cudnnGetTensor4dDescriptor(cudnnTensorDescriptor_t tensorDesc, cudnnDataType_t* dataType,
                                         int* n, int* c, int* h, int* w, int* nStride, int* cStride,
                                         int* hStride, int* wStride) {
  return entry([&] {
    const Tensor& tensor = kTensors(tensorDesc, "tensorDesc");
    give(dataType, tensor.type);
    giveEach({n, c, h, w}, tensor.size);
    giveEach({nStride, cStride, hStride, wStride}, tensor.stride);
  });
}

cudnnStatus_t cudnnGetTensorNdDescriptor(cudnnTensorDescriptor_t tensorDesc, int capacity,
                                         cudnnDataType_t* dataType, int* rank, int sizes[], int strides[]) {
  return entry([&] {
    const Tensor& tensor = kTensors(tensorDesc, "tensorDesc");
    give(dataType, tensor.type);
    give(rank, tensor.rank);
    capacity = std::min(capacity, tensor.rank);  // only here is spare room left alone
    giveList(sizes, capacity, tensor.size, tensor.rank);
    giveList(strides, capacity, tensor.stride, tensor.rank);
  });
}

cudnnStatus_t cudnnGetTensorSizeInBytes(cudnnTensorDescriptor_t tensorDesc, size_t* bytes) {
  return entry([&] {
    required(bytes, "bytes") =
        kTensors(tensorDesc, "tensorDesc").rank ? shapeOf(tensorDesc, "tensorDesc").spanBytes() : 0;
  });
}

cudnnStatus_t cudnnCreateFilterDescriptor(cudnnFilterDescriptor_t* filterDesc) {
  return kFilters.create(filterDesc);
}

cudnnStatus_t cudnnDestroyFilterDescriptor(cudnnFilterDescriptor_t filterDesc) {
  return kFilters.destroy(filterDesc);
}

cudnnStatus_t cudnnSetFilter4dDescriptor(cudnnFilterDescriptor_t filterDesc, cudnnDataType_t dataType,
                                         cudnnTensorFormat_t format, int k, int c, int h, int w) {
  const int sizes[] = {k, c, h, w};
  return entry(
      [&] { kFilters(filterDesc, "filterDesc") = {describePacked(dataType, format, 4, 4, sizes), format}; });
}

cudnnStatus_t cudnnSetFilterNdDescriptor(cudnnFilterDescriptor_t filterDesc, cudnnDataType_t dataType,
                                         cudnnTensorFormat_t format, int rank, const int sizes[]) {
  return entry([&] {
    kFilters(filterDesc, "filterDesc") = {describePacked(dataType, format, rank, 3, sizes), format};
  });
}

cudnnStatus_t cudnnGetFilter4dDescriptor(cudnnFilterDescriptor_t filterDesc, cudnnDataType_t* dataType,
                                         cudnnTensorFormat_t* format, int* k, int* c, int* h, int* w) {
  return entry([&] {
    const Filter& filter = kFilters(filterDesc, "filterDesc");
    give(dataType, filter.tensor.type);
    give(format, filter.format);
    giveEach({k, c, h, w}, filter.tensor.size);
  });
}

cudnnStatus_t cudnnGetFilterNdDescriptor(cudnnFilterDescriptor_t filterDesc, int capacity,
                                         cudnnDataType_t* dataType, cudnnTensorFormat_t* format, int* rank,
                                         int sizes[]) {
  return entry([&] {
    const Filter& filter = kFilters(filterDesc, "filterDesc");
    give(dataType, filter.tensor.type);
    give(format, filter.format);
    give(rank, filter.tensor.rank);
    giveList(sizes, capacity, filter.tensor.size, filter.tensor.rank);
  });
}

cudnnStatus_t cudnnGetFilterSizeInBytes(cudnnFilterDescriptor_t filterDesc, size_t* bytes) {
  return entry([&] { required(bytes, "bytes") = shapeOf(filterDesc, "filterDesc").spanBytes(); });
}
