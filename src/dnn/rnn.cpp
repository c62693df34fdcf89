// Sequences are copied into padded arrays, [step][batch][unit], so that everything but the recurrence is one
// product for a whole layer. The recurrence is a product and a kernel for each step.
#include "dnn/rnn.h"

#include <algorithm>

#include "dnn/gpu/batch_norm.h"
#include "dnn/gpu/elementwise.h"
#include "dnn/gpu/reduction.h"
#include "support/rounding.h"

namespace heddle::dnn {
namespace {

// Hands out aligned arrays from one of the caller's buffers, or only counts their bytes.
class Carver {
 public:
  explicit Carver(void* buffer) : buffer_(static_cast<char*>(buffer)) {}

  void* take(size_t bytes) {
    char* start = buffer_ && bytes ? buffer_ + used_ : nullptr;
    used_ += roundUp(bytes, kAlignment);
    return start;
  }

  size_t used() const { return used_; }

 private:
  static constexpr size_t kAlignment = 128;

  char* buffer_;
  size_t used_ = 0;
};

// What one direction of one layer keeps of each step. The states have one more step, at the end where the
// direction starts.
struct History {
  void *gates, *kept, *h, *c;
  void *dGates, *dRecurrent, *dProjected;
};

struct LayerInput {
  void *values, *mask;
};

struct Arrays {
  Arrays(const Network& n, const Sequences& x, void* workspace, void* reserve, bool trains)
      : work(workspace), reserved(reserve) {
    size_t bytes = bytesOf(n.type), batch = x.batch() * bytes, all = batch * x.steps;
    size_t gates = n.gates() * n.hidden, widest = std::max(n.input, n.directions * n.output);
    auto takeHistory = [&](Carver& from, bool withGradients) {
      History history{from.take(all * gates),
                      from.take(n.cell == CUDNN_GRU || n.projects() ? all * n.hidden : 0),
                      from.take((all + batch) * n.output),
                      from.take(n.cell == CUDNN_LSTM ? (all + batch) * n.hidden : 0)};
      if (!withGradients) return history;
      history.dGates = from.take(all * gates);
      history.dRecurrent = n.cell == CUDNN_GRU ? from.take(all * gates) : history.dGates;
      history.dProjected = from.take(n.projects() ? all * n.output : 0);
      return history;
    };

    lengths = static_cast<int*>(work.take(sizeof(int) * (x.batch() + x.steps)));
    products = work.take(batch * gates);
    dh = work.take(batch * n.output);
    dc = work.take(batch * n.hidden);
    for (void*& array : between) array = work.take(all * widest);
    History reused = takeHistory(work, false);
    for (int layer = 0; layer < n.layers; ++layer) {
      size_t elements = size_t{1} * x.steps * x.batch() * n.inputOf(layer);
      inputs.push_back(
          trains ? LayerInput{reserved.take(elements * bytes), reserved.take(layer ? maskBytes(elements) : 0)}
                 : LayerInput{between[layer % 2]});
      for (int direction = 0; direction < n.directions; ++direction)
        histories.push_back(trains ? takeHistory(reserved, true) : reused);
    }
  }

  Carver work, reserved;
  int* lengths;  // followed by the starts of a packed layout's steps
  void *products, *dh, *dc;
  void* between[2];  // the layers' inputs in inference, and their gradients in training
  std::vector<LayerInput> inputs;
  std::vector<History> histories;
};

class RnnPass {
 public:
  explicit RnnPass(const RnnCall& call)
      : call_(call),
        n_(call.network),
        stream_(call.session.stream),
        steps_(call.x.steps),
        batch_(call.x.batch()),
        gateWidth_(n_.gates() * n_.hidden),
        weights_(n_),
        arrays_(n_, call.x, call.workspace, call.reserve, call.reserve != nullptr) {}

