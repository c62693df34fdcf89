#include <algorithm>

#include "dnn/gpu/elements.h"
#include "dnn/gpu/rnn_cells.h"

namespace heddle::dnn {
namespace {

struct Integers {
  int values[kBlockThreads];
};

__global__ void storeIntegers(const __grid_constant__ Integers integers, int count, int* destination) {
  if (threadIdx.x < count) destination[threadIdx.x] = integers.values[threadIdx.x];
}

__device__ int offsetIn(const SequenceArray& array, int step, int sequence) {
  return array.starts ? (array.starts[step] + sequence) * array.batchStride
                      : step * array.stepStride + sequence * array.batchStride;
}

template <class Real>
__global__ void copyVectors(const __grid_constant__ SequenceCopy copy, Divisor width, Divisor batch) {
  if (threadIndex() >= copy.steps * copy.batch * copy.width) return;
  auto [vector, i] = width.divide(threadIndex());
  auto [step, sequence] = batch.divide(vector);
  Elements<Real> from(copy.from.data, copy.type), to(copy.to.data, copy.type);
  bool exists = !copy.lengths || step < copy.lengths[sequence];
  if (exists || !copy.to.starts)
    to.set(offsetIn(copy.to, step, sequence) + i,
           exists ? from[offsetIn(copy.from, step, sequence) + i] : Real(copy.padding));
}

// A thread's unit of one sequence.
template <class Real>
struct Unit {
  __device__ Unit(const CellStep& cellStep, Divisor width) : s(cellStep) {
    auto [row, column] = width.divide(threadIndex());
    sequence = row;
    unit = column;
  }

  __device__ bool exists() const { return sequence < s.batch; }
  __device__ bool hasEnded() const { return s.lengths && s.step >= s.lengths[sequence]; }
  __device__ bool projects() const { return s.output < s.hidden; }

  __device__ Elements<Real> operator()(const void* array) const { return {array, s.type}; }
  __device__ int gate(int which) const { return (sequence * gatesOf(s.cell) + which) * s.hidden + unit; }
  __device__ int inHidden() const { return sequence * s.hidden + unit; }
  __device__ int inOutput() const { return sequence * s.output + unit; }

  __device__ bool clips(Real c) const { return s.clip.enabled && clipped(c) != c; }

  // As in NVIDIA's library, the cell state is clipped where it is used, so the last one comes out whole.
  __device__ Real clipped(Real c) const {
    if (!s.clip.enabled || (s.clip.propagatesNan && c != c)) return c;
    return fmin(fmax(c, Real(s.clip.low)), Real(s.clip.high));
  }

  // Leaves 0 in dh, for the recurrent product to add to.
  __device__ Real takeGradient(const CellGradients& g) const {
    Real total = (*this)(g.dh)[inOutput()] + (*this)(g.dy)[sequence * g.dyStride + unit];
    (*this)(g.dh).set(inOutput(), 0);
    return total;
  }

