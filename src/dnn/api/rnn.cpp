#include "dnn/api/rnn.h"

#include <climits>

namespace heddle::dnn {
namespace {

constexpr Objects<cudnnRNNDescriptor_t, RnnDescriptor> kRnns("RNN descriptor");
constexpr Objects<cudnnRNNDataDescriptor_t, Sequences> kSequences("RNN data descriptor");

Network networkOf(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc) {
  sessionOf(handle);
  const RnnDescriptor& descriptor = rnnOf(rnnDesc);
  return descriptor.networkFor(descriptor.network.input, descriptor.network.type);
}

size_t weightBytesOf(const Network& network) { return WeightLayout(network).count * bytesOf(network.type); }

}  // namespace

void RnnDescriptor::describe(int hiddenSize, int layers, cudnnDropoutDescriptor_t dropout,
                             cudnnRNNInputMode_t inputMode, cudnnDirectionMode_t direction,
                             cudnnRNNMode_t cellMode, cudnnRNNAlgo_t algorithm, cudnnDataType_t precision) {
  requireInRange(hiddenSize, 1, INT_MAX / 8, "hiddenSize");
  requireInRange(layers, 1, UINT16_MAX, "layers");
  if (dropout) kDropouts(dropout, "dropoutDesc");
  RnnDescriptor changed = *this;
  changed.network.hidden = changed.network.output = hiddenSize;
  changed.network.layers = layers;
  changed.network.skipsInput = enumerator(inputMode, CUDNN_SKIP_INPUT, "inputMode") == CUDNN_SKIP_INPUT;
  changed.network.directions =
      enumerator(direction, CUDNN_BIDIRECTIONAL, "direction") == CUDNN_BIDIRECTIONAL ? 2 : 1;
  changed.network.cell = enumerator(cellMode, CUDNN_GRU, "cellMode");
  changed.algo = enumerator(algorithm, CUDNN_RNN_ALGO_PERSIST_STATIC_SMALL_H, "algo");
  changed.computeType = dataTypeOf(precision, "computeType");
  changed.dropoutDesc = dropout;
  *this = changed;
}

void RnnDescriptor::tell(int* hiddenSize, int* layers, cudnnDropoutDescriptor_t* dropout,
                         cudnnRNNInputMode_t* inputMode, cudnnDirectionMode_t* direction,
                         cudnnRNNMode_t* cellMode, cudnnRNNAlgo_t* algorithm,
                         cudnnDataType_t* precision) const {
  give(hiddenSize, network.hidden);
  give(layers, network.layers);
  give(dropout, dropoutDesc);
  give(inputMode, network.skipsInput ? CUDNN_SKIP_INPUT : CUDNN_LINEAR_INPUT);
  give(direction, network.directions == 2 ? CUDNN_BIDIRECTIONAL : CUDNN_UNIDIRECTIONAL);
  give(cellMode, network.cell);
  give(algorithm, algo);
  give(precision, computeType);
}

void RnnDescriptor::project(int projSize) {
  requireInRange(projSize, 1, INT_MAX, "projSize");
  requireSupport(projSize == network.hidden || (projSize < network.hidden && network.cell == CUDNN_LSTM),
                 "`projSize` is {}, but must be `hiddenSize`, {}, or less for an LSTM", projSize,
                 network.hidden);
  network.output = projSize;
}

void RnnDescriptor::clip(cudnnRNNClipMode_t clipMode, cudnnNanPropagation_t nanOption, double low,
                         double high) {
  require(low <= high, "`low` is {}, but `high` is {}", low, high);
  network.clip = {enumerator(clipMode, CUDNN_RNN_CLIP_MINMAX, "clipMode") == CUDNN_RNN_CLIP_MINMAX,
                  propagatesNan(nanOption), low, high};
}

void RnnDescriptor::tellClip(cudnnRNNClipMode_t* clipMode, cudnnNanPropagation_t* nanOption, double* low,
                             double* high) const {
  give(clipMode, network.clip.enabled ? CUDNN_RNN_CLIP_MINMAX : CUDNN_RNN_CLIP_NONE);
  give(nanOption, nanOptionOf(network.clip.propagatesNan));
  give(low, network.clip.low);
  give(high, network.clip.high);
}

Network RnnDescriptor::networkFor(int input, cudnnDataType_t type) const {
  require(network.layers > 0, "`rnnDesc` has not been set");
  require(input > 0, "the inputs have a size of {}", input);
  requireSupport(isFloating(type), "an RNN's data must be of a floating-point type");
  require(!network.input || (input == network.input && type == network.type),
          "the inputs have a size of {} and type {}, but `rnnDesc` is for {} and type {}", input,
          static_cast<int>(type), network.input, static_cast<int>(network.type));
  require(!network.skipsInput || input == network.hidden,
          "with CUDNN_SKIP_INPUT, the inputs' size, {}, must be `hiddenSize`, {}", input, network.hidden);
  requireSupport(
      1.0 * network.gates() * network.hidden * std::max(input, network.directions * network.hidden) <=
          INT_MAX,
      "a layer's weights would have 2^31 elements or more");
  Network complete = network;
  complete.input = input;
  complete.type = type;
  return complete;
}

RnnDescriptor& rnnOf(cudnnRNNDescriptor_t rnnDesc) { return kRnns(rnnDesc, "rnnDesc"); }

const Sequences& sequencesOf(cudnnRNNDataDescriptor_t dataDesc, const char* name) {
  const Sequences& sequences = kSequences(dataDesc, name);
  require(sequences.steps > 0, "`{}` has not been set", name);
  return sequences;
}

void requireBatch(int sequences) {
  requireSupport(sequences <= 1 << 24, "a batch has {} sequences, but may have at most 2^24", sequences);
}

RnnSpace checkedSpaceFor(const Network& n, const Sequences& x) {
  double widest = std::max({n.input, n.gates() * n.hidden, n.directions * n.output});
  requireSupport(widest * x.steps * x.batch() <= INT_MAX,
                 "a layer's arrays would have 2^31 elements or more");
  return spaceFor(n, x);
}

Tensor rnnParameter(const Network& n, int pseudoLayer, int linLayerID, bool isBias, const void* weights) {
  constexpr int kProjection = 8;
  requireInRange(pseudoLayer, 0, n.layers * n.directions - 1, "pseudoLayer");
  requireInRange(linLayerID, 0, n.cell == CUDNN_LSTM ? kProjection : 2 * n.gates() - 1, "linLayerID");
  WeightOffsets offsets = WeightLayout(n).offsets[pseudoLayer];
  auto block = [&](int64_t start, int rows, int columns) {
    if (start == WeightOffsets::kAbsent) return Tensor{n.type};
    return Tensor::rowMajor(
        n.type, {1, rows, columns},
        advance(weights, n.type, start + int64_t{linLayerID % n.gates()} * rows * columns));
  };
  if (linLayerID == kProjection)
    return block(isBias ? WeightOffsets::kAbsent : offsets.projection, n.output, n.hidden);
  bool ofInput = linLayerID < n.gates();
  if (isBias) return block(ofInput ? offsets.inputBias : offsets.recurrentBias, n.hidden, 1);
  return block(ofInput ? offsets.input : offsets.recurrent, n.hidden,
               ofInput ? n.inputOf(pseudoLayer / n.directions) : n.output);
}

CheckedRnnCall::CheckedRnnCall(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, Sequences inputs,
                               Sequences outputs, Buffer weights, Buffer work, const Buffer* reserved)
    : RnnCall{sessionOf(handle),
              rnnOf(rnnDesc).networkFor(inputs.width, inputs.type),
              {},
              std::move(inputs),
              std::move(outputs),
              const_cast<void*>(work.data),
              reserved ? const_cast<void*>(reserved->data) : nullptr},
      weights_(const_cast<void*>(weights.data)) {
  require(y.type == x.type && y.steps == x.steps && y.lengths == x.lengths,
          "`xDesc` and `yDesc` differ in their type or their sequences' lengths");
  require(y.width == network.directions * network.output,
          "the vectors of `yDesc` have a size of {}, but the network gives {}", y.width,
          network.directions * network.output);
  RnnSpace space = checkedSpaceFor(network, x);
  requireSpace(weights.data, weights.bytes, weightBytesOf(network), "weights");
  requireSpace(work.data, work.bytes, space.workspaceBytes, "workspace");
  if (!reserved) return;
  requireSpace(reserved->data, reserved->bytes, space.reserveBytes, "reserve");
  if (auto dropoutDesc = rnnOf(rnnDesc).dropoutDesc; dropoutDesc && network.layers > 1)
    dropout = usableDropout(dropoutDesc);
}

RnnState CheckedRnnCall::state(cudnnTensorDescriptor_t hDesc, const void* h, cudnnTensorDescriptor_t cDesc,
                               const void* c) const {
  auto check = [&](cudnnTensorDescriptor_t descriptor, const char* name, int width) {
    Tensor given = shapeOf(descriptor, name);
    while (given.rank > 3 && given.size[given.rank - 1] == 1) --given.rank;
    Tensor expected = Tensor::rowMajor(network.type, {network.layers * network.directions, x.batch(), width});
    expected.name = "the network's state";
    requireAlike(given, expected);
    require(given.hasLayoutOf(expected), "`{}` must be packed", name);
  };
  if (h) check(hDesc, "hDesc", network.output);
  if (c && network.cell == CUDNN_LSTM) check(cDesc, "cDesc", network.hidden);
  return {h, c};
}

void CheckedRnnCall::forward(const void* input, void* output, RnnState first, RnnState last) const {
  require(input && output, "`{}` is a null pointer", input ? "y" : "x");
  rnnForward(*this, weights_, input, output, first, last);
}

void CheckedRnnCall::backwardData(const void* dy, void* dx, RnnState dLast, RnnState dFirst) const {
  require(dy && dx, "`{}` is a null pointer", dy ? "dx" : "dy");
  rnnBackwardData(*this, weights_, dy, dx, dLast, dFirst);
}

}  // namespace heddle::dnn

