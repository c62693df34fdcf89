// The three passes of a 2D convolution as matrix products, in which the windows are never written out.
//
//   forward            rows: positions of y    columns: channels of y    depth: taps and channels of x
//   backward data      rows: pixels of x       columns: channels of x    depth: taps and channels of y
//   backward filter    rows: taps and channels of x                      columns: channels of y
//                                                                        depth: positions of y
//
// Each group is a batch.
#include "dnn/gpu/tuned_convolution.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "dnn/tensor.h"
#include "support/rounding.h"
#include "tiles/multiply.h"
#include "tiles/repack.h"

namespace heddle::dnn {
namespace {

using tiles::Along;
using tiles::Extent;
using tiles::Layout;
using tiles::Matrices;
using tiles::Product;
using tiles::Type;
using tiles::Windows;

Extent extentOf(const Volume& volume) { return {volume.size[kH], volume.size[kW]}; }
int pixelsOf(const Volume& volume) { return volume.size[kH] * volume.size[kW]; }
int64_t pixelStride(const Volume& volume) { return volume.stride[volume.size[kW] > 1 ? kW : kH]; }

bool hasEvenPixels(const Volume& volume) {
  return volume.size[kH] == 1 || volume.stride[kH] == volume.size[kW] * pixelStride(volume);
}

// The pixels of all the images are evenly spaced, as in NHWC.
bool isFlat(const Volume& volume) {
  return hasEvenPixels(volume) &&
         (volume.size[kN] == 1 || volume.stride[kN] == pixelsOf(volume) * pixelStride(volume));
}

// Pixels by channels, in a plane for each image or in one for all.
Matrices imagesOf(const Volume& volume, bool flat = false) {
  int planes = flat ? 1 : volume.size[kN];
  return {volume.data,         pixelsOf(volume) * (volume.size[kN] / planes), volume.size[kC],  planes,
          pixelStride(volume), volume.size[kC] == 1 ? 1 : volume.stride[kC],  volume.stride[kN]};
}

// Output channels by input channels, in a plane for each tap.
Matrices tapsOf(const Volume& filter) {
  return {filter.data,       filter.size[kN],   filter.size[kC],    pixelsOf(filter),
          filter.stride[kN], filter.stride[kC], pixelStride(filter)};
}

bool isPointwise(const Windows& windows) {
  auto is = [](Extent a, Extent b) { return a.height == b.height && a.width == b.width; };
  return is(windows.taps, {1, 1}) && is(windows.origin, {0, 0}) && is(windows.stride, {1, 1}) &&
         is(windows.positions, windows.image);
}

// Along one axis, the pixels of x at `offset` and every `stride` after it get their gradient from the same
// taps. So each such phase is a convolution of y with a stride of 1.
struct Phase {
  int offset, pixels;
  int taps, firstTap, tapStep;
  int origin, dilation;
};

Phase phaseOf(const ConvolutionProblem& problem, Axis axis, int offset) {
  int stride = problem.stride[axis - kD], dilation = problem.dilation[axis - kD];
  int reach = offset + problem.padding[axis - kD], common = std::gcd(stride, dilation);
  Phase phase{.offset = offset,
              .pixels = ceilDivide(problem.x.size[axis] - offset, stride),
              .tapStep = -stride / common,
              .dilation = dilation / common};
  for (int tap = 0; tap < problem.w.size[axis]; ++tap) {
    if ((reach - tap * dilation) % stride != 0) continue;
    ++phase.taps;
    phase.firstTap = tap;
    phase.origin = (reach - tap * dilation) / stride;
  }
  return phase;
}

class Products {
 public:
  Products(const ConvolutionProblem& problem, Type type, tiles::Engine engine)
      : problem_(problem), type_(type), engine_(engine) {}

  Product forward() const {
    Product product = correlate(problem_.x, tapsOf(problem_.w), {.perY = problem_.w.size[kW], .perX = 1},
                                windowsOfX(), problem_.y);
    if (problem_.groups > 1) product.right.linesPerBatch = product.columns;
    return product;
  }

  Product backwardData(const Phase& down, const Phase& across) const {
    Volume x = problem_.x;
    x.data = advanced(x.data, down.offset * x.stride[kH] + across.offset * x.stride[kW]);
    x.size[kH] = down.pixels;
    x.size[kW] = across.pixels;
    if (down.pixels > 1) x.stride[kH] *= problem_.stride[1];
    if (across.pixels > 1) x.stride[kW] *= problem_.stride[2];
    int width = problem_.w.size[kW];
    Product product = correlate(problem_.y, tapsOf(problem_.w).transposed(),
                                {.first = down.firstTap * width + across.firstTap,
                                 .perY = down.tapStep * width,
                                 .perX = across.tapStep},
                                {.image = extentOf(problem_.y),
                                 .positions = extentOf(x),
                                 .taps = {down.taps, across.taps},
                                 .origin = {down.origin, across.origin},
                                 .dilation = {down.dilation, across.dilation}},
                                x);
    product.right.depthPerBatch = product.left.depthPerBatch;
    return product;
  }

