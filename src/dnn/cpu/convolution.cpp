// A convolution is cut by images and channels into smaller ones, one for each of the device's threads.
// Heddle's own kernels do what oneDNN lacks: other types, flipped filters, gaps in a tensor, alpha and beta.
#include "dnn/cpu/convolution.h"

#include <algorithm>
#include <vector>

#include "dnn/cpu/back_end.h"
#include "dnn/gpu/reduction.h"
#include "dnn/staging.h"
#include "library/back_end.h"
#include "library/device.h"
#include "library/host_work.h"
#include "library/launch.h"
#include "support/rounding.h"

namespace heddle::dnn {
namespace {

const HostBackEnd& hostBackEnd() {
  static const auto* backEnd = static_cast<const HostBackEnd*>(
      library::loadBackEnd({"libheddle_cudnn_cpu.so.1", "heddleCudnnBackEnd", "libdnnl2"}));
  return *backEnd;
}

struct Operands {
  explicit Operands(const ConvolutionProblem& p)
      : x(Tensor::of(p.x, p.type)),
        w(Tensor::of(p.flipped ? flip(p.w, p.type) : p.w, p.type)),
        y(Tensor::of(p.y, p.type)),
        output(p.pass == Pass::Forward        ? y
               : p.pass == Pass::BackwardData ? x
                                              : w),
        first(p.pass == Pass::BackwardData ? y : x),
        second(p.pass == Pass::BackwardFilter ? y : w) {}

  Tensor x, w, y;
  const Tensor &output, &first, &second;
};

bool isFullyConnected(const ConvolutionProblem& p) {
  for (int i = 0; i < 3; ++i)
    if (p.x.size[kD + i] != p.w.size[kD + i] || p.padding[i]) return false;
  return p.groups == 1;
}

// A filter that covers the whole image makes a plain matrix product.
void connectFully(const ConvolutionProblem& p, const Session& session) {
  Operands t(p);
  auto layoutOf = [&](const Tensor& tensor) {
    return p.x.isChannelsLast() ? tensor.channelsLast() : tensor.channelsFirst();
  };
  StagedInput first(t.first, layoutOf(t.first), session.stream),
      second(t.second, layoutOf(t.second), session.stream);
  StagedOutput output(t.output, layoutOf(t.output), {p.alpha, p.beta}, session.stream);
  int images = p.x.size[kN], outputs = p.w.size[kN], inputs = t.x.count() / images;
  auto multiply = [&](int rows, int columns, int terms, Matrix left, Matrix right) {
    session.multiply({p.type, rows, columns, terms, left, right, output.data(), output.blend()});
  };
  if (p.pass == Pass::Forward) multiply(images, outputs, inputs, {first.data()}, {second.data(), true});
  if (p.pass == Pass::BackwardData) multiply(images, inputs, outputs, {first.data()}, {second.data()});
  if (p.pass == Pass::BackwardFilter)
    multiply(outputs, inputs, images, {second.data(), true}, {first.data()});
  output.finish();
}

// Parts take whole groups, or else the output's channels in runs that fill oneDNN's vectors.
constexpr int kChannelRun = 16;

int channelUnitsOf(const ConvolutionProblem& p) {
  return p.groups > 1 ? p.groups : ceilDivide(p.w.size[p.pass == Pass::BackwardData ? kC : kN], kChannelRun);
}

struct Cut {
  int byImages = 1, byChannels = 1;
};

// Every part converts its own operands to oneDNN's layout, so a cut by images repeats that for the filter,
// and one by channels for the images. This finds the cut whose largest part is quickest.
Cut chooseCut(const ConvolutionProblem& p, const Operands& t) {
  constexpr double kProductsPerCopy = 16, kProductsPerPart = 2e5;
  int images = p.x.size[kN], units = channelUnitsOf(p);
  double products = double{1} * t.y.count() / p.y.size[kC] * t.w.count(), least = 0;
  int threads =
      static_cast<int>(std::clamp<double>(products / kProductsPerPart, 1, library::multiprocessorCount()));
  auto largestShare = [](int count, int parts) {
    return static_cast<double>(library::blocksFor(count, parts)) / count;
  };
  Cut best;
  for (int byImages = 1; byImages <= std::min(threads, images); ++byImages) {
    int byChannels = std::min(threads / byImages, units);
    double ofImages = largestShare(images, byImages), ofChannels = largestShare(units, byChannels);
    double copied = t.first.count() * ofImages * (p.groups > 1 ? ofChannels : 1) + t.w.count() * ofChannels;
    double time = products * ofImages * ofChannels + kProductsPerCopy * copied;
    if (byImages == 1 || time < least) best = {byImages, byChannels}, least = time;
  }
  return best;
}

void keepOnly(Volume& volume, Axis axis, int begin, int end) {
  volume.data = advance(volume.data, CUDNN_DATA_FLOAT, int64_t{begin} * volume.stride[axis]);
  volume.size[axis] = std::min(end, volume.size[axis]) - begin;
}

void keepChannelUnits(ConvolutionProblem& p, int begin, int end) {
  auto keep = [&](Volume& volume, Axis axis, int unit) { keepOnly(volume, axis, begin * unit, end * unit); };
  if (p.groups == 1 && p.pass == Pass::BackwardData) {
    keep(p.x, kC, kChannelRun);
    keep(p.w, kC, kChannelRun);
    return;
  }
  int unit = p.groups > 1 ? p.w.size[kN] / p.groups : kChannelRun;
  keep(p.w, kN, unit);
  keep(p.y, kC, unit);
  if (p.groups == 1) return;
  keep(p.x, kC, p.w.size[kC]);
  p.groups = end - begin;
}

// A few images at a time stay in the cache between being converted and being used.
int imagesPerRun(const ConvolutionProblem& p) {
  constexpr int64_t kCachedElements = 1 << 17;
  auto countOf = [](const Volume& volume) -> int64_t { return Tensor::of(volume, CUDNN_DATA_FLOAT).count(); };
  int images = p.x.size[kN];
  if (p.pass == Pass::BackwardFilter) return images;
  int64_t each = (countOf(p.x) + countOf(p.y)) / images;
  int taken =
      static_cast<int>(std::clamp<int64_t>(std::max(kCachedElements, 2 * countOf(p.w)) / each, 1, images));
  while (images % taken) --taken;
  return taken;
}

struct Part {
  ConvolutionProblem problem;  // of its first run
  int runs;
  std::shared_ptr<const HostConvolution> convolution;
  size_t scratchOffset;