using namespace heddle::dnn;

cudnnStatus_t cudnnCreateRNNDescriptor(cudnnRNNDescriptor_t* rnnDesc) { return kRnns.create(rnnDesc); }

cudnnStatus_t cudnnDestroyRNNDescriptor(cudnnRNNDescriptor_t rnnDesc) { return kRnns.destroy(rnnDesc); }

cudnnStatus_t cudnnSetRNNDescriptor_v8(cudnnRNNDescriptor_t rnnDesc, cudnnRNNAlgo_t algo,
                                       cudnnRNNMode_t cellMode, cudnnRNNBiasMode_t biasMode,
                                       cudnnDirectionMode_t direction, cudnnRNNInputMode_t inputMode,
                                       cudnnDataType_t dataType, cudnnDataType_t computeType,
                                       cudnnMathType_t mathType, int32_t inputSize, int32_t hiddenSize,
                                       int32_t projSize, int32_t layers, cudnnDropoutDescriptor_t dropoutDesc,
                                       uint32_t flags) {
  return entry([&] {
    RnnDescriptor descriptor{.flags = flags};
    descriptor.describe(hiddenSize, layers, dropoutDesc, inputMode, direction, cellMode, algo, computeType);
    descriptor.project(projSize);
    descriptor.network.biases = enumerator(biasMode, CUDNN_RNN_SINGLE_REC_BIAS, "biasMode");
    descriptor.network.mathType = enumerator(mathType, CUDNN_FMA_MATH, "mathType");
    descriptor.network = descriptor.networkFor(inputSize, dataTypeOf(dataType, "dataType"));
    rnnOf(rnnDesc) = descriptor;
  });
}