  const CellStep& s;
  int sequence, unit;
};

template <class Real>
__global__ void advanceCells(const __grid_constant__ CellStep s, Divisor hidden, const void* recurrent,
                             const void* inputBias, const void* recurrentBias) {
  Unit<Real> u(s, hidden);
  if (!u.exists()) return;
  if (u.hasEnded()) {
    if (u.unit < s.output) u(s.hAfter).set(u.inOutput(), u(s.hBefore)[u.inOutput()]);
    if (s.cAfter) u(s.cAfter).set(u.inHidden(), u(s.cBefore)[u.inHidden()]);
    if (s.kept) u(s.kept).set(u.inHidden(), 0);
    return;
  }

  auto term = [&](const void* products, const void* bias, int gate) {
    return u(products)[u.gate(gate)] + (bias ? u(bias)[gate * s.hidden + u.unit] : 0);
  };
  auto sum = [&](int gate) { return term(s.gates, inputBias, gate) + term(recurrent, recurrentBias, gate); };
  auto keep = [&](int gate, Real value) { return u(s.gates).set(u.gate(gate), value), value; };

  Real h;
  if (s.cell == CUDNN_LSTM) {
    Real input = keep(0, sigmoid(sum(0))), forget = keep(1, sigmoid(sum(1))), fresh = keep(2, tanh(sum(2)));
    Real c = forget * u.clipped(u(s.cBefore)[u.inHidden()]) + input * fresh;
    u(s.cAfter).set(u.inHidden(), c);
    h = keep(3, sigmoid(sum(3))) * tanh(u.clipped(c));
  } else if (s.cell == CUDNN_GRU) {
    Real reset = keep(0, sigmoid(sum(0))), update = keep(1, sigmoid(sum(1))),
         past = term(recurrent, recurrentBias, 2);
    u(s.kept).set(u.inHidden(), past);
    h = (1 - update) * keep(2, tanh(term(s.gates, inputBias, 2) + reset * past)) +
        update * u(s.hBefore)[u.inHidden()];
  } else {
    Real total = sum(0);
    h = keep(0, s.cell == CUDNN_RNN_TANH ? tanh(total) : total < 0 ? 0 : total);
  }
  if (u.projects()) u(s.kept).set(u.inHidden(), h);
  if (u.unit < s.output) u(s.hAfter).set(u.inOutput(), u.projects() ? 0 : h);
}

template <class Real>
__global__ void takeGradients(const __grid_constant__ CellStep s, Divisor output,
                              const __grid_constant__ CellGradients g) {
  Unit<Real> u(s, output);
  if (u.exists()) u(g.dProjected).set(u.inOutput(), u.hasEnded() ? 0 : u.takeGradient(g));
}

template <class Real>
__global__ void differentiateCells(const __grid_constant__ CellStep s, Divisor hidden,
                                   const __grid_constant__ CellGradients g) {
  Unit<Real> u(s, hidden);
  if (!u.exists()) return;
  auto give = [&](int gate, Real gradient, Real recurrentShare = 1) {
    u(g.dGates).set(u.gate(gate), gradient);
    if (g.dRecurrent != g.dGates) u(g.dRecurrent).set(u.gate(gate), gradient * recurrentShare);
  };
  if (u.hasEnded()) {
#pragma nounroll
    for (int gate = 0; gate < gatesOf(s.cell); ++gate) give(gate, 0);
    return;
  }

  auto value = [&](int gate) { return u(s.gates)[u.gate(gate)]; };
  Real dh = u.projects() ? u(g.dKept)[u.inHidden()] : u.takeGradient(g);
  if (s.cell == CUDNN_LSTM) {
    Real input = value(0), forget = value(1), fresh = value(2), output = value(3);
    Real before = u(s.cBefore)[u.inHidden()], c = u(s.cAfter)[u.inHidden()], squashed = tanh(u.clipped(c));
    Real dc = u(g.dc)[u.inHidden()] + (u.clips(c) ? 0 : dh * output * (1 - squashed * squashed));
    give(0, dc * fresh * input * (1 - input));
    give(1, dc * u.clipped(before) * forget * (1 - forget));
    give(2, dc * input * (1 - fresh * fresh));
    give(3, dh * squashed * output * (1 - output));
    u(g.dc).set(u.inHidden(), u.clips(before) ? 0 : dc * forget);
  } else if (s.cell == CUDNN_GRU) {
    Real reset = value(0), update = value(1), fresh = value(2),
         dFresh = dh * (1 - update) * (1 - fresh * fresh);
    give(0, dFresh * u(s.kept)[u.inHidden()] * reset * (1 - reset));
    give(1, dh * (u(s.hBefore)[u.inHidden()] - fresh) * update * (1 - update));
    give(2, dFresh, reset);
    u(g.dh).set(u.inHidden(), dh * update);
  } else {
    Real h = value(0);
    give(0, s.cell == CUDNN_RNN_TANH ? dh * (1 - h * h) : h > 0 ? dh : 0);
  }
}

}  // namespace

void uploadIntegers(const int* values, int count, int* destination, cudaStream_t stream) {
  for (int done = 0; done < count; done += kBlockThreads) {
    Integers integers = {};
    int taken = std::min(count - done, kBlockThreads);
    std::copy_n(values + done, taken, integers.values);
    library::launch(storeIntegers, threadsFor(taken, stream), integers, taken, destination + done);
  }
}

void copySequences(const SequenceCopy& copy, cudaStream_t stream) {
  withReal(copy.type, [&]<class Real> {
    library::launch(copyVectors<Real>, threadsFor(copy.steps * copy.batch * copy.width, stream), copy,
                    Divisor(copy.width), Divisor(copy.batch));
  });
}

void stepForward(const CellStep& step, const void* recurrent, const void* inputBias,
                 const void* recurrentBias, cudaStream_t stream) {
  withReal(step.type, [&]<class Real> {
    library::launch(advanceCells<Real>, threadsFor(step.batch * step.hidden, stream), step,
                    Divisor(step.hidden), recurrent, inputBias, recurrentBias);
  });
}

void takeOutputGradient(const CellStep& step, const CellGradients& gradients, cudaStream_t stream) {
  withReal(step.type, [&]<class Real> {
    library::launch(takeGradients<Real>, threadsFor(step.batch * step.output, stream), step,
                    Divisor(step.output), gradients);
  });
}

void stepBackward(const CellStep& step, const CellGradients& gradients, cudaStream_t stream) {
  withReal(step.type, [&]<class Real> {
    library::launch(differentiateCells<Real>, threadsFor(step.batch * step.hidden, stream), step,
                    Divisor(step.hidden), gradients);
  });
}

}  // namespace heddle::dnn
