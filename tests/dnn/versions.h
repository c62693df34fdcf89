// Calls that are other ways to the same result, checked against the ways that have references.
#pragma once

#include <deque>

#include "rnn.h"

inline void expectSame(const char* name, const Values& found, const Values& expected) {
  compare(name, found, expected, 0);
}

// Reads the arrays one after another, and puts back what they held before they were computed.
inline Values takeAndReset(std::initializer_list<Array*> results) {
  Values all;
  for (Array* result : results) {
    for (double value : result->read()) all.push_back(value);
    result->write(result->values);
  }
  return all;
}

// Whichever way an algorithm is chosen, it must run in the workspace that was promised.
inline void checkSearches() {
  int c = anyChannels(), k = anyChannels(), side = between(3, 9);
  Sizes xs{2, c, side, side}, ys{2, k, side - 2, side - 2}, ws{k, c, 3, 3};
  Array x(CUDNN_DATA_FLOAT, xs), w(CUDNN_DATA_FLOAT, ws), y(CUDNN_DATA_FLOAT, ys);
  DESCRIPTOR(Filter) f;
  DESCRIPTOR(Convolution) conv;
  OK(cudnnSetFilter4dDescriptor(f, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, k, c, 3, 3));
  OK(cudnnSetConvolution2dDescriptor(conv, 0, 0, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT));
  OK(cudnnSetConvolutionMathType(conv, CUDNN_FMA_MATH));
  Memory work(16 << 20);
  Factor one(CUDNN_DATA_FLOAT, 1), zero(CUDNN_DATA_FLOAT, 0);

  auto check = [&](auto best, Array& output, auto maxCount, auto find, auto findEx, auto workspaceSize,
                   auto run) {
    int most, count, countEx;
    size_t bytes;
    OK(maxCount(handle, &most));
    std::vector<decltype(best)> results(most);
    OK(find(most, &count, results.data()));
    OK(findEx(1, &countEx, &best));
    if (count < 1 || count > most || countEx != 1) throw Mismatch{"the number of algorithms found"};
    for (int i = 0; i < count && results[i].status == CUDNN_STATUS_SUCCESS; ++i)
      if (!(results[i].time > 0) || (i > 0 && results[i].time < results[i - 1].time))
        throw Mismatch{"the order of the times"};
    OK(run({}, work.bytes));
    Values expected = output.read();
    for (auto result : {results[0], best}) {
      output.write(output.values);
      OK(result.status);
      OK(workspaceSize(result.algo, &bytes));
      OK(run(result.algo, bytes));
      compare("the output", output.read(), expected, 1e-4);
    }
    output.write(output.values);
  };
  auto &xd = x.descriptor, &yd = y.descriptor;
  check(
      cudnnConvolutionFwdAlgoPerf_t{}, y, cudnnGetConvolutionForwardAlgorithmMaxCount,
      [&](auto... r) { return cudnnFindConvolutionForwardAlgorithm(handle, xd, f, conv, yd, r...); },
      [&](auto... r) {
        return cudnnFindConvolutionForwardAlgorithmEx(handle, BOTH(x), f, w.data, conv, BOTH(y), r...,
                                                      work.data, work.bytes);
      },
      [&](auto... r) { return cudnnGetConvolutionForwardWorkspaceSize(handle, xd, f, conv, yd, r...); },
      [&](cudnnConvolutionFwdAlgo_t algo, size_t bytes) {
        return cudnnConvolutionForward(handle, one, BOTH(x), f, w.data, conv, algo, work.data, bytes, zero,
                                       BOTH(y));
      });
  check(
      cudnnConvolutionBwdDataAlgoPerf_t{}, x, cudnnGetConvolutionBackwardDataAlgorithmMaxCount,
      [&](auto... r) { return cudnnFindConvolutionBackwardDataAlgorithm(handle, f, yd, conv, xd, r...); },
      [&](auto... r) {
        return cudnnFindConvolutionBackwardDataAlgorithmEx(handle, f, w.data, BOTH(y), conv, BOTH(x), r...,
                                                           work.data, work.bytes);
      },
      [&](auto... r) { return cudnnGetConvolutionBackwardDataWorkspaceSize(handle, f, yd, conv, xd, r...); },
      [&](cudnnConvolutionBwdDataAlgo_t algo, size_t bytes) {
        return cudnnConvolutionBackwardData(handle, one, f, w.data, BOTH(y), conv, algo, work.data, bytes,
                                            zero, BOTH(x));
      });
  check(
      cudnnConvolutionBwdFilterAlgoPerf_t{}, w, cudnnGetConvolutionBackwardFilterAlgorithmMaxCount,
      [&](auto... r) { return cudnnFindConvolutionBackwardFilterAlgorithm(handle, xd, yd, conv, f, r...); },
      [&](auto... r) {
        return cudnnFindConvolutionBackwardFilterAlgorithmEx(handle, BOTH(x), BOTH(y), conv, f, w.data, r...,
                                                             work.data, work.bytes);
      },
      [&](auto... r) {
        return cudnnGetConvolutionBackwardFilterWorkspaceSize(handle, xd, yd, conv, f, r...);
      },
      [&](cudnnConvolutionBwdFilterAlgo_t algo, size_t bytes) {
        return cudnnConvolutionBackwardFilter(handle, one, BOTH(x), BOTH(y), conv, algo, work.data, bytes,
                                              zero, f, w.data);
      });

#ifdef cudnnSetRNNDescriptor  // version 7's calls are there
  cudnnConvolutionFwdAlgo_t forward;
  cudnnConvolutionBwdDataAlgo_t data;
  cudnnConvolutionBwdFilterAlgo_t filter;
  size_t bytes[3];
  OK(cudnnGetConvolutionForwardAlgorithm(handle, xd, f, conv, yd, CUDNN_CONVOLUTION_FWD_NO_WORKSPACE, 0,
                                         &forward));
  OK(cudnnGetConvolutionBackwardDataAlgorithm(handle, f, yd, conv, xd,
                                              CUDNN_CONVOLUTION_BWD_DATA_SPECIFY_WORKSPACE_LIMIT, 0, &data));
  OK(cudnnGetConvolutionBackwardFilterAlgorithm(handle, xd, yd, conv, f,
                                                CUDNN_CONVOLUTION_BWD_FILTER_NO_WORKSPACE, 0, &filter));
  OK(cudnnGetConvolutionForwardWorkspaceSize(handle, xd, f, conv, yd, forward, bytes));
  OK(cudnnGetConvolutionBackwardDataWorkspaceSize(handle, f, yd, conv, xd, data, bytes + 1));
  OK(cudnnGetConvolutionBackwardFilterWorkspaceSize(handle, xd, yd, conv, f, filter, bytes + 2));
  expectSame("the workspaces", Values(bytes, bytes + 3), {0, 0, 0});
#endif
}