cudnnStatus_t cudnnGetRNNDescriptor_v8(cudnnRNNDescriptor_t rnnDesc, cudnnRNNAlgo_t* algo,
                                       cudnnRNNMode_t* cellMode, cudnnRNNBiasMode_t* biasMode,
                                       cudnnDirectionMode_t* direction, cudnnRNNInputMode_t* inputMode,
                                       cudnnDataType_t* dataType, cudnnDataType_t* computeType,
                                       cudnnMathType_t* mathType, int32_t* inputSize, int32_t* hiddenSize,
                                       int32_t* projSize, int32_t* layers,
                                       cudnnDropoutDescriptor_t* dropoutDesc, uint32_t* flags) {
  return entry([&] {
    const RnnDescriptor& descriptor = rnnOf(rnnDesc);
    descriptor.tell(hiddenSize, layers, dropoutDesc, inputMode, direction, cellMode, algo, computeType);
    give(biasMode, descriptor.network.biases);
    give(dataType, descriptor.network.type);
    give(mathType, descriptor.network.mathType);
    give(inputSize, descriptor.network.input);
    give(projSize, descriptor.network.output);
    give(flags, descriptor.flags);
  });
}

cudnnStatus_t cudnnRNNSetClip_v8(cudnnRNNDescriptor_t rnnDesc, cudnnRNNClipMode_t clipMode,
                                 cudnnNanPropagation_t nanOption, double low, double high) {
  return entry([&] { rnnOf(rnnDesc).clip(clipMode, nanOption, low, high); });
}