  Product backwardFilter() const {
    const Volume &x = problem_.x, &w = problem_.w, &y = problem_.y;
    Windows windows = windowsOfX();
    // Only tensor copies go from image to image without windows.
    bool isHopper = engine_ == tiles::Engine::Hopper;
    bool pointwise = problem_.groups == 1 && isPointwise(windows) && (isHopper || (isFlat(x) && isFlat(y))),
         flat = isFlat(y) && (!pointwise || isFlat(x));
    Matrices gradients = imagesOf(y, flat).transposed();
    Product product{.type = type_,
                    .rows = x.size[kC],
                    .columns = y.size[kC] / problem_.groups,
                    .depth = gradients.depth,
                    .batches = problem_.groups,
                    .passes = {1, gradients.planes},
                    .right = {gradients, {.perX = 1}}};
    if (pointwise) {
      product.left = {imagesOf(x, flat).transposed(), {.perX = 1}};
      product.output = outputTo(w.data, Layout::matrix(w.stride[kC], w.stride[kN]));
      return product;
    }
    int channels =
        roundUp(w.size[kC], isHopper ? tiles::slabDepth(engine_, type_) : 16 / tiles::bytesOf(type_));
    int64_t direction = problem_.flipped ? -1 : 1;
    product.rows = pixelsOf(w) * channels;
    product.left = {imagesOf(x)};
    product.windows = windows;
    product.windows.role = Windows::Role::Depth;
    product.output = outputTo(advanced(w.data, problem_.flipped ? (pixelsOf(w) - 1) * pixelStride(w) : 0),
                              {.middle = Divisor(pixelsOf(w)),
                               .inner = Divisor(channels),
                               .innerLimit = w.size[kC],
                               .middleStride = direction * pixelStride(w),
                               .innerStride = w.stride[kC],
                               .columnStride = w.stride[kN],
                               .batchStride = int64_t{product.columns} * w.stride[kN]});
    if (problem_.groups > 1) {
      product.left.depthPerBatch = w.size[kC];
      product.right.linesPerBatch = product.columns;
    }
    return product;
  }

 private:
  // A plan that is only being costed has no data.
  void* advanced(void* data, int64_t elements) const {
    return data ? static_cast<char*>(data) + elements * tiles::bytesOf(type_) : nullptr;
  }

  Windows windowsOfX() const {
    return {.image = extentOf(problem_.x),
            .positions = extentOf(problem_.y),
            .taps = extentOf(problem_.w),
            .origin = {-problem_.padding[1], -problem_.padding[2]},
            .stride = {problem_.stride[1], problem_.stride[2]},
            .dilation = {problem_.dilation[1], problem_.dilation[2]}};
  }

  tiles::Output outputTo(void* data, const Layout& layout) const {
    tiles::Tensor tensor{data, type_ == Type::Tf32 ? Type::Float : type_, layout};
    return {.result = tensor, .addend = tensor, .alpha = {problem_.alpha}, .beta = {problem_.beta}};
  }

  static Layout rowForEachPixel(const Volume& volume) {
    if (isFlat(volume)) return Layout::matrix(pixelStride(volume), volume.stride[kC]);
    return {Divisor(volume.size[kH]), Divisor(volume.size[kW]), volume.size[kW],  volume.stride[kN],
            volume.stride[kH],        volume.stride[kW],        volume.stride[kC]};
  }

  Product correlate(const Volume& input, const Matrices& taps, tiles::PlaneChoice tap, Windows windows,
                    const Volume& output) const {
    if (problem_.flipped) tap = {taps.planes - 1 - tap.first, 0, -tap.perY, -tap.perX};
    Product product{.type = type_,
                    .rows = output.size[kN] * pixelsOf(output),
                    .columns = output.size[kC] / problem_.groups,
                    .depth = input.size[kC] / problem_.groups,
                    .batches = problem_.groups,
                    .passes = windows.taps,
                    .left = {imagesOf(input)},
                    .right = {taps, tap},
                    .output = outputTo(output.data, rowForEachPixel(output))};
    if (problem_.groups > 1) {
      product.left.depthPerBatch = product.depth;
      for (tiles::Tensor* tensor : {&product.output.result, &product.output.addend})
        tensor->layout.batchStride = int64_t{product.columns} * output.stride[kC];
    }
    constexpr int kMostOfATile = 96;
    bool pointwise = problem_.groups == 1 && isPointwise(windows);
    if (pointwise && isFlat(input)) {
      product.left = {imagesOf(input, true)};
    } else if (pointwise && hasEvenPixels(output) && pixelsOf(input) >= kMostOfATile) {
      // Each image is a batch, which spares a copy with the channels last.
      product.rows = pixelsOf(output);
      product.batches = output.size[kN];
      product.left.plane.perBatch = 1;
      product.output =
          outputTo(output.data, Layout::matrix(pixelStride(output), output.stride[kC], output.stride[kN]));
    } else if (windows.taps.height * windows.taps.width > 0) {
      product.windows = windows;
      product.windows.role = Windows::Role::Rows;
    }
    return product;
  }

