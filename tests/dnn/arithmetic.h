// Copying, combining and reducing tensors.
#pragma once

#include "harness.h"

inline Sizes partOf(Sizes sizes) {
  for (int& size : sizes) size = oneIn(2) ? 1 : size;
  return told("part", sizes);
}

inline void checkArithmetic() {
  cudnnDataType_t type = anyType();
  Layout layout = anyLayout();
  Sizes sizes = anyImages(), part = partOf(sizes);
  Array a(type, sizes, layout, 0.25, 2), b(type, part, layout), sum(type, sizes, layout),
      combined(type, sizes, layout);
  Array copy(againstNvidia || !oneIn(3) ? type : anyType(), sizes, anyLayout());
  Values spread;
  forEach(sizes, [&](int, const Sizes& at) { spread.push_back(b.values[indexOf(part, at)]); });

  Blend ofCopy({&copy}), blend({&sum, &combined});
  submit([&] { return cudnnTransformTensor(handle, ofCopy.alpha, BOTH(a), ofCopy.beta, BOTH(copy)); });
  ofCopy.expect("the copy", copy, a.values);
  submit([&] { return cudnnAddTensor(handle, blend.alpha, BOTH(b), blend.beta, BOTH(sum)); });
  blend.expect("the sum", sum, spread);

  submit([&] { return cudnnSetTensor(handle, BOTH(sum), Factor(type, 1.5)); });
  submit([&] { return cudnnScaleTensor(handle, BOTH(sum), Factor(type, -2)); });
  compare("the scaled constant", sum.read(), Values(spread.size(), -3), 0);

  if (!againstNvidia) {
    // Through 8-bit integers, which round and saturate.
    DESCRIPTOR(Tensor) bytes;
    Memory memory(spread.size());
    OK(cudnnSetTensorNdDescriptorEx(bytes, CUDNN_TENSOR_NHWC, CUDNN_DATA_INT8, sizes.size(), sizes.data()));
    OK(cudnnTransformTensor(handle, Factor(CUDNN_DATA_INT8, -128), BOTH(a), Factor(CUDNN_DATA_INT8, 0), bytes,
                            memory.data));
    OK(cudnnTransformTensor(handle, Factor(type, 1), bytes, memory.data, Factor(type, 0), BOTH(sum)));
    Values rounded = a.values;
    for (double& value : rounded) value = std::max(std::rint(-128 * value), -128.);
    compare("the integers", sum.read(), rounded, 0);
  }

  auto op = told("op", cudnnOpTensorOp_t(between(0, 5)));
  DESCRIPTOR(OpTensor) operation;
  OK(cudnnSetOpTensorDescriptor(operation, op, realTypeOf(type),
                                oneOf({CUDNN_NOT_PROPAGATE_NAN, CUDNN_PROPAGATE_NAN})));
  Factor aFactor(type, 0.5), bFactor(type, -1.5);
  Values expected;
  for (size_t i = 0; i < spread.size(); ++i) {
    double p = aFactor.value * a.values[i], q = bFactor.value * spread[i];
    const double results[] = {p + q, p * q, std::min(p, q), std::max(p, q), sqrt(p), 1 - p};
    expected.push_back(results[op] / blend.alpha.value);
  }
  submit([&] {
    return cudnnOpTensor(handle, operation, aFactor, BOTH(a), bFactor, BOTH(b), blend.beta, BOTH(combined));
  });
  blend.expect("the combination", combined, expected);
}

inline void checkReduction() {
  cudnnDataType_t type = anyType();
  Layout layout = anyLayout();
  auto op = told("op", cudnnReduceTensorOp_t(between(0, 8)));
  bool multiplies = op == CUDNN_REDUCE_TENSOR_MUL || op == CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS;
  bool compares = op >= CUDNN_REDUCE_TENSOR_MIN && op <= CUDNN_REDUCE_TENSOR_AMAX,
       wantsIndices = told("indices", compares && !oneIn(3));
  Sizes sizes = oneIn(4) && !multiplies ? told("sizes", Sizes{9, 4, 40, 33}) : anyImages(),
        part = partOf(sizes), reduced = sizes;
  for (size_t axis = 0; axis < sizes.size(); ++axis) reduced[axis] /= part[axis];
  Array a(type, sizes, layout, multiplies ? 0.98 : -1, multiplies ? 1.02 : 1), c(type, part, layout);
  if (multiplies) a.values[0] = 0, a.write(a.values);

  std::vector<Values> rows(countOf(part));
  forEach(sizes, [&](int i, const Sizes& at) { rows[indexOf(part, at)].push_back(a.values[i]); });
  Values expected, places;
  for (Values& row : rows) {
    for (double& x : row) {
      const double terms[] = {x, x, -x, x, std::abs(x), x / row.size(), std::abs(x), x * x, x == 0 ? 1 : x};
      x = terms[op];
    }
    auto greatest = std::max_element(row.begin(), row.end());
    double total = compares     ? *greatest
                   : multiplies ? std::accumulate(row.begin(), row.end(), 1., std::multiplies<>())
                                : std::accumulate(row.begin(), row.end(), 0.);
    expected.push_back(op == CUDNN_REDUCE_TENSOR_MIN     ? -total
                       : op == CUDNN_REDUCE_TENSOR_NORM2 ? sqrt(total)
                                                         : total);
    places.push_back(greatest - row.begin());
  }

  DESCRIPTOR(ReduceTensor) reduction;
  OK(cudnnSetReduceTensorDescriptor(reduction, op, realTypeOf(type), CUDNN_NOT_PROPAGATE_NAN,
                                    cudnnReduceTensorIndices_t(wantsIndices), CUDNN_32BIT_INDICES));
  size_t indicesBytes, workBytes;
  OK(cudnnGetReductionIndicesSize(handle, reduction, a.descriptor, c.descriptor, &indicesBytes));
  OK(cudnnGetReductionWorkspaceSize(handle, reduction, a.descriptor, c.descriptor, &workBytes));
  Memory indices(indicesBytes), work(workBytes);
  Blend blend({&c});
  submit([&] {
    return cudnnReduceTensor(handle, reduction, indices.data, indicesBytes, work.data, workBytes, blend.alpha,
                             BOTH(a), blend.beta, BOTH(c));
  });
  blend.expect("c", c, expected);
  if (!wantsIndices) return;
  std::vector<unsigned> found(rows.size());
  OK(cudaMemcpy(found.data(), indices.data, sizeof(unsigned) * found.size(), cudaMemcpyDeviceToHost));
  compare("indices", Values(found.begin(), found.end()), places, 0);
}