cudnnStatus_t cudnnRNNGetClip_v8(cudnnRNNDescriptor_t rnnDesc, cudnnRNNClipMode_t* clipMode,
                                 cudnnNanPropagation_t* nanOption, double* low, double* high) {
  return entry([&] { rnnOf(rnnDesc).tellClip(clipMode, nanOption, low, high); });
}

cudnnStatus_t cudnnRNNSetClip_v9(cudnnRNNDescriptor_t rnnDesc, cudnnRNNClipMode_t clipMode, double low,
                                 double high) {
  return entry([&] { rnnOf(rnnDesc).clip(clipMode, CUDNN_PROPAGATE_NAN, low, high); });
}

cudnnStatus_t cudnnRNNGetClip_v9(cudnnRNNDescriptor_t rnnDesc, cudnnRNNClipMode_t* clipMode, double* low,
                                 double* high) {
  return entry([&] { rnnOf(rnnDesc).tellClip(clipMode, nullptr, low, high); });
}

// Every algorithm runs the same kernels, so there is nothing to build.
cudnnStatus_t cudnnBuildRNNDynamic(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int batchSize) {
  return entry([&] {
    networkOf(handle, rnnDesc);
    requireInRange(batchSize, 1, INT_MAX, "batchSize");
  });
}

cudnnStatus_t cudnnCreateRNNDataDescriptor(cudnnRNNDataDescriptor_t* dataDesc) {
  return kSequences.create(dataDesc);
}

cudnnStatus_t cudnnDestroyRNNDataDescriptor(cudnnRNNDataDescriptor_t dataDesc) {
  return kSequences.destroy(dataDesc);
}

cudnnStatus_t cudnnSetRNNDataDescriptor(cudnnRNNDataDescriptor_t dataDesc, cudnnDataType_t dataType,
                                        cudnnRNNDataLayout_t layout, int maxLength, int batchSize,
                                        int vectorSize, const int lengths[], void* paddingFill) {
  return entry([&] {
    requireSupport(isFloating(dataTypeOf(dataType, "dataType")), "`dataType` must be a floating-point type");
    requireInRange(maxLength, 1, INT_MAX, "maxLength");
    requireInRange(batchSize, 1, INT_MAX, "batchSize");
    requireInRange(vectorSize, 1, INT_MAX, "vectorSize");
    requireBatch(batchSize);
    bool isPacked = enumerator(layout, CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED, "layout") ==
                    CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED;
    Sequences sequences{dataType,
                        layout,
                        maxLength,
                        vectorSize,
                        std::vector<int>(batchSize),
                        paddingFill ? valueAt(paddingFill, dataType) : 0};
    takeList(lengths, batchSize, isPacked ? 1 : 0, sequences.lengths.data(), "lengths");
    requireInRange(std::ranges::max(sequences.lengths), 0, maxLength, "the greatest of lengths");
    require(!isPacked || std::ranges::is_sorted(sequences.lengths, std::greater()),
            "a packed layout needs `lengths` in descending order");
    kSequences(dataDesc, "dataDesc") = std::move(sequences);
  });
}

cudnnStatus_t cudnnGetRNNDataDescriptor(cudnnRNNDataDescriptor_t dataDesc, cudnnDataType_t* dataType,
                                        cudnnRNNDataLayout_t* layout, int* maxLength, int* batchSize,
                                        int* vectorSize, int capacity, int lengths[], void* paddingFill) {
  return entry([&] {
    const Sequences& sequences = kSequences(dataDesc, "dataDesc");
    give(dataType, sequences.type);
    give(layout, sequences.layout);
    give(maxLength, sequences.steps);
    give(batchSize, sequences.batch());
    give(vectorSize, sequences.width);
    giveList(lengths, capacity, sequences.lengths.data(), sequences.batch());
    if (paddingFill) storeValue(paddingFill, sequences.type, sequences.padding);
  });
}

cudnnStatus_t cudnnGetRNNWeightSpaceSize(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc,
                                         size_t* weightBytes) {
  return entry([&] { required(weightBytes, "weightBytes") = weightBytesOf(networkOf(handle, rnnDesc)); });
}

