// Activation, softmax, normalisation and dropout.
#pragma once

#include "harness.h"

inline void checkActivation() {
  cudnnDataType_t type = anyType();
  Layout layout = anyLayout();
  Sizes sizes = anyImages();
  auto mode =
      told("mode", oneOf({CUDNN_ACTIVATION_SIGMOID, CUDNN_ACTIVATION_RELU, CUDNN_ACTIVATION_TANH,
                          CUDNN_ACTIVATION_CLIPPED_RELU, CUDNN_ACTIVATION_ELU, CUDNN_ACTIVATION_SWISH}));
  // No type's values come near the ceiling, whose slope is undefined.
  constexpr double kCoefficient = 1.5, kSwishBeta = 0.5;
  auto curve = [&](const Values& xs) {
    Values ys;
    for (double x : xs) {
      const double heights[] = {1 / (1 + exp(-x)),
                                std::max(x, 0.),
                                tanh(x),
                                std::clamp(x, 0., kCoefficient),
                                x > 0 ? x : kCoefficient * expm1(x),
                                x,
                                x / (1 + exp(-kSwishBeta * x))};
      ys.push_back(heights[mode]);
    }
    return ys;
  };
  Array x(type, sizes, layout, -3, 3), y(type, sizes, layout), dy(type, sizes, layout),
      dx(type, sizes, layout);
  for (double& value : x.values)
    if (std::abs(value) < 0.01 || std::abs(value - kCoefficient) < 0.01) value = 1;
  x.write(x.values);
  DESCRIPTOR(Activation) activation;
  OK(cudnnSetActivationDescriptor(activation, mode, oneOf({CUDNN_NOT_PROPAGATE_NAN, CUDNN_PROPAGATE_NAN}),
                                  kCoefficient));
  OK(cudnnSetActivationDescriptorSwishBeta(activation, kSwishBeta));

  Blend blend({&y, &dx});
  submit(
      [&] { return cudnnActivationForward(handle, activation, blend.alpha, BOTH(x), blend.beta, BOTH(y)); });
  blend.expect("y", y, curve(x.values));
  y.write(curve(x.values));
  Values gradient;
  for (size_t i = 0; i < x.values.size(); ++i)
    gradient.push_back(slopeOf(curve, {x.values[i]}, {dy.values[i]}, 0));
  submit([&] {
    return cudnnActivationBackward(handle, activation, blend.alpha, BOTH(y), BOTH(dy), BOTH(x), blend.beta,
                                   BOTH(dx));
  });
  blend.expect("dx", dx, gradient, kDifferenceTolerance);
}

// Which group of a tensor each element is in, when the axes where `kept` is 1 are summed over.
struct Groups {
  Groups(const Sizes& sizes, const Sizes& kept) : count(countOf(kept)), members(countOf(sizes) / count) {
    forEach(sizes, [&](int, const Sizes& at) { of.push_back(indexOf(kept, at)); });
  }

  template <class Term>
  Values sum(Term term) const {
    Values sums(count);
    for (size_t i = 0; i < of.size(); ++i) sums[of[i]] += term(i, of[i]);
    return sums;
  }

  template <class Value>
  Values map(Value value) const {
    Values values(of.size());
    for (size_t i = 0; i < of.size(); ++i) values[i] = value(i, of[i]);
    return values;
  }

  int count, members;
  Sizes of;
};

