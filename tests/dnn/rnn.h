// Recurrent networks, by version 8's calls. Every gradient is checked by finite differences.
#pragma once

#include "layers.h"

struct Network {
  // Where a gate's matrix and bias are among the weights, or -1.
  struct Gate {
    int matrix, bias;
  };

  // The index of a step of a sequence among the vectors of x or y.
  int placeOf(int step, int sequence) const {
    if (layout == CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED) return sequence * steps + step;
    if (layout == CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED) return step * batch + sequence;
    for (int length : lengths) sequence += std::min(length, step);
    return sequence;
  }

  Values apply(const Values& w, Gate gate, const Values& v, int rows) const {
    Values result = gate.matrix < 0 ? v : Values(rows);
    for (int i = 0; i < rows; ++i) {
      for (size_t j = 0; gate.matrix >= 0 && j < v.size(); ++j)
        result[i] += w[gate.matrix + i * v.size() + j] * v[j];
      if (gate.bias >= 0) result[i] += w[gate.bias + i];
    }
    return result;
  }

  void advance(const Values& w, const std::vector<Gate>& own, const Values& x, Values& h, double* c) const {
    Values in[4], past[4], next(hidden);
    for (int g = 0; g < gates(); ++g)
      in[g] = apply(w, own[g], x, hidden), past[g] = apply(w, own[gates() + g], h, hidden);
    for (int i = 0; i < hidden; ++i) {
      auto sum = [&](int g) { return in[g][i] + past[g][i]; };
      auto gate = [&](int g) { return 1 / (1 + exp(-sum(g))); };
      if (cell == CUDNN_LSTM) c[i] = gate(1) * std::clamp(c[i], -clip, clip) + gate(0) * tanh(sum(2));
      next[i] = cell == CUDNN_LSTM  ? gate(3) * tanh(std::clamp(c[i], -clip, clip))
                : cell == CUDNN_GRU ? (1 - gate(1)) * tanh(in[2][i] + gate(0) * past[2][i]) + gate(1) * h[i]
                : cell == CUDNN_RNN_TANH ? tanh(sum(0))
                                         : std::max(sum(0), 0.);
    }
    h = output < hidden ? apply(w, own[8], next, output) : next;
  }

  // Gives y, hy and cy, one after another. The padding of y is 0.
  Values run(const Values& w, const Values& x, Values h, Values c) const {
    Values y(steps * batch * directions * output);
    for (int b = 0; b < batch; ++b) {
      std::vector<Values> vectors;
      for (int t = 0; t < lengths[b]; ++t)
        vectors.emplace_back(&x[placeOf(t, b) * input], &x[placeOf(t, b) * input] + input);
      for (int layer = 0; layer < layers; ++layer) {
        std::vector<Values> outputs(lengths[b]);
        for (int d = 0, track = layer * directions; d < directions; ++d, ++track) {
          double* stored = &h[(track * batch + b) * output];
          Values state(stored, stored + output);
          for (int done = 0; done < lengths[b]; ++done) {
            int t = d ? lengths[b] - 1 - done : done;
            advance(w, parameters[track], vectors[t], state, &c[(track * batch + b) * hidden]);
            outputs[t].insert(outputs[t].end(), state.begin(), state.end());
          }
          std::copy(state.begin(), state.end(), stored);
        }
        vectors = outputs;
      }
      for (int t = 0; t < lengths[b]; ++t)
        std::copy(vectors[t].begin(), vectors[t].end(), &y[placeOf(t, b) * directions * output]);
    }
    return join(y, h, c);
  }

  Values join(Values y, const Values& h, const Values& c) const {
    y.insert(y.end(), h.begin(), h.end());
    if (cell == CUDNN_LSTM) y.insert(y.end(), c.begin(), c.end());
    return y;
  }

  // Zeroes what lies past the sequences' ends.
  Values withoutPadding(const Values& all) const {
    Values kept(all.size());
    for (int b = 0, width = all.size() / steps / batch; b < batch; ++b)
      for (int t = 0; t < lengths[b]; ++t)
        std::copy_n(&all[placeOf(t, b) * width], width, &kept[placeOf(t, b) * width]);
    return kept;
  }