cudnnStatus_t cudnnGetRNNWeightParams(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, int32_t pseudoLayer,
                                      size_t weightBytes, const void* weights, int32_t linLayerID,
                                      cudnnTensorDescriptor_t matrixDesc, void** matrix,
                                      cudnnTensorDescriptor_t biasDesc, void** bias) {
  return entry([&] {
    Network network = networkOf(handle, rnnDesc);
    if (weights) requireSpace(weights, weightBytes, weightBytesOf(network), "weights");
    Tensor ofMatrix = rnnParameter(network, pseudoLayer, linLayerID, false, weights),
           ofBias = rnnParameter(network, pseudoLayer, linLayerID, true, weights);
    if (matrixDesc) kTensors(matrixDesc, "matrixDesc") = ofMatrix;
    if (biasDesc) kTensors(biasDesc, "biasDesc") = ofBias;
    give(matrix, ofMatrix.data);
    give(bias, ofBias.data);
  });
}

cudnnStatus_t cudnnGetRNNTempSpaceSizes(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc,
                                        cudnnForwardMode_t mode, cudnnRNNDataDescriptor_t xDesc,
                                        size_t* workspaceBytes, size_t* reserveBytes) {
  return entry([&] {
    bool trains = enumerator(mode, CUDNN_FWD_MODE_TRAINING, "mode") == CUDNN_FWD_MODE_TRAINING;
    RnnSpace space = checkedSpaceFor(networkOf(handle, rnnDesc), sequencesOf(xDesc, "xDesc"));
    give(workspaceBytes, space.workspaceBytes);
    give(reserveBytes, trains ? space.reserveBytes : 0);
  });
}

cudnnStatus_t cudnnRNNForward(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, cudnnForwardMode_t mode,
                              const int32_t[], cudnnRNNDataDescriptor_t xDesc, const void* x,
                              cudnnRNNDataDescriptor_t yDesc, void* y, cudnnTensorDescriptor_t hDesc,
                              const void* hx, void* hy, cudnnTensorDescriptor_t cDesc, const void* cx,
                              void* cy, size_t weightBytes, const void* weights, size_t workspaceBytes,
                              void* workspace, size_t reserveBytes, void* reserve) {
  return entry([&] {
    Buffer reserved{reserve, reserveBytes};
    bool trains = enumerator(mode, CUDNN_FWD_MODE_TRAINING, "mode") == CUDNN_FWD_MODE_TRAINING;
    CheckedRnnCall call(handle, rnnDesc, sequencesOf(xDesc, "xDesc"), sequencesOf(yDesc, "yDesc"),
                        {weights, weightBytes}, {workspace, workspaceBytes}, trains ? &reserved : nullptr);
    call.forward(x, y, call.state(hDesc, hx, cDesc, cx), call.state(hDesc, hy, cDesc, cy));
  });
}

cudnnStatus_t cudnnRNNBackwardData_v8(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc, const int32_t[],
                                      cudnnRNNDataDescriptor_t yDesc, const void*, const void* dy,
                                      cudnnRNNDataDescriptor_t xDesc, void* dx, cudnnTensorDescriptor_t hDesc,
                                      const void*, const void* dhy, void* dhx, cudnnTensorDescriptor_t cDesc,
                                      const void*, const void* dcy, void* dcx, size_t weightBytes,
                                      const void* weights, size_t workspaceBytes, void* workspace,
                                      size_t reserveBytes, void* reserve) {
  return entry([&] {
    Buffer reserved{reserve, reserveBytes};
    CheckedRnnCall call(handle, rnnDesc, sequencesOf(xDesc, "xDesc"), sequencesOf(yDesc, "yDesc"),
                        {weights, weightBytes}, {workspace, workspaceBytes}, &reserved);
    call.backwardData(dy, dx, call.state(hDesc, dhy, cDesc, dcy), call.state(hDesc, dhx, cDesc, dcx));
  });
}

cudnnStatus_t cudnnRNNBackwardWeights_v8(cudnnHandle_t handle, cudnnRNNDescriptor_t rnnDesc,
                                         cudnnWgradMode_t mode, const int32_t[],
                                         cudnnRNNDataDescriptor_t xDesc, const void*, cudnnTensorDescriptor_t,
                                         const void*, cudnnRNNDataDescriptor_t yDesc, const void*,
                                         size_t weightBytes, void* dweights, size_t workspaceBytes,
                                         void* workspace, size_t reserveBytes, void* reserve) {
  return entry([&] {
    Buffer reserved{reserve, reserveBytes};
    CheckedRnnCall(handle, rnnDesc, sequencesOf(xDesc, "xDesc"), sequencesOf(yDesc, "yDesc"),
                   {dweights, weightBytes}, {workspace, workspaceBytes}, &reserved)
        .backwardWeights(enumerator(mode, CUDNN_WGRAD_MODE_SET, "mode") == CUDNN_WGRAD_MODE_ADD);
  });
}