inline void checkSoftmax() {
  cudnnDataType_t type = anyType();
  Layout layout = anyLayout();
  if (againstNvidia && layout == kOdd) throw Declined{};  // it ignores some strides, without a status
  int shape = between(0, 7);
  Sizes sizes = shape == 0 ? told("sizes", Sizes{between(1, 2), oneOf({9001, 40000, 70008}), 1, 1})
                : shape == 1
                    ? told("sizes", Sizes{oneOf({1, 3}), oneOf({300, 1000, 2500}), 1, oneOf({3, 8, 24})})
                : shape == 2 ? told("sizes", Sizes{between(30, 70), oneOf({10, 256, 1001}), 1, 1})
                             : anyImages();
  auto algorithm = told("algorithm", cudnnSoftmaxAlgorithm_t(between(0, 2)));
  auto mode = told("mode", cudnnSoftmaxMode_t(between(0, 1)));
  Sizes kept = sizes;
  std::fill(kept.begin() + 1, mode == CUDNN_SOFTMAX_MODE_CHANNEL ? kept.begin() + 2 : kept.end(), 1);
  Groups rows(sizes, kept);
  bool isLog = algorithm == CUDNN_SOFTMAX_LOG;
  double centre = algorithm != CUDNN_SOFTMAX_FAST && oneIn(3) ? 100 : 0;
  Array x(type, sizes, layout, centre - 4, centre + 4), y(type, sizes, layout), dy(type, sizes, layout),
      dx(type, sizes, layout);
  auto softmax = [&](const Values& v) {
    Values sums = rows.sum([&](int i, int) { return exp(v[i] - centre); });
    return rows.map([&](int i, int row) {
      return isLog ? v[i] - centre - log(sums[row]) : exp(v[i] - centre) / sums[row];
    });
  };
  auto gradientAt = [&](const Values& v) {
    Values sums = rows.sum([&](int i, int) { return dy.values[i] * (isLog ? 1 : v[i]); });
    return rows.map([&](int i, int row) {
      return isLog ? dy.values[i] - exp(v[i]) * sums[row] : v[i] * (dy.values[i] - sums[row]);
    });
  };

  Blend blend({&y, &dx});
  Values exact = softmax(x.values);
  submit([&] {
    return cudnnSoftmaxForward(handle, algorithm, mode, blend.alpha, BOTH(x), blend.beta, BOTH(y));
  });
  blend.expect("y", y, exact, 0, isLog ? 1 : 1e-4);
  confirmed(gradientAt(exact), softmax, x.values, dy.values);
  y.write(exact);
  submit([&] {
    return cudnnSoftmaxBackward(handle, algorithm, mode, blend.alpha, BOTH(y), BOTH(dy), blend.beta,
                                BOTH(dx));
  });
  blend.expect("dx", dx, gradientAt(y.values), 0, 1. / rows.members);
}