inline void checkNormalizationCalls() {
  Sizes sizes{3, anyChannels(), 4, 5}, kept{1, sizes[1], 1, 1};
  constexpr auto kType = CUDNN_DATA_FLOAT;
  Array x(kType, sizes), dy(kType, sizes), y(kType, sizes), dx(kType, sizes), inferred(kType, sizes);
  Array scale(kType, kept, kChannelsFirst, 1, 2), bias(kType, kept), dScale(kType, kept), dBias(kType, kept),
      mean(kType, kept), spread(kType, kept);
  Factor one(kType, 1), zero(kType, 0);
  auto takeResults = [&] { return takeAndReset({&y, &dx, &inferred, &dScale, &dBias, &mean, &spread}); };
  auto& p = scale.descriptor;
  constexpr auto kSpatial = CUDNN_BATCHNORM_SPATIAL;
  OK(cudnnBatchNormalizationForwardTraining(handle, kSpatial, one, zero, BOTH(x), BOTH(y), BOTH(scale),
                                            bias.data, 1, nullptr, nullptr, 0.01, mean.data, spread.data));
  OK(cudnnBatchNormalizationBackward(handle, kSpatial, one, zero, one, zero, BOTH(x), BOTH(dy), BOTH(dx),
                                     BOTH(scale), dScale.data, dBias.data, 0.01, mean.data, spread.data));
  OK(cudnnBatchNormalizationForwardInference(handle, kSpatial, one, zero, BOTH(x), BOTH(inferred),
                                             BOTH(scale), bias.data, mean.data, spread.data, 0.01));
  Values expected = takeResults();

#define KIND handle, CUDNN_NORM_PER_CHANNEL, CUDNN_NORM_OPS_NORM, CUDNN_NORM_ALGO_STANDARD, one, zero
  OK(cudnnDeriveNormTensorDescriptor(p, mean.descriptor, x.descriptor, CUDNN_NORM_PER_CHANNEL, 1));
  OK(cudnnNormalizationForwardTraining(KIND, BOTH(x), BOTH(scale), bias.data, 1, p, nullptr, nullptr, 0.01,
                                       mean.data, spread.data, nullptr, nullptr, nullptr, BOTH(y), nullptr, 0,
                                       nullptr, 0, 1));
  OK(cudnnNormalizationBackward(KIND, one, zero, BOTH(x), BOTH(y), BOTH(dy), nullptr, nullptr, BOTH(dx),
                                BOTH(scale), bias.data, dScale.data, dBias.data, 0.01, BOTH(mean),
                                spread.data, nullptr, nullptr, 0, nullptr, 0, 1));
  OK(cudnnNormalizationForwardInference(KIND, BOTH(x), BOTH(scale), bias.data, BOTH(mean), spread.data,
                                        nullptr, nullptr, nullptr, BOTH(inferred), 0.01, 1));
#undef KIND
  compare("the results", takeResults(), expected, 1e-5);
}

