// Setting, scaling, copying, combining and reducing tensors.
#include "dnn/api/boundary.h"
#include "dnn/gpu/reduction.h"

namespace heddle::dnn {
namespace {

struct OpDescriptor {
  Arithmetic arithmetic;
  cudnnDataType_t computeType = CUDNN_DATA_FLOAT;
};

struct ReduceDescriptor {
  Reduction reduction;
  cudnnDataType_t computeType = CUDNN_DATA_FLOAT;
  cudnnReduceTensorIndices_t indices = CUDNN_REDUCE_TENSOR_NO_INDICES;
  cudnnIndicesType_t indicesType = CUDNN_32BIT_INDICES;

  size_t indicesBytes(const Tensor& c) const {
    bool compares = reduction.op >= CUDNN_REDUCE_TENSOR_MIN && reduction.op <= CUDNN_REDUCE_TENSOR_AMAX;
    if (!compares || indices == CUDNN_REDUCE_TENSOR_NO_INDICES) return 0;
    requireSupport(indicesType == CUDNN_32BIT_INDICES, "`indicesType` must be CUDNN_32BIT_INDICES");
    return sizeof(unsigned) * c.count();
  }
};

constexpr Objects<cudnnOpTensorDescriptor_t, OpDescriptor> kOps("descriptor of a tensor operation");
constexpr Objects<cudnnReduceTensorDescriptor_t, ReduceDescriptor> kReductions("descriptor of a reduction");

// Floats and the 16-bit types mix freely.
void requireSamePrecision(const Tensor& a, const Tensor& b) {
  if (realTypeOf(a.type) != realTypeOf(b.type)) requireSameType(a, b);
}

const ReduceDescriptor& checkReduction(cudnnReduceTensorDescriptor_t reduceDesc, const Tensor& a,
                                       const Tensor& c) {
  requireSamePrecision(a, c);
  requireBroadcast(c, a);
  return kReductions(reduceDesc, "reduceDesc");
}

}  // namespace
}  // namespace heddle::dnn

using namespace heddle::dnn;

cudnnStatus_t cudnnSetTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t yDesc, void* y,
                             const void* value) {
  return entry([&] {
    Tensor output = withData(shapeOf(yDesc, "yDesc"), y);
    // NVIDIA's library reads a float for the 16-bit types, whatever its manual says.
    cudnnDataType_t given = isFloating(output.type) ? realTypeOf(output.type) : output.type;
    fill(output, valueAt(&required(static_cast<const char*>(value), "value"), given), streamOf(handle));
  });
}

cudnnStatus_t cudnnScaleTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t yDesc, void* y,
                               const void* alpha) {
  return entry([&] {
    Tensor output = withData(shapeOf(yDesc, "yDesc"), y);
    double factor = factorOf(alpha, output.type, "alpha");
    factor == 0 ? fill(output, 0, streamOf(handle)) : transform(output, output, {factor}, streamOf(handle));
  });
}

cudnnStatus_t cudnnTransformTensor(cudnnHandle_t handle, const void* alpha, cudnnTensorDescriptor_t xDesc,
                                   const void* x, const void* beta, cudnnTensorDescriptor_t yDesc, void* y) {
  return entry([&] {
    Tensor input = withData(shapeOf(xDesc, "xDesc"), x), output = withData(shapeOf(yDesc, "yDesc"), y);
    requireAlike(input.as(output.type), output);
    transform(input, output, blendOf(alpha, beta, output), streamOf(handle));
  });
}

cudnnStatus_t cudnnAddTensor(cudnnHandle_t handle, const void* alpha, cudnnTensorDescriptor_t aDesc,
                             const void* a, const void* beta, cudnnTensorDescriptor_t cDesc, void* c) {
  return entry([&] {
    Tensor input = withData(shapeOf(aDesc, "aDesc"), a), output = withData(shapeOf(cDesc, "cDesc"), c);
    requireSamePrecision(input, output);
    requireBroadcast(input, output);
    transform(input, output, blendOf(alpha, beta, output), streamOf(handle));
  });
}

cudnnStatus_t cudnnCreateOpTensorDescriptor(cudnnOpTensorDescriptor_t* opDesc) { return kOps.create(opDesc); }

cudnnStatus_t cudnnDestroyOpTensorDescriptor(cudnnOpTensorDescriptor_t opDesc) {
  return kOps.destroy(opDesc);
}

cudnnStatus_t cudnnSetOpTensorDescriptor(cudnnOpTensorDescriptor_t opDesc, cudnnOpTensorOp_t op,
                                         cudnnDataType_t computeType, cudnnNanPropagation_t nanOption) {
  return entry([&] {
    kOps(opDesc, "opDesc") = {{enumerator(op, CUDNN_OP_TENSOR_NOT, "op"), propagatesNan(nanOption)},
                              dataTypeOf(computeType, "computeType")};
  });
}

cudnnStatus_t cudnnGetOpTensorDescriptor(cudnnOpTensorDescriptor_t opDesc, cudnnOpTensorOp_t* op,
                                         cudnnDataType_t* computeType, cudnnNanPropagation_t* nanOption) {
  return entry([&] {
    const OpDescriptor& descriptor = kOps(opDesc, "opDesc");
    give(op, descriptor.arithmetic.op);
    give(computeType, descriptor.computeType);
    give(nanOption, nanOptionOf(descriptor.arithmetic.propagatesNan));
  });
}