  int gates() const { return cell == CUDNN_LSTM ? 4 : cell == CUDNN_GRU ? 3 : 1; }

  cudnnRNNMode_t cell =
      told("cell", oneOf({CUDNN_RNN_RELU, CUDNN_RNN_TANH, CUDNN_LSTM, CUDNN_LSTM, CUDNN_GRU}));
  cudnnRNNDataLayout_t layout = told("layout", cudnnRNNDataLayout_t(between(0, 2)));
  bool skipsInput = told("skips", oneIn(6));
  int layers = told("layers", between(1, 2)), directions = told("directions", between(1, 2));
  int steps = told("steps", between(1, 4)), batch = told("batch", between(1, 3)),
      hidden = told("hidden", between(2, 4));
  int input = told("input", skipsInput ? hidden : between(1, 4));
  int output = told("output", cell == CUDNN_LSTM && oneIn(3) ? hidden - 1 : hidden);
  double clip = INFINITY;
  Sizes lengths;
  std::vector<std::vector<Gate>> parameters;
};

inline void checkRnn() {
  cudnnDataType_t type = anyType();
  Network n;
  bool isPrecise = type == realTypeOf(type), isRagged = oneIn(2);
  // Rounding may put a value on the other side of a kink.
  if (!isPrecise && n.cell == CUDNN_RNN_RELU) n.cell = CUDNN_RNN_TANH;
  if (isPrecise && n.cell == CUDNN_LSTM && oneIn(2)) n.clip = told("clip", 0.375);
  for (int b = 0; b < n.batch; ++b) n.lengths.push_back(b && isRagged ? between(1, n.steps) : n.steps);
  n.layout == CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED ? std::sort(n.lengths.rbegin(), n.lengths.rend())
                                                     : std::reverse(n.lengths.begin(), n.lengths.end());
  told("lengths", n.lengths);

  Dropout dropout(0);
  DESCRIPTOR(RNN) rnn;
  OK(cudnnSetRNNDescriptor_v8(
      rnn, CUDNN_RNN_ALGO_STANDARD, n.cell, told("biases", cudnnRNNBiasMode_t(between(0, 3))),
      cudnnDirectionMode_t(n.directions - 1), cudnnRNNInputMode_t(n.skipsInput), type, realTypeOf(type),
      type == CUDNN_DATA_FLOAT ? CUDNN_FMA_MATH : CUDNN_DEFAULT_MATH, n.input, n.hidden, n.output, n.layers,
      dropout.descriptor, CUDNN_RNN_PADDED_IO_ENABLED));
  if (n.clip < INFINITY)
    OK(cudnnRNNSetClip_v8(rnn, CUDNN_RNN_CLIP_MINMAX, CUDNN_PROPAGATE_NAN, -n.clip, n.clip));
  DESCRIPTOR(RNNData) xDesc, yDesc;
  double zero = 0;
  OK(cudnnSetRNNDataDescriptor(xDesc, type, n.layout, n.steps, n.batch, n.input, n.lengths.data(), &zero));
  OK(cudnnSetRNNDataDescriptor(yDesc, type, n.layout, n.steps, n.batch, n.directions * n.output,
                               n.lengths.data(), &zero));
  size_t weightBytes, workBytes, reserveBytes;
  OK(cudnnGetRNNWeightSpaceSize(handle, rnn, &weightBytes));
  OK(cudnnGetRNNTempSpaceSizes(handle, rnn, CUDNN_FWD_MODE_TRAINING, xDesc, &workBytes, &reserveBytes));
  Memory work(workBytes), reserve(reserveBytes), lengths(sizeof(int) * n.batch);
  OK(cudaMemcpyAsync(lengths.data, n.lengths.data(), lengths.bytes, cudaMemcpyHostToDevice, stream));
  auto* deviceLengths = static_cast<int*>(lengths.data);

  int tracks = n.layers * n.directions;
  Sizes ws{1, int(weightBytes / withType(type, [](auto x) { return sizeof x; }))},
      xs{n.steps * n.batch, n.input}, ys{xs[0], n.directions * n.output};
  Sizes hs{tracks, n.batch, n.output}, cs{tracks, n.batch, n.hidden};
  Array w(type, ws), dw(type, ws), x(type, xs), dx(type, xs), y(type, ys), dy(type, ys);
  Array hx(type, hs), hy(type, hs), dhx(type, hs), dhy(type, hs), cx(type, cs), cy(type, cs), dcx(type, cs),
      dcy(type, cs);
  n.parameters.resize(tracks);
  for (int track = 0; track < tracks; ++track) {
    for (int id = 0; id < 2 * n.gates() + (n.output < n.hidden); ++id) {
      DESCRIPTOR(Tensor) matrixDesc, biasDesc;
      void *matrix, *bias;
      OK(cudnnGetRNNWeightParams(handle, rnn, track, weightBytes, w.data, id, matrixDesc, &matrix, biasDesc,
                                 &bias));
      n.parameters[track].push_back({matrix ? w.indexAt(matrix) : -1, bias ? w.indexAt(bias) : -1});
    }
  }
  for (Array* optional : {&hx, &cx, &dhy, &dcy}) {
    if (!oneIn(4)) continue;
    optional->data = nullptr;
    std::fill(optional->values.begin(), optional->values.end(), 0);
  }

  double tolerance = 3 * toleranceOf(type);
  for (auto mode : {CUDNN_FWD_MODE_INFERENCE, CUDNN_FWD_MODE_TRAINING}) {
    for (Array* output : {&y, &hy, &cy}) output->write(output->values);
    bool trains = mode == CUDNN_FWD_MODE_TRAINING;
    submit([&] {
      return cudnnRNNForward(handle, rnn, mode, deviceLengths, xDesc, x.data, yDesc, y.data, BOTH(hx),
                             hy.data, BOTH(cx), cy.data, weightBytes, w.data, workBytes, work.data,
                             trains ? reserveBytes : 0, trains ? reserve.data : nullptr);
    });
    Values found = n.layout == CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED ? n.withoutPadding(y.read()) : y.read();
    compare("y, hy and cy", n.join(found, hy.read(), cy.read()),
            n.run(w.values, x.values, hx.values, cx.values), tolerance);
  }

  submit([&] {
    return cudnnRNNBackwardData_v8(handle, rnn, deviceLengths, yDesc, y.data, dy.data, xDesc, dx.data,
                                   BOTH(hx), dhy.data, dhx.data, BOTH(cx), dcy.data, dcx.data, weightBytes,
                                   w.data, workBytes, work.data, reserveBytes, reserve.data);
  });
  bool adds = oneIn(2) || againstNvidia;
  submit([&] {
    return cudnnRNNBackwardWeights_v8(handle, rnn, adds ? CUDNN_WGRAD_MODE_ADD : CUDNN_WGRAD_MODE_SET,
                                      deviceLengths, xDesc, x.data, BOTH(hx), yDesc, y.data, weightBytes,
                                      dw.data, workBytes, work.data, reserveBytes, reserve.data);
  });
  auto gradientTo = [&](const Array& varied) {
    auto forward = [&](const Values& v) {
      auto of = [&](const Array& array) -> const Values& { return &array == &varied ? v : array.values; };
      return n.run(of(w), of(x), of(hx), of(cx));
    };
    return differentiate(forward, varied.values, n.join(dy.values, dhy.values, dcy.values));
  };
  tolerance = std::max(tolerance, kDifferenceTolerance);
  compare("dx", n.withoutPadding(dx.read()), gradientTo(x), tolerance);
  compare("dhx", dhx.read(), gradientTo(hx), tolerance);
  if (n.cell == CUDNN_LSTM) compare("dcx", dcx.read(), gradientTo(cx), tolerance);
  Values toWeights = gradientTo(w);
  for (size_t i = 0; adds && i < toWeights.size(); ++i) toWeights[i] += dw.values[i];
  compare("dw", dw.read(), toWeights, tolerance);
}