inline void checkBatchNorm() {
  cudnnDataType_t type = anyType(), real = realTypeOf(type);
  Layout layout = anyLayout();
  Sizes sizes = oneIn(5) ? told("sizes", Sizes{6, oneOf({2, 8}), 40, oneOf({31, 32})}) : anyImages();
  sizes[0] += 4;
  auto mode = told("mode", oneOf({CUDNN_BATCHNORM_PER_ACTIVATION, CUDNN_BATCHNORM_SPATIAL,
                                  CUDNN_BATCHNORM_SPATIAL, CUDNN_BATCHNORM_SPATIAL_PERSISTENT}));
  Sizes kept = sizes;
  kept[0] = 1;
  if (mode != CUDNN_BATCHNORM_PER_ACTIVATION) std::fill(kept.begin() + 2, kept.end(), 1);
  Groups channels(sizes, kept);
  constexpr double kEpsilon = 0.01, kFactor = 0.25;
  double centre = told("centre", oneOf({0, 0, 20})), n = channels.members, tolerance = 5 * toleranceOf(real);
  Array x(type, sizes, layout, centre - 2, centre + 2), y(type, sizes, layout), dy(type, sizes, layout),
      dx(type, sizes, layout), inferred(type, sizes, layout);
  Array scale(real, kept), bias(real, kept), dScale(real, kept), dBias(real, kept), savedMean(real, kept),
      savedSpread(real, kept);
  Array runningMean(real, kept), runningVariance(real, kept, kChannelsFirst, 0.5, 2);
  DESCRIPTOR(Tensor) parameters;
  OK(cudnnDeriveBNTensorDescriptor(parameters, x.descriptor, mode));

  Values mean, variance;
  auto standard = [&](const Values& v, int i, int c) {
    return (v[i] - mean[c]) / sqrt(variance[c] + kEpsilon);
  };
  auto apply = [&](const Values& v) {
    return channels.map([&](int i, int c) { return scale.values[c] * standard(v, i, c) + bias.values[c]; });
  };
  auto normalize = [&](const Values& v) {
    mean = channels.sum([&](int i, int) { return v[i] / n; });
    variance = channels.sum([&](int i, int c) { return (v[i] - mean[c]) * (v[i] - mean[c]) / n; });
    return apply(v);
  };

  Blend blend({&y, &dx, &inferred}), ofParameters({&dScale, &dBias});
  submit([&] {
    return cudnnBatchNormalizationForwardInference(handle, mode, blend.alpha, blend.beta, BOTH(x),
                                                   BOTH(inferred), parameters, scale.data, bias.data,
                                                   runningMean.data, runningVariance.data, kEpsilon);
  });
  mean = runningMean.values, variance = runningVariance.values;
  blend.expect("the inferred y", inferred, apply(x.values), tolerance);

  bool saves = told("saves", !oneIn(3));
  void *meanData = saves ? savedMean.data : nullptr, *spreadData = saves ? savedSpread.data : nullptr;
  submit([&] {
    return cudnnBatchNormalizationForwardTraining(
        handle, mode, blend.alpha, blend.beta, BOTH(x), BOTH(y), parameters, scale.data, bias.data, kFactor,
        runningMean.data, runningVariance.data, kEpsilon, meanData, spreadData);
  });
  Values normalized = normalize(x.values), spread, newMean, newVariance;
  blend.expect("y", y, normalized, tolerance);
  for (int c = 0; c < channels.count; ++c) {
    spread.push_back(1 / sqrt(variance[c] + kEpsilon));
    newMean.push_back((1 - kFactor) * runningMean.values[c] + kFactor * mean[c]);
    newVariance.push_back((1 - kFactor) * runningVariance.values[c] + kFactor * variance[c] * n / (n - 1));
  }
  compare("the running mean", runningMean.read(), newMean, tolerance);
  compare("the running variance", runningVariance.read(), newVariance, tolerance);
  if (saves) compare("the saved mean", savedMean.read(), mean, tolerance);
  if (saves) compare("the saved spread", savedSpread.read(), spread, tolerance);

  Values toBias, toScale;
  auto gradientFor = [&](const Values& g) {
    toBias = channels.sum([&](int i, int) { return g[i]; });
    toScale = channels.sum([&](int i, int c) { return g[i] * standard(x.values, i, c); });
    return channels.map([&](int i, int c) {
      return scale.values[c] * spread[c] * (g[i] - toBias[c] / n - standard(x.values, i, c) * toScale[c] / n);
    });
  };
  submit([&] {
    return cudnnBatchNormalizationBackward(
        handle, mode, blend.alpha, blend.beta, ofParameters.alpha, ofParameters.beta, BOTH(x), BOTH(dy),
        BOTH(dx), parameters, scale.data, dScale.data, dBias.data, kEpsilon, meanData, spreadData);
  });
  blend.expect("dx", dx, confirmed(gradientFor(dy.values), normalize, x.values, dy.values), tolerance);
  ofParameters.expect("dScale", dScale, toScale, tolerance);
  ofParameters.expect("dBias", dBias, toBias, tolerance);

  // NVIDIA's library fuses an addition and a ReLU for this kind alone.
  if (againstNvidia && (type != CUDNN_DATA_HALF || layout != kChannelsLast ||
                        mode != CUDNN_BATCHNORM_SPATIAL_PERSISTENT || sizes[1] % 4 || !saves))
    return;
  Array z(type, sizes, layout), dz(type, sizes, layout);
  DESCRIPTOR(Activation) relu;
  OK(cudnnSetActivationDescriptor(relu, CUDNN_ACTIVATION_RELU, CUDNN_PROPAGATE_NAN, 0));
  constexpr auto kOps = CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION;
  size_t forwardBytes, backwardBytes, reserveBytes;
  OK(cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(handle, mode, kOps, x.descriptor, z.descriptor,
                                                              y.descriptor, parameters, relu, &forwardBytes));
  OK(cudnnGetBatchNormalizationBackwardExWorkspaceSize(handle, mode, kOps, x.descriptor, y.descriptor,
                                                       dy.descriptor, dz.descriptor, dx.descriptor,
                                                       parameters, relu, &backwardBytes));
  OK(cudnnGetBatchNormalizationTrainingExReserveSpaceSize(handle, mode, kOps, relu, x.descriptor,
                                                          &reserveBytes));
  Memory work(std::max(forwardBytes, backwardBytes)), reserve(reserveBytes);
  Factor one(type, 1), zero(type, 0);
  submit([&] {
    return cudnnBatchNormalizationForwardTrainingEx(handle, mode, kOps, one, zero, BOTH(x), BOTH(z), BOTH(y),
                                                    parameters, scale.data, bias.data, 0, runningMean.data,
                                                    runningVariance.data, kEpsilon, meanData, spreadData,
                                                    relu, work.data, work.bytes, reserve.data, reserve.bytes);
  });
  Values fused = y.read(), passed = channels.map([&](int i, int) { return fused[i] > 0 ? dy.values[i] : 0; });
  normalize(x.values);
  compare("the fused y", fused,
          channels.map([&](int i, int) { return std::max(normalized[i] + z.values[i], 0.); }),
          5 * toleranceOf(type));
  submit([&] {
    return cudnnBatchNormalizationBackwardEx(handle, mode, kOps, one, zero, one, zero, BOTH(x), BOTH(y),
                                             BOTH(dy), BOTH(dz), BOTH(dx), parameters, scale.data, bias.data,
                                             dScale.data, dBias.data, kEpsilon, meanData, spreadData, relu,
                                             work.data, work.bytes, reserve.data, reserve.bytes);
  });
  compare("dz", dz.read(), passed, 0);
  compare("the fused dx", dx.read(), gradientFor(passed), 5 * toleranceOf(type));
}