  void forward(const void* weights, const void* x, void* y, RnnState first, RnnState last) {
    uploadLengths();
    copy(arrayOf(call_.x, x), padded(arrays_.inputs[0].values, n_.input), n_.input);
    for (int layer = 0; layer < n_.layers; ++layer) {
      bool isLast = layer + 1 == n_.layers;
      if (layer && drops())
        dropOut(call_.dropout, inputOf(layer), inputOf(layer).data, arrays_.inputs[layer].mask, stream_);
      SequenceArray output =
          isLast ? arrayOf(call_.y, y) : padded(arrays_.inputs[layer + 1].values, n_.inputOf(layer + 1));
      for (int direction = 0; direction < n_.directions; ++direction) {
        Track track = trackOf(layer, direction);
        runForward(track, weights, first, last);
        copy(padded(at(track.history.h, 1 - direction, n_.output), n_.output), output, n_.output,
             isLast ? call_.y.padding : 0);
        output.data = advance(output.data, n_.type, n_.output);
      }
    }
  }

  void backwardData(const void* weights, const void* dy, void* dx, RnnState dLast, RnnState dFirst) {
    uploadLengths();
    auto [dOutput, dInput] = arrays_.between;
    copy(arrayOf(call_.y, dy), padded(dOutput, call_.y.width), call_.y.width);
    for (int layer = n_.layers - 1; layer >= 0; --layer) {
      for (int direction = 0; direction < n_.directions; ++direction)
        runBackward(trackOf(layer, direction), weights, dOutput, dInput, dLast, dFirst);
      if (layer && drops())
        dropOutBackward(call_.dropout, inputOf(layer).at(dInput), dInput, arrays_.inputs[layer].mask,
                        stream_);
      std::swap(dOutput, dInput);
    }
    copy(padded(dOutput, n_.input), arrayOf(call_.x, dx), n_.input, call_.x.padding);
  }

  void backwardWeights(void* dWeights, Blend blend) const {
    int vectors = steps_ * batch_;
    auto addProduct = [&](int64_t offset, const void* gradients, int rows, const void* inputs, int columns) {
      if (void* output = parameter(dWeights, offset))
        multiply(rows, columns, vectors, {gradients, true}, {inputs}, output, blend);
    };
    auto addBias = [&](int64_t offset, const void* gradients) {
      if (void* output = parameter(dWeights, offset))
        sumChannels(n_.type, {vectors, gateWidth_, 1}, gradients, output, blend, stream_);
    };
    for (int index = 0; index < n_.layers * n_.directions; ++index) {
      auto [layer, direction, history, offsets] = trackOf(index / n_.directions, index % n_.directions);
      addProduct(offsets.input, history.dGates, gateWidth_, arrays_.inputs[layer].values, n_.inputOf(layer));
      addProduct(offsets.recurrent, history.dRecurrent, gateWidth_, at(history.h, direction, n_.output),
                 n_.output);
      addProduct(offsets.projection, history.dProjected, n_.output, history.kept, n_.hidden);
      addBias(offsets.inputBias, history.dGates);
      addBias(offsets.recurrentBias, history.dRecurrent);
    }
  }

 private:
  // One direction of one layer.
  struct Track {
    int layer, direction;
    const History& history;
    const WeightOffsets& offsets;
  };

  Track trackOf(int layer, int direction) const {
    int index = layer * n_.directions + direction;
    return {layer, direction, arrays_.histories[index], weights_.offsets[index]};
  }

  void runForward(const Track& track, const void* weights, RnnState first, RnnState last) const {
    const auto& [layer, direction, history, offsets] = track;
    if (offsets.input == WeightOffsets::kAbsent)
      transform(byGate(inputOf(layer).data, 1), byGate(history.gates, n_.gates()), {}, stream_);
    else
      multiply(steps_ * batch_, gateWidth_, n_.inputOf(layer), {inputOf(layer).data},
               {parameter(weights, offsets.input), true}, history.gates);

    int start = direction ? steps_ : 0;
    loadState(track, first, at(history.h, start, n_.output), at(history.c, start, n_.hidden));
    for (int done = 0; done < steps_; ++done) {
      CellStep step = stepOf(track, done);
      multiply(batch_, gateWidth_, n_.output, {step.hBefore}, {parameter(weights, offsets.recurrent), true},
               arrays_.products);
      stepForward(step, arrays_.products, parameter(weights, offsets.inputBias),
                  parameter(weights, offsets.recurrentBias), stream_);
      if (n_.projects())
        multiply(batch_, n_.output, n_.hidden, {step.kept}, {parameter(weights, offsets.projection), true},
                 step.hAfter, {1, 1});
    }
    storeState(track, at(history.h, steps_ - start, n_.output), at(history.c, steps_ - start, n_.hidden),
               last);
  }