cudnnStatus_t cudnnOpTensor(cudnnHandle_t handle, cudnnOpTensorDescriptor_t opDesc, const void* alpha1,
                            cudnnTensorDescriptor_t aDesc, const void* a, const void* alpha2,
                            cudnnTensorDescriptor_t bDesc, const void* b, const void* beta,
                            cudnnTensorDescriptor_t cDesc, void* c) {
  return entry([&] {
    Arithmetic arithmetic = kOps(opDesc, "opDesc").arithmetic;
    bool isUnary = arithmetic.op >= CUDNN_OP_TENSOR_SQRT;
    Tensor left = tensorOf(aDesc, a, "aDesc"), right = isUnary ? left : tensorOf(bDesc, b, "bDesc"),
           output = tensorOf(cDesc, c, "cDesc");
    for (const Tensor* input : {&left, &right}) {
      requireSamePrecision(*input, output);
      requireBroadcast(*input, output);
    }
    arithmetic.aFactor = factorOf(alpha1, output.type, "alpha1");
    if (!isUnary) arithmetic.bFactor = factorOf(alpha2, output.type, "alpha2");
    combine(arithmetic, left, right, output, factorOf(beta, output.type, "beta"), streamOf(handle));
  });
}

cudnnStatus_t cudnnCreateReduceTensorDescriptor(cudnnReduceTensorDescriptor_t* reduceDesc) {
  return kReductions.create(reduceDesc);
}

cudnnStatus_t cudnnDestroyReduceTensorDescriptor(cudnnReduceTensorDescriptor_t reduceDesc) {
  return kReductions.destroy(reduceDesc);
}

cudnnStatus_t cudnnSetReduceTensorDescriptor(cudnnReduceTensorDescriptor_t reduceDesc,
                                             cudnnReduceTensorOp_t op, cudnnDataType_t computeType,
                                             cudnnNanPropagation_t nanOption,
                                             cudnnReduceTensorIndices_t indices,
                                             cudnnIndicesType_t indicesType) {
  return entry([&] {
    kReductions(reduceDesc, "reduceDesc") = {
        {enumerator(op, CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS, "op"), propagatesNan(nanOption)},
        dataTypeOf(computeType, "computeType"),
        enumerator(indices, CUDNN_REDUCE_TENSOR_FLATTENED_INDICES, "indices"),
        enumerator(indicesType, CUDNN_8BIT_INDICES, "indicesType")};
  });
}

cudnnStatus_t cudnnGetReduceTensorDescriptor(cudnnReduceTensorDescriptor_t reduceDesc,
                                             cudnnReduceTensorOp_t* op, cudnnDataType_t* computeType,
                                             cudnnNanPropagation_t* nanOption,
                                             cudnnReduceTensorIndices_t* indices,
                                             cudnnIndicesType_t* indicesType) {
  return entry([&] {
    const ReduceDescriptor& descriptor = kReductions(reduceDesc, "reduceDesc");
    give(op, descriptor.reduction.op);
    give(computeType, descriptor.computeType);
    give(nanOption, nanOptionOf(descriptor.reduction.propagatesNan));
    give(indices, descriptor.indices);
    give(indicesType, descriptor.indicesType);
  });
}

cudnnStatus_t cudnnGetReductionIndicesSize(cudnnHandle_t handle, cudnnReduceTensorDescriptor_t reduceDesc,
                                           cudnnTensorDescriptor_t aDesc, cudnnTensorDescriptor_t cDesc,
                                           size_t* bytes) {
  return entry([&] {
    sessionOf(handle);
    Tensor output = shapeOf(cDesc, "cDesc");
    required(bytes, "bytes") =
        checkReduction(reduceDesc, shapeOf(aDesc, "aDesc"), output).indicesBytes(output);
  });
}

cudnnStatus_t cudnnGetReductionWorkspaceSize(cudnnHandle_t handle, cudnnReduceTensorDescriptor_t reduceDesc,
                                             cudnnTensorDescriptor_t aDesc, cudnnTensorDescriptor_t cDesc,
                                             size_t* bytes) {
  return entry([&] {
    checkReduction(reduceDesc, shapeOf(aDesc, "aDesc"), shapeOf(cDesc, "cDesc"));
    needNoSpace(handle, bytes);
  });
}

cudnnStatus_t cudnnReduceTensor(cudnnHandle_t handle, cudnnReduceTensorDescriptor_t reduceDesc, void* indices,
                                size_t indicesBytes, void*, size_t, const void* alpha,
                                cudnnTensorDescriptor_t aDesc, const void* a, const void* beta,
                                cudnnTensorDescriptor_t cDesc, void* c) {
  return entry([&] {
    Tensor input = tensorOf(aDesc, a, "aDesc"), output = tensorOf(cDesc, c, "cDesc");
    const ReduceDescriptor& descriptor = checkReduction(reduceDesc, input, output);
    Reduction reduction = descriptor.reduction;
    if (size_t needed = descriptor.indicesBytes(output)) {
      requireSpace(indices, indicesBytes, needed, "indices");
      reduction.indices = static_cast<unsigned*>(indices);
    }
    reduce(reduction, input, output, blendOf(alpha, beta, output), streamOf(handle));
  });
}