inline void checkLrn() {
  cudnnDataType_t type = anyType();
  Layout layout = anyLayout();
  Sizes sizes = told("sizes", Sizes{between(1, 2), between(1, 12), between(1, 3), between(1, 4)});
  int n = told("n", between(1, 7)), plane = sizes[2] * sizes[3];
  constexpr double kAlpha = 0.8, kBeta = 0.75, kK = 1.5;
  auto normalize = [&](const Values& v) {
    Values ys(v.size());
    forEach(sizes, [&](int i, const Sizes& at) {
      double squares = 0;
      for (int c = std::max(at[1] - (n - 1) / 2, 0); c <= std::min(at[1] + n / 2, sizes[1] - 1); ++c)
        squares += pow(v[i + (c - at[1]) * plane], 2);
      ys[i] = v[i] * pow(kK + kAlpha / n * squares, -kBeta);
    });
    return ys;
  };
  Array x(type, sizes, layout, -2, 2), y(type, sizes, layout), dy(type, sizes, layout),
      dx(type, sizes, layout);
  DESCRIPTOR(LRN) lrn;
  OK(cudnnSetLRNDescriptor(lrn, n, kAlpha, kBeta, kK));
  Blend blend({&y, &dx});
  submit([&] {
    return cudnnLRNCrossChannelForward(handle, lrn, CUDNN_LRN_CROSS_CHANNEL_DIM1, blend.alpha, BOTH(x),
                                       blend.beta, BOTH(y));
  });
  blend.expect("y", y, normalize(x.values));
  y.write(normalize(x.values));
  submit([&] {
    return cudnnLRNCrossChannelBackward(handle, lrn, CUDNN_LRN_CROSS_CHANNEL_DIM1, blend.alpha, BOTH(y),
                                        BOTH(dy), BOTH(x), blend.beta, BOTH(dx));
  });
  blend.expect("dx", dx, differentiate(normalize, x.values, dy.values), kDifferenceTolerance);
}

struct Dropout {
  explicit Dropout(float probability) : states(stateBytes()) {
    OK(cudnnSetDropoutDescriptor(descriptor, handle, probability, states.data, states.bytes, generator()));
  }

  static size_t stateBytes() {
    size_t bytes;
    OK(cudnnDropoutGetStatesSize(handle, &bytes));
    return bytes;
  }

  Memory states;
  DESCRIPTOR(Dropout) descriptor;
};

inline void checkDropout() {
  cudnnDataType_t type = anyType();
  Layout layout = anyLayout();
  Sizes sizes = anyImages();
  double probability = told("probability", oneOf({0., 0.25, 0.5, 0.875}));
  // The gradient comes in x's layout, as the mask needs.
  Array x(type, sizes, layout, 1, 2), y(type, sizes, layout), dx(type, sizes, layout);
  Dropout dropout(probability);
  size_t bytes;
  OK(cudnnDropoutGetReserveSpaceSize(x.descriptor, &bytes));
  Memory reserve(bytes);
  submit(
      [&] { return cudnnDropoutForward(handle, dropout.descriptor, BOTH(x), BOTH(y), reserve.data, bytes); });
  Values found = y.read();
  auto masked = [&](Values v) {
    for (size_t i = 0; i < v.size(); ++i) v[i] = found[i] == 0 ? 0 : v[i] / (1 - probability);
    return v;
  };
  compare("y", found, masked(x.values), toleranceOf(type));
  double dropped = std::count(found.begin(), found.end(), 0.), expected = probability * found.size();
  if (std::abs(dropped - expected) > 6 * sqrt(expected * (1 - probability)))
    throw Mismatch{"the share dropped"};
  std::reverse(x.values.begin(), x.values.end());
  x.write(x.values);
  submit([&] {
    return cudnnDropoutBackward(handle, dropout.descriptor, BOTH(x), BOTH(dx), reserve.data, bytes);
  });
  compare("dx", dx.read(), masked(x.values), toleranceOf(type));

  if (againstNvidia || probability != 0.5 || found.size() < 64) return;
  Graph graph(
      [&] { return cudnnDropoutForward(handle, dropout.descriptor, BOTH(x), BOTH(y), reserve.data, bytes); });
  graph.run();
  found = y.read();
  graph.run();
  if (found == y.read()) throw Mismatch{"a replay repeated its mask"};
}