  void runBackward(const Track& track, const void* weights, const void* dOutput, void* dInput, RnnState dLast,
                   RnnState dFirst) const {
    const auto& [layer, direction, history, offsets] = track;
    int width = n_.directions * n_.output;
    loadState(track, dLast, arrays_.dh, arrays_.dc);
    for (int done = steps_ - 1; done >= 0; --done) {
      CellStep step = stepOf(track, done);
      CellGradients g{advance(at(dOutput, step.step, width), n_.type, direction * n_.output),
                      width,
                      arrays_.dh,
                      arrays_.dc,
                      at(history.dProjected, step.step, n_.output),
                      arrays_.products,
                      at(history.dGates, step.step, gateWidth_),
                      at(history.dRecurrent, step.step, gateWidth_)};
      if (n_.projects()) {
        takeOutputGradient(step, g, stream_);
        multiply(batch_, n_.hidden, n_.output, {g.dProjected}, {parameter(weights, offsets.projection)},
                 arrays_.products);
      }
      stepBackward(step, g, stream_);
      multiply(batch_, n_.output, gateWidth_, {g.dRecurrent}, {parameter(weights, offsets.recurrent)}, g.dh,
               {1, 1});
    }
    storeState(track, arrays_.dh, arrays_.dc, dFirst);

    Blend afterOthers{1, direction ? 1. : 0.};
    if (offsets.input == WeightOffsets::kAbsent)
      reduce({}, byGate(history.dGates, n_.gates()), byGate(dInput, 1), afterOthers, stream_);
    else
      multiply(steps_ * batch_, n_.inputOf(layer), gateWidth_, {history.dGates},
               {parameter(weights, offsets.input)}, dInput, afterOthers);
  }

  // The step that a direction takes after `done` others.
  CellStep stepOf(const Track& track, int done) const {
    const History& history = track.history;
    int step = track.direction ? steps_ - 1 - done : done, before = step + track.direction,
        after = step + 1 - track.direction;
    return {n_.cell,
            n_.type,
            batch_,
            n_.hidden,
            n_.output,
            n_.clip,
            lengths_,
            step,
            at(history.gates, step, gateWidth_),
            at(history.kept, step, n_.hidden),
            at(history.h, before, n_.output),
            at(history.c, before, n_.hidden),
            at(history.h, after, n_.output),
            at(history.c, after, n_.hidden)};
  }

  // Calls move(the caller's array, ours) for h, and for an LSTM's c.
  template <class Move>
  void forEachState(const Track& track, RnnState theirs, const void* h, const void* c, Move move) const {
    int index = track.layer * n_.directions + track.direction;
    auto pair = [&](const void* all, const void* own, int width) {
      Tensor state = Tensor::rowMajor(n_.type, {batch_, width}, own);
      move(state.at(at(all, index, width)), state);
    };
    pair(theirs.h, h, n_.output);
    if (n_.cell == CUDNN_LSTM) pair(theirs.c, c, n_.hidden);
  }

  void loadState(const Track& track, RnnState from, void* h, void* c) const {
    forEachState(track, from, h, c, [&](const Tensor& theirs, const Tensor& ours) {
      theirs.data ? transform(theirs, ours, {}, stream_) : fill(ours, 0, stream_);
    });
  }

  void storeState(const Track& track, const void* h, const void* c, RnnState to) const {
    forEachState(track, to, h, c, [&](const Tensor& theirs, const Tensor& ours) {
      if (theirs.data) transform(ours, theirs, {}, stream_);
    });
  }

  void uploadLengths() {
    std::vector<int> table = call_.x.lengths;
    if (std::ranges::count(table, steps_) == batch_) return;
    for (int step = 0, start = 0; step < steps_; ++step) {
      table.push_back(start);
      start += std::ranges::count_if(call_.x.lengths, [&](int length) { return length > step; });
    }
    uploadIntegers(table.data(), batch_ + steps_, arrays_.lengths, stream_);
    lengths_ = arrays_.lengths;
  }

