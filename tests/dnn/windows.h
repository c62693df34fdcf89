// Convolution and pooling.
#pragma once

#include "harness.h"

struct Window {
  // The index of the input under a tap of an output, or -1 in the padding.
  int inputOf(const Sizes& x, int n, int c, const Sizes& output, const Sizes& tap) const {
    int index = n * x[1] + c;
    for (size_t i = 0; i < size.size(); ++i) {
      int at = output[2 + i] * stride[i] - padding[i] + tap[i] * dilation[i];
      if (at < 0 || at >= x[2 + i]) return -1;
      index = index * x[2 + i] + at;
    }
    return index;
  }

  void addAxis(Sizes& x, Sizes& y, int taps, int step, int pad, int gap, int room) {
    int extent = (taps - 1) * gap + 1;
    x.push_back(std::max(extent - 2 * pad, 1) + room);
    y.push_back((x.back() + 2 * pad - extent) / step + 1);
    size.push_back(taps), stride.push_back(step), padding.push_back(pad), dilation.push_back(gap);
  }

  void tell(const Sizes& x) const {
    told("x", x), told("window", size), told("stride", stride), told("padding", padding),
        told("dilation", dilation);
  }

  Sizes size, stride, padding, dilation;
};

// The first of the ranked algorithms that is a plain sum of products, for the sake of its rounding.
template <class Result, class Rank>
Result chooseAlgorithm(Rank rank) {
  Result results[10];
  int count = 0;
  OK(rank(&count, results));
  auto* chosen = std::find_if(results, results + count,
                              [](Result r) { return r.status == CUDNN_STATUS_SUCCESS && r.algo <= 1; });
  OK(chosen == results + count);
  return *chosen;
}