  void run(char* scratch) const {
    for (int done = 0; done < runs; ++done) {
      auto images = [&](const Volume& v) {
        return advance(v.data, CUDNN_DATA_FLOAT, int64_t{done} * v.size[kN] * v.stride[kN]);
      };
      convolution->run(images(problem.x), problem.w.data, images(problem.y), scratch + scratchOffset,
                       done > 0);
    }
  }
};

// The problem is of dense floats. In the backward-filter pass, each share of the images has its own output.
bool launchParts(const ConvolutionProblem& p, Cut cut, cudaStream_t stream) {
  Operands t(p);
  std::vector<Part> parts;
  size_t scratchBytes = 0;
  auto border = [](int64_t count, int share, int shares) { return static_cast<int>(count * share / shares); };
  for (int i = 0; i < cut.byImages; ++i) {
    for (int j = 0; j < cut.byChannels; ++j) {
      ConvolutionProblem own = p;
      keepChannelUnits(own, border(channelUnitsOf(p), j, cut.byChannels),
                       border(channelUnitsOf(p), j + 1, cut.byChannels));
      for (Volume* images : {&own.x, &own.y})
        keepOnly(*images, kN, border(p.x.size[kN], i, cut.byImages),
                 border(p.x.size[kN], i + 1, cut.byImages));
      if (p.pass == Pass::BackwardFilter) own.w.data = advance(own.w.data, p.type, int64_t{i} * t.w.count());
      int runs = own.x.size[kN] / imagesPerRun(own);
      own.y.size[kN] = own.x.size[kN] /= runs;
      parts.push_back({own, runs, hostBackEnd().prepare(own), scratchBytes});
      if (!parts.back().convolution) return false;
      scratchBytes += parts.back().convolution->scratchBytes();
    }
  }

  library::Scratch scratch(scratchBytes, stream);
  library::Ranges ranges;
  ranges.reads(t.first.data, t.first.spanBytes())
      .reads(t.second.data, t.second.spanBytes())
      .writes(scratch.data(), scratchBytes);
  ranges.writes(t.output.data, t.output.spanBytes() * (p.pass == Pass::BackwardFilter ? cut.byImages : 1));
  constexpr const char* kNames[] = {"cudnnConvolutionForward", "cudnnConvolutionBackwardData",
                                    "cudnnConvolutionBackwardFilter"};
  size_t count = parts.size();
  library::launchHostWork(
      kNames[static_cast<int>(p.pass)], stream, ranges, count,
      [parts = std::move(parts), memory = scratch.data<char>()](size_t part) { parts[part].run(memory); });
  return true;
}

}  // namespace

bool convolveOnHost(const ConvolutionProblem& problem, const Session& session) {
  if (isFullyConnected(problem)) {
    connectFully(problem, session);
    return true;
  }
  if (problem.type == CUDNN_DATA_DOUBLE) return false;

  Operands t(problem);
  cudaStream_t stream = session.stream;
  auto floats = [](const Tensor& tensor) { return tensor.dense().as(CUDNN_DATA_FLOAT); };
  StagedInput first(t.first, floats(t.first), stream), second(t.second, floats(t.second), stream);
  Cut cut = chooseCut(problem, t);
  int copies = problem.pass == Pass::BackwardFilter ? cut.byImages : 1;
  Tensor result = floats(t.output);
  bool isDirect = copies == 1 && result.hasLayoutOf(t.output) && problem.alpha == 1 && problem.beta == 0;
  library::Scratch results(isDirect ? 0 : copies * result.spanBytes(), stream);
  if (!isDirect) result.data = results.data();

  ConvolutionProblem plain = problem;
  plain.type = CUDNN_DATA_FLOAT;
  plain.flipped = false;
  (problem.pass == Pass::BackwardData ? plain.y : plain.x) = first.tensor().volume();
  (problem.pass == Pass::BackwardFilter ? plain.y : plain.w) = second.tensor().volume();
  plain.output() = result.volume();
  if (!launchParts(plain, cut, stream)) return false;

  Blend blend{problem.alpha, problem.beta};
  if (copies > 1)
    reduce({}, result.stacked(copies), t.output.stacked(1), blend, stream);
  else if (!isDirect)
    transform(result, t.output, blend, stream);
  return true;
}

}  // namespace heddle::dnn