  const ConvolutionProblem& problem_;
  Type type_;
  tiles::Engine engine_;
};

std::vector<Product> productsOf(const ConvolutionProblem& problem, Type type, const tiles::Gpu& gpu) {
  Products products(problem, type, tiles::engineFor(type, gpu));
  if (problem.pass == Pass::Forward) return {products.forward()};
  if (problem.pass == Pass::BackwardFilter) return {products.backwardFilter()};
  std::vector<Product> phases;
  for (int y = 0; y < std::min(problem.stride[1], problem.x.size[kH]); ++y) {
    for (int x = 0; x < std::min(problem.stride[2], problem.x.size[kW]); ++x) {
      phases.push_back(products.backwardData(phaseOf(problem, kH, y), phaseOf(problem, kW, x)));
    }
  }
  return phases;
}

Type typeOf(const ConvolutionProblem& problem) {
  switch (problem.type) {
    case CUDNN_DATA_HALF: return Type::Half;
    case CUDNN_DATA_BFLOAT16: return Type::Bfloat16;
    case CUDNN_DATA_DOUBLE: return Type::Double;
    default: return problem.mathType == CUDNN_FMA_MATH ? Type::Float : Type::Tf32;
  }
}

bool hasNoTaps(const Product& product) { return product.passes.height * product.passes.width == 0; }

// Tensor copies start at multiples of 16 bytes. They read whole slabs, so one side must have zeros past a
// group's depth, and in the data gradient both have the next group there.
bool hasWholeGroups(const ConvolutionProblem& problem, Type type) {
  int outputUnit = problem.pass == Pass::BackwardData ? tiles::slabDepth(tiles::Engine::Hopper, type) : 8;
  return problem.groups == 1 ||
         (problem.w.size[kC] % 8 == 0 && problem.w.size[kN] / problem.groups % outputUnit == 0);
}

// The phases share one copy of y and of the filter. All are arranged, which may fail, before any writes to x.
void queuePhases(const ConvolutionProblem& problem, std::vector<Product> phases, tiles::Queue& queue) {
  const Volume& x = problem.x;
  Type type = phases[0].type;
  if (problem.beta == 0 && (x.isChannelsFirst() || x.isChannelsLast()) &&
      std::erase_if(phases, hasNoTaps) > 0) {
    queue.clear(x.data, size_t{1} * x.size[kN] * x.size[kC] * pixelsOf(x) * tiles::bytesOf(type));
  }
  if (phases.empty()) return;
  Matrices taps = tiles::arrangedOnRight(phases[0], queue);
  std::optional<Matrices> images;
  for (Product& phase : phases) {
    phase.right.matrices = taps;
    if (phase.windows.role == Windows::Role::Rows) {
      if (!images) images = tiles::aligned(phase.left.matrices, type, Along::Depth, queue);
      phase.left.matrices = *images;
    }
    phase = tiles::arranged(phase, queue);
  }
  for (const Product& phase : phases) tiles::multiply(phase, tiles::choosePlan(phase, queue.gpu()), queue);
}

// With the channels first, each phase would write every other element of all the sectors of x.
bool scattersElements(const ConvolutionProblem& problem) {
  const Volume& x = problem.x;
  return x.isChannelsFirst() && !x.isChannelsLast() && x.size[kC] % 8 == 0 && problem.beta == 0 &&
         pixelsOf(problem.w) > 1;
}

bool queueChannelsLast(const ConvolutionProblem& problem, tiles::Queue& queue) {
  Tensor x = Tensor::of(problem.x, problem.type).channelsLast();
  ConvolutionProblem turned = problem;
  turned.x = x.at(queue.take(x.spanBytes())).volume();
  if (!queueTunedConvolution(turned, queue)) return false;
  tiles::copyMatrices(imagesOf(turned.x), imagesOf(problem.x), typeOf(problem), queue);
  return true;
}

}  // namespace

tiles::Engine engineFor(const ConvolutionProblem& problem, const tiles::Gpu& gpu) {
  return tiles::engineFor(typeOf(problem), gpu);
}

bool queueTunedConvolution(const ConvolutionProblem& problem, tiles::Queue& queue) {
  constexpr int kMostStride = 8;  // a data gradient has a product for each phase
  if (!problem.isPlanar() || !hasWholeGroups(problem, typeOf(problem)) ||
      std::max(problem.stride[1], problem.stride[2]) > kMostStride)
    return false;
  if (!hasEvenPixels(problem.x) || !hasEvenPixels(problem.w) || !hasEvenPixels(problem.y)) return false;
  std::vector<Product> products = productsOf(problem, typeOf(problem), queue.gpu());
  if (!std::ranges::all_of(
          products, [&](const Product& product) { return tiles::canMultiply(product, queue.gpu()); })) {
    return false;
  }
  if (products.size() > 1 && scattersElements(problem)) return queueChannelsLast(problem, queue);
  products.size() == 1 ? tiles::multiply(products[0], queue)
                       : queuePhases(problem, std::move(products), queue);
  return true;
}

}  // namespace heddle::dnn