inline void checkConvolution() {
  cudnnDataType_t type = anyType();
  Layout layout = anyLayout(),
         filterLayout = layout == kOdd ? oneOf({kChannelsFirst, kChannelsLast}) : layout;
  int rank = oneOf({1, 2, 2, 2, 2, 3}), groups = told("groups", oneOf({1, 1, 1, 2, 5}));
  bool isLarge = oneIn(3), isWhole = oneIn(8), flipped = told("flipped", oneIn(3));
  int inputs = isLarge && groups == 1 ? oneOf({3, 16, 36}) : between(1, 5),
      outputs = isLarge && groups == 1 ? oneOf({8, 32, 70}) : between(1, 5);
  // As in MobileNet, and in ResNeXt.
  if (oneIn(3))
    groups = told("groups", oneOf({3, 8, 44})), inputs = outputs = 1;
  else if (oneIn(4))
    groups = told("groups", oneOf({2, 16})), inputs = outputs = oneOf({4, 8}), isLarge = true;
  Sizes xs{between(1, 5), inputs * groups}, ys{xs[0], told("outputs", outputs) * groups}, ws{ys[1], inputs};
  Window window;
  for (int i = 0; i < rank; ++i) {
    int taps = between(1, rank == 3 ? 3 : 4), step = oneOf({1, 1, 2, 3}), pad = between(0, taps - 1),
        gap = oneOf({1, 1, 2});
    int room = between(0, rank == 3 ? 3 : isLarge ? 12 : inputs == 1 && i == 0 ? 24 : 7);
    isWhole ? window.addAxis(xs, ys, taps, step, 0, 1, 0)
            : window.addAxis(xs, ys, taps, step, pad, gap, room);
    ws.push_back(taps);
  }
  window.tell(xs);

  Array x(type, xs, layout), dx(type, xs, layout), w(type, ws, filterLayout), dw(type, ws, filterLayout),
      y(type, ys, layout), dy(type, ys, layout);
  DESCRIPTOR(Filter) filter;
  DESCRIPTOR(Convolution) convolution;
  bool allowsTf32 = told("tf32", oneIn(3));
  OK(cudnnSetFilterNdDescriptor(filter, type, cudnnTensorFormat_t(filterLayout), ws.size(), ws.data()));
  OK(cudnnSetConvolutionNdDescriptor(
      convolution, rank, window.padding.data(), window.stride.data(), window.dilation.data(),
      flipped ? CUDNN_CONVOLUTION : CUDNN_CROSS_CORRELATION, realTypeOf(type)));
  OK(cudnnSetConvolutionGroupCount(convolution, groups));
  OK(cudnnSetConvolutionMathType(convolution, allowsTf32 ? oneOf({CUDNN_DEFAULT_MATH, CUDNN_TENSOR_OP_MATH})
                                              : type != CUDNN_DATA_FLOAT ? CUDNN_DEFAULT_MATH
                                                                         : CUDNN_FMA_MATH));
  Sizes advised(xs.size());
  OK(cudnnGetConvolutionNdForwardOutputDim(convolution, x.descriptor, filter, xs.size(), advised.data()));
  if (advised != ys) throw Mismatch{"the output's sizes"};

  auto forEachProduct = [&, taps = countOf(window.size)](auto visit) {
    forEach(ys, [&](int output, const Sizes& at) {
      forEach(window.size, [&](int tap, const Sizes& tapAt) {
        int first = window.inputOf(xs, at[0], at[1] / outputs * inputs, at, tapAt),
            plane = x.values.size() / xs[0] / xs[1];
        for (int c = 0; first >= 0 && c < inputs; ++c)
          visit(first + c * plane, (at[1] * inputs + c) * taps + (flipped ? taps - 1 - tap : tap), output);
      });
    });
  };
  auto convolve = [&](const Values& image, const Values& weights) {
    Values sums(y.values.size());
    forEachProduct([&](int i, int j, int k) { sums[k] += image[i] * weights[j]; });
    return sums;
  };
  Values sums = convolve(x.values, w.values), toData(x.values.size()), toFilter(w.values.size());
  forEachProduct([&](int i, int j, int k) {
    toData[i] += dy.values[k] * w.values[j], toFilter[j] += dy.values[k] * x.values[i];
  });
  if (!isLarge) {
    confirmed(toData, [&](const Values& v) { return convolve(v, w.values); }, x.values, dy.values);
    confirmed(toFilter, [&](const Values& v) { return convolve(x.values, v); }, w.values, dy.values);
  }

  double tolerance = allowsTf32 && type == CUDNN_DATA_FLOAT ? 2e-3 : 0;
  Blend blend({&y, &dx, &dw});
  auto forward = chooseAlgorithm<cudnnConvolutionFwdAlgoPerf_t>([&](int* count, auto* results) {
    return cudnnGetConvolutionForwardAlgorithm_v7(handle, x.descriptor, filter, convolution, y.descriptor, 10,
                                                  count, results);
  });
  Memory work(forward.memory);
  submit([&] {
    return cudnnConvolutionForward(handle, blend.alpha, BOTH(x), filter, w.data, convolution, forward.algo,
                                   work.data, work.bytes, blend.beta, BOTH(y));
  });
  blend.expect("y", y, sums, tolerance);

  auto data = chooseAlgorithm<cudnnConvolutionBwdDataAlgoPerf_t>([&](int* count, auto* results) {
    return cudnnGetConvolutionBackwardDataAlgorithm_v7(handle, filter, dy.descriptor, convolution,
                                                       dx.descriptor, 10, count, results);
  });
  Memory dataWork(data.memory);
  submit([&] {
    return cudnnConvolutionBackwardData(handle, blend.alpha, filter, w.data, BOTH(dy), convolution, data.algo,
                                        dataWork.data, dataWork.bytes, blend.beta, BOTH(dx));
  });
  blend.expect("dx", dx, toData, tolerance);

  auto weights = chooseAlgorithm<cudnnConvolutionBwdFilterAlgoPerf_t>([&](int* count, auto* results) {
    return cudnnGetConvolutionBackwardFilterAlgorithm_v7(handle, x.descriptor, dy.descriptor, convolution,
                                                         filter, 10, count, results);
  });
  Memory filterWork(weights.memory);
  submit([&] {
    return cudnnConvolutionBackwardFilter(handle, blend.alpha, BOTH(x), BOTH(dy), convolution, weights.algo,
                                          filterWork.data, filterWork.bytes, blend.beta, filter, dw.data);
  });
  blend.expect("dw", dw, toFilter, tolerance);

  Sizes bs(xs.size(), 1);
  bs[1] = ys[1];
  Array bias(type, bs), db(type, bs), fused(type, ys, layout);
  Values toBias(bs[1]), activated(sums.size());
  forEach(ys, [&](int i, const Sizes& at) {
    toBias[at[1]] += dy.values[i];
    activated[i] =
        std::max(0., blend.alpha.value * sums[i] + blend.beta.value * dy.values[i] + bias.values[at[1]]);
  });
  Blend ofBias({&db});
  submit([&] { return cudnnConvolutionBackwardBias(handle, ofBias.alpha, BOTH(dy), ofBias.beta, BOTH(db)); });
  ofBias.expect("db", db, toBias);

  if (againstNvidia && (type != CUDNN_DATA_FLOAT || layout == kOdd || forward.algo != 1)) return;
  DESCRIPTOR(Activation) relu;
  OK(cudnnSetActivationDescriptor(relu, CUDNN_ACTIVATION_RELU, CUDNN_NOT_PROPAGATE_NAN, 0));
  submit([&] {
    return cudnnConvolutionBiasActivationForward(handle, blend.alpha, BOTH(x), filter, w.data, convolution,
                                                 forward.algo, work.data, work.bytes, blend.beta, BOTH(dy),
                                                 BOTH(bias), relu, BOTH(fused));
  });
  compare("the fused y", fused.read(), activated, 2 * std::max(tolerance, toleranceOf(type)));
}

