#include "dnn/gpu/elements.h"
#include "dnn/gpu/lrn.h"

namespace heddle::dnn {
namespace {

template <class Real>
struct Neighbourhoods {
  int count;
  Divisor inner, channels;
  int behind, ahead;
  Real share, beta, k;
  Elements<Real> x, y, dy, output;
  Blender<Real> blender;
};

template <class Real>
__global__ void normalizeNeighbours(const __grid_constant__ Neighbourhoods<Real> n) {
  if (threadIndex() >= n.count) return;
  int index = threadIndex(), step = n.inner.value(), last = n.channels.value() - 1;
  int channel = n.channels.divide(n.inner.divide(index).quotient).remainder, first = index - channel * step;
  auto baseAt = [&](int centre) {
    Real squares = 0;
#pragma nounroll
    for (int c = max(centre - n.behind, 0); c <= min(centre + n.ahead, last); ++c) {
      Real x = n.x[first + c * step];
      squares += x * x;
    }
    return n.k + n.share * squares;
  };

  Real result = pow(baseAt(channel), -n.beta) * (n.dy ? n.dy : n.x)[index];
  if (n.dy) {
    Real coupling = 0;
#pragma nounroll
    for (int c = max(channel - n.ahead, 0); c <= min(channel + n.behind, last); ++c)
      coupling += n.dy[first + c * step] * n.y[first + c * step] / baseAt(c);
    result -= 2 * n.share * n.beta * n.x[index] * coupling;
  }
  n.output.blend(index, result, n.blender);
}

}  // namespace

void normalizeLocally(const LrnProblem& p, cudaStream_t stream) {
  int count = p.view.outer * p.view.size * p.view.inner;
  withReal(p.type, [&]<class Real> {
    library::launch(normalizeNeighbours<Real>, threadsFor(count, stream),
                    {count,
                     Divisor(p.view.inner),
                     Divisor(p.view.size),
                     (p.lrn.n - 1) / 2,
                     p.lrn.n / 2,
                     Real(p.lrn.alpha / p.lrn.n),
                     Real(p.lrn.beta),
                     Real(p.lrn.k),
                     {p.x, p.type},
                     {p.y, p.type},
                     {p.dy, p.type},
                     {p.output, p.type},
                     Blender<Real>(p.blend)});
  });
}

}  // namespace heddle::dnn