#ifdef cudnnSetRNNDescriptor

// With dropout between two layers, whose masks the same seed repeats.
inline void checkRnnVersion7() {
  constexpr auto kType = CUDNN_DATA_DOUBLE;
  auto cell = told("cell", oneOf({CUDNN_RNN_TANH, CUDNN_LSTM, CUDNN_GRU}));
  auto biases = told("biases", cudnnRNNBiasMode_t(between(0, 3)));
  auto direction = told("direction", cudnnDirectionMode_t(between(0, 1)));
  const int steps = 3, input = 5, hidden = 8, output = cell == CUDNN_LSTM ? 6 : hidden,
            width = (direction + 1) * output, batches[] = {3, 2, 2}, lengths[] = {3, 3, 1};
  Dropout dropout(0.5);
  DESCRIPTOR(RNN) current, earlier;
  OK(cudnnSetRNNDescriptor_v8(current, CUDNN_RNN_ALGO_STANDARD, cell, biases, direction, CUDNN_LINEAR_INPUT,
                              kType, kType, CUDNN_DEFAULT_MATH, input, hidden, output, 2, dropout.descriptor,
                              0));
  OK(cudnnSetRNNDescriptor(handle, earlier, hidden, 2, dropout.descriptor, CUDNN_LINEAR_INPUT, direction,
                           cell, CUDNN_RNN_ALGO_STANDARD, kType));
  OK(cudnnSetRNNBiasMode(earlier, biases));
  OK(cudnnSetRNNProjectionLayers(handle, earlier, output, 0));
  OK(cudnnRNNSetClip_v9(current, CUDNN_RNN_CLIP_MINMAX, -0.5, 0.5));
  OK(cudnnRNNSetClip(handle, earlier, CUDNN_RNN_CLIP_MINMAX, CUDNN_PROPAGATE_NAN, -0.5, 0.5));

  DESCRIPTOR(RNNData) xAll, yAll;
  OK(cudnnSetRNNDataDescriptor(xAll, kType, CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED, steps, 3, input, lengths,
                               nullptr));
  OK(cudnnSetRNNDataDescriptor(yAll, kType, CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED, steps, 3, width, lengths,
                               nullptr));
  std::deque<Array> shapes;
  cudnnTensorDescriptor_t xs[steps], ys[steps];
  for (int t = 0; t < steps; ++t) {
    xs[t] = shapes.emplace_back(kType, Sizes{batches[t], input, 1}).descriptor;
    ys[t] = shapes.emplace_back(kType, Sizes{batches[t], width, 1}).descriptor;
  }
  size_t weightBytes, workBytes, reserveBytes;
  OK(cudnnGetRNNParamsSize(handle, earlier, xs[0], &weightBytes, kType));
  OK(cudnnGetRNNWorkspaceSize(handle, earlier, steps, xs, &workBytes));
  OK(cudnnGetRNNTrainingReserveSize(handle, earlier, steps, xs, &reserveBytes));
  Memory work(workBytes), reserve(reserveBytes);
  Sizes ws{int(weightBytes / sizeof(double)), 1, 1}, hs{2 * (direction + 1), 3, output}, cs{hs[0], 3, hidden};
  DESCRIPTOR(Filter) f, part;
  OK(cudnnSetFilterNdDescriptor(f, kType, CUDNN_TENSOR_NCHW, 3, ws.data()));
  Array w(kType, ws), dw(kType, ws), x(kType, {7, input}), dx(kType, {7, input}), y(kType, {7, width}),
      dy(kType, {7, width}), inferred(kType, {7, width});
  Array hx(kType, hs), hy(kType, hs), dhx(kType, hs), dhy(kType, hs), cx(kType, cs), cy(kType, cs),
      dcx(kType, cs), dcy(kType, cs);

  void* places[4];
  OK(cudnnGetRNNWeightParams(handle, current, 1, weightBytes, w.data, 1, nullptr, places, nullptr,
                             places + 1));
  OK(cudnnGetRNNLinLayerMatrixParams(handle, earlier, 1, xs[0], f, w.data, 1, part, places + 2));
  OK(cudnnGetRNNLinLayerBiasParams(handle, earlier, 1, xs[0], f, w.data, 1, part, places + 3));
  if (places[0] != places[2] || places[1] != places[3]) throw Mismatch{"the places of the parameters"};

  auto reseed = [&] {
    OK(cudnnSetDropoutDescriptor(dropout.descriptor, handle, 0.5, dropout.states.data, dropout.states.bytes,
                                 7));
  };
  auto takeResults = [&] {
    Values all = takeAndReset({&dx, &y, &inferred, &hy, &cy, &dhx, &dcx, &dw});
    reseed();
    return all;
  };
#define SPACES_8 workBytes, work.data, reserveBytes, reserve.data
#define WORK work.data, workBytes
#define SPACES WORK, reserve.data, reserveBytes
  auto forward = [&](cudnnForwardMode_t mode, Array& result) {
    reseed();
    OK(cudnnRNNForward(handle, current, mode, nullptr, xAll, x.data, yAll, result.data, BOTH(hx), hy.data,
                       BOTH(cx), cy.data, weightBytes, w.data, SPACES_8));
    return result.read();
  };
  Values withoutDropout = forward(CUDNN_FWD_MODE_INFERENCE, inferred);
  if (forward(CUDNN_FWD_MODE_TRAINING, y) == withoutDropout) throw Mismatch{"no dropout"};
  OK(cudnnRNNBackwardData_v8(handle, current, nullptr, yAll, y.data, dy.data, xAll, dx.data, BOTH(hx),
                             nullptr, dhx.data, BOTH(cx), nullptr, dcx.data, weightBytes, w.data, SPACES_8));
  Values original = x.values;
  confirmed(
      dx.read(), [&](const Values& v) { return x.write(v), forward(CUDNN_FWD_MODE_TRAINING, y); }, original,
      dy.values);
  x.write(original);
  forward(CUDNN_FWD_MODE_TRAINING, y);
  OK(cudnnRNNBackwardData_v8(handle, current, nullptr, yAll, y.data, dy.data, xAll, dx.data, BOTH(hx),
                             dhy.data, dhx.data, BOTH(cx), dcy.data, dcx.data, weightBytes, w.data,
                             SPACES_8));
  OK(cudnnRNNBackwardWeights_v8(handle, current, CUDNN_WGRAD_MODE_ADD, nullptr, xAll, x.data, BOTH(hx), yAll,
                                y.data, weightBytes, dw.data, SPACES_8));
  Values expected = takeResults();

  OK(cudnnRNNForwardInference(handle, earlier, steps, xs, x.data, BOTH(hx), BOTH(cx), f, w.data, ys,
                              inferred.data, BOTH(hy), BOTH(cy), WORK));
  OK(cudnnRNNForwardTraining(handle, earlier, steps, xs, x.data, BOTH(hx), BOTH(cx), f, w.data, ys, y.data,
                             BOTH(hy), BOTH(cy), SPACES));
  OK(cudnnRNNBackwardData(handle, earlier, steps, ys, y.data, ys, dy.data, BOTH(dhy), BOTH(dcy), f, w.data,
                          BOTH(hx), BOTH(cx), xs, dx.data, BOTH(dhx), BOTH(dcx), SPACES));
  OK(cudnnRNNBackwardWeights(handle, earlier, steps, xs, x.data, BOTH(hx), ys, y.data, WORK, f, dw.data,
                             reserve.data, reserveBytes));
  expectSame("the results by steps", takeResults(), expected);

#define NONE nullptr, nullptr
  OK(cudnnRNNForwardInferenceEx(handle, earlier, xAll, x.data, BOTH(hx), BOTH(cx), f, w.data, yAll,
                                inferred.data, BOTH(hy), BOTH(cy), NONE, NONE, NONE, NONE, WORK));
  OK(cudnnRNNForwardTrainingEx(handle, earlier, xAll, x.data, BOTH(hx), BOTH(cx), f, w.data, yAll, y.data,
                               BOTH(hy), BOTH(cy), NONE, NONE, NONE, NONE, SPACES));
  OK(cudnnRNNBackwardDataEx(handle, earlier, yAll, y.data, yAll, dy.data, NONE, BOTH(dhy), BOTH(dcy), f,
                            w.data, BOTH(hx), BOTH(cx), xAll, dx.data, BOTH(dhx), BOTH(dcx), NONE, SPACES));
  OK(cudnnRNNBackwardWeightsEx(handle, earlier, xAll, x.data, BOTH(hx), yAll, y.data, WORK, f, dw.data,
                               reserve.data, reserveBytes));
  expectSame("the results of the Ex calls", takeResults(), expected);
#undef NONE
#undef SPACES
#undef WORK
#undef SPACES_8
}

#endif