inline void checkPooling() {
  cudnnDataType_t type = anyType();
  Layout layout = anyLayout();
  auto mode = told("mode", cudnnPoolingMode_t(between(0, 3)));
  bool isMax = mode == CUDNN_POOLING_MAX || mode == CUDNN_POOLING_MAX_DETERMINISTIC, isWhole = oneIn(6);
  int rank = oneOf({1, 2, 2, 2, 2, 2, 3}), widest = rank == 3 ? 3 : oneOf({2, 3, 3, 6, 20});
  Sizes xs{between(1, 3), anyChannels()}, ys = xs;
  Window window;
  for (int i = 0; i < rank; ++i) {
    int taps = widest - between(0, widest / 2), step = between(1 + taps / 4, taps + 1),
        pad = between(0, taps / 2), room = between(0, rank == 3 ? 4 : 12);
    isWhole ? window.addAxis(xs, ys, taps, step, 0, 1, 0) : window.addAxis(xs, ys, taps, step, pad, 1, room);
  }
  window.tell(xs);
  DESCRIPTOR(Pooling) pooling;
  OK(cudnnSetPoolingNdDescriptor(pooling, mode, oneOf({CUDNN_NOT_PROPAGATE_NAN, CUDNN_PROPAGATE_NAN}), rank,
                                 window.size.data(), window.padding.data(), window.stride.data()));
  Array x(type, xs, layout), dx(type, xs, layout);
  Sizes advised(xs.size());
  OK(cudnnGetPoolingNdForwardOutputDim(pooling, x.descriptor, xs.size(), advised.data()));
  if (advised != ys) throw Mismatch{"the output's sizes"};
  // One more column, as frameworks that round up ask for.
  if (told("roundsUp", oneIn(5) && ys.back() * window.stride.back() - window.padding.back() < xs.back()))
    ++ys.back();
  Array y(type, ys, layout), dy(type, ys, layout);
  if (told("ties", oneIn(2))) {
    for (double& value : x.values) value = std::round(2 * value);
    x.write(x.values);
  }

  // Calls visit(input, output, weight) for what makes up each output.
  auto forEachTerm = [&](const Values& image, auto visit) {
    forEach(ys, [&](int output, const Sizes& at) {
      Sizes under;
      forEach(window.size, [&](int, const Sizes& tap) {
        if (int input = window.inputOf(xs, at[0], at[1], at, tap); input >= 0) under.push_back(input);
      });
      if (isMax)
        under = {
            *std::max_element(under.begin(), under.end(), [&](int a, int b) { return image[a] < image[b]; })};
      int padded = 1;
      for (int i = 0; i < rank; ++i)
        padded *= std::min(window.size[i], xs[2 + i] + 2 * window.padding[i] - at[2 + i] * window.stride[i]);
      for (int input : under)
        visit(input, output,
              1. / (mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING ? padded : under.size()));
    });
  };
  auto pool = [&](const Values& image) {
    Values pooled(y.values.size());
    forEachTerm(x.values,
                [&](int input, int output, double weight) { pooled[output] += weight * image[input]; });
    return pooled;
  };
  Values gradient(x.values.size());
  forEachTerm(x.values,
              [&](int input, int output, double weight) { gradient[input] += weight * dy.values[output]; });

  Blend blend({&y, &dx});
  submit([&] { return cudnnPoolingForward(handle, pooling, blend.alpha, BOTH(x), blend.beta, BOTH(y)); });
  blend.expect("y", y, pool(x.values));
  y.write(pool(x.values));
  submit([&] {
    return cudnnPoolingBackward(handle, pooling, blend.alpha, BOTH(y), BOTH(dy), BOTH(x), blend.beta,
                                BOTH(dx));
  });
  blend.expect("dx", dx, confirmed(gradient, pool, x.values, dy.values));
}
