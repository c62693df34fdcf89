#include <curand_kernel.h>

#include "dnn/gpu/dropout.h"
#include "dnn/gpu/elements.h"

namespace heddle::dnn {
namespace {

// A thread takes the four values of one draw, a block's width apart.
constexpr int kDrawn = 4;

__global__ void setState(DropoutState* state, DropoutState value) { *state = value; }
__global__ void countMask(DropoutState* state) { ++state->masksDrawn; }

template <class Real>
__global__ void applyMask(int count, Elements<Real> x, Elements<Real> y, Real scale, unsigned* mask,
                          bool draws, const DropoutState* state, uint64_t threshold) {
  uint4 bits = {};
  if (draws && state)
    bits = curand_Philox4x32_10(make_uint4(threadIndex(), 0, state->masksDrawn, state->masksDrawn >> 32),
                                make_uint2(state->seed, state->seed >> 32));
  unsigned index = blockIdx.x * kDrawn * kBlockThreads + threadIdx.x;
#pragma unroll
  for (unsigned draw : {bits.x, bits.y, bits.z, bits.w}) {
    unsigned word = __ballot_sync(~0u, draw >= threshold);
    if (index < count) {
      if (!draws) word = mask[index / 32];
      if (draws && index % 32 == 0) mask[index / 32] = word;
      y.set(index, word >> index % 32 & 1 ? x[index] * scale : 0);
    }
    index += kBlockThreads;
  }
}

void launchMask(Dropout dropout, const Tensor& x, void* y, const void* mask, bool draws,
                cudaStream_t stream) {
  double probability = dropout.probability;
  withReal(x.type, [&]<class Real> {
    library::launch(applyMask<Real>, threadsFor(library::blocksFor(x.count(), kDrawn), stream), x.count(), x,
                    {y, x.type}, probability < 1 ? 1 / (1 - probability) : 0,
                    static_cast<unsigned*>(const_cast<void*>(mask)), draws,
                    probability > 0 ? dropout.state : nullptr, probability * 0x1p32);
  });
}

}  // namespace

void seedDropout(DropoutState* state, uint64_t seed, cudaStream_t stream) {
  library::launch(setState, {1, 1, stream}, state, {seed, 0});
}

void dropOut(Dropout dropout, const Tensor& x, void* y, void* mask, cudaStream_t stream) {
  launchMask(dropout, x, y, mask, true, stream);
  if (dropout.probability > 0) library::launch(countMask, {1, 1, stream}, dropout.state);
}

void dropOutBackward(Dropout dropout, const Tensor& dy, void* dx, const void* mask, cudaStream_t stream) {
  launchMask(dropout, dy, dx, mask, false, stream);
}

}  // namespace heddle::dnn