  SequenceArray padded(const void* data, int width) const {
    return {const_cast<void*>(data), batch_ * width, width};
  }

  SequenceArray arrayOf(const Sequences& sequences, const void* data) const {
    SequenceArray array = padded(data, sequences.width);
    if (sequences.layout == CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED)
      return {array.data, sequences.width, steps_ * sequences.width};
    if (sequences.layout == CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED && lengths_)
      array.starts = lengths_ + batch_;
    return array;
  }

  void copy(SequenceArray from, SequenceArray to, int width, double padding = 0) const {
    copySequences({n_.type, steps_, batch_, width, lengths_, from, to, padding}, stream_);
  }

  void multiply(int rows, int columns, int terms, Matrix left, Matrix right, void* output,
                Blend blend = {}) const {
    bool allowsTf32 =
        n_.mathType == CUDNN_TENSOR_OP_MATH || n_.mathType == CUDNN_TENSOR_OP_MATH_ALLOW_CONVERSION;
    call_.session.multiply({n_.type, rows, columns, terms, left, right, output, blend, allowsTf32});
  }

  // One of an array's matrices of [batch][width].
  void* at(const void* array, int index, int width) const {
    return advance(array, n_.type, int64_t{index} * batch_ * width);
  }

  void* parameter(const void* weights, int64_t offset) const {
    return offset == WeightOffsets::kAbsent ? nullptr : advance(weights, n_.type, offset);
  }

  Tensor inputOf(int layer) const {
    return Tensor::rowMajor(n_.type, {steps_ * batch_, n_.inputOf(layer)}, arrays_.inputs[layer].values);
  }

  Tensor byGate(const void* data, int gates) const {
    return Tensor::rowMajor(n_.type, {steps_ * batch_, gates, n_.hidden}, data);
  }

  bool drops() const { return call_.reserve && call_.dropout.probability > 0; }

  const RnnCall& call_;
  const Network& n_;
  cudaStream_t stream_;
  int steps_, batch_, gateWidth_;
  WeightLayout weights_;
  Arrays arrays_;
  const int* lengths_ = nullptr;  // on the device, unless every sequence has all the steps
};

}  // namespace

WeightLayout::WeightLayout(const Network& network) : offsets(network.layers * network.directions) {
  auto take = [&](bool present, int64_t elements) {
    return present ? (count += elements) - elements : WeightOffsets::kAbsent;
  };
  int64_t rows = int64_t{network.gates()} * network.hidden;
  for (int index = 0; WeightOffsets& own : offsets) {
    int layer = index++ / network.directions;
    own.input = take(layer || !network.skipsInput, rows * network.inputOf(layer));
    own.recurrent = take(true, rows * network.output);
    own.projection = take(network.projects(), int64_t{network.output} * network.hidden);
  }
  bool both = network.biases == CUDNN_RNN_DOUBLE_BIAS;
  for (WeightOffsets& own : offsets) {
    own.inputBias = take(both || network.biases == CUDNN_RNN_SINGLE_INP_BIAS, rows);
    own.recurrentBias = take(both || network.biases == CUDNN_RNN_SINGLE_REC_BIAS, rows);
  }
}

RnnSpace spaceFor(const Network& network, const Sequences& x) {
  Arrays arrays(network, x, nullptr, nullptr, true);
  return {arrays.work.used(), arrays.reserved.used()};
}

void rnnForward(const RnnCall& call, const void* weights, const void* x, void* y, RnnState first,
                RnnState last) {
  RnnPass(call).forward(weights, x, y, first, last);
}

void rnnBackwardData(const RnnCall& call, const void* weights, const void* dy, void* dx, RnnState dLast,
                     RnnState dFirst) {
  RnnPass(call).backwardData(weights, dy, dx, dLast, dFirst);
}

void rnnBackwardWeights(const RnnCall& call, void* dWeights, bool accumulates) {
  RnnPass(call).backwardWeights(dWeights, {1, accumulates ? 1. : 0.});
}

}  // namespace heddle::dnn
