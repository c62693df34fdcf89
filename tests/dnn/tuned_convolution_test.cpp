// Random convolutions as tuned products, against plain loops.
#include "dnn/gpu/tuned_convolution.h"
#include "../tiles/buffer.h"

namespace heddle::dnn {
namespace {

using tiles::Buffer;
using tiles::Dice;
using tiles::Type;

Volume volumeOf(int count, int channels, int height, int width, bool channelsLast, int gap) {
  Volume volume{nullptr, {count, channels, 1, height, width}, {}};
  int next = 1;
  for (Axis axis : channelsLast ? std::array{kC, kW, kH, kD, kN} : std::array{kW, kH, kD, kC, kN}) {
    volume.stride[axis] = next + (axis == kN ? gap : 0);
    next *= volume.size[axis];
  }
  return volume;
}

int offsetIn(const Volume& volume, int n, int c, int y, int x) {
  return n * volume.stride[kN] + c * volume.stride[kC] + y * volume.stride[kH] + x * volume.stride[kW];
}

// Calls visit with the offsets in x, w and y of the first channels of each term.
template <class Visit>
void forEachTerm(const ConvolutionProblem& p, Visit visit) {
  int height = p.w.size[kH], width = p.w.size[kW], across = p.y.size[kW];
  for (int n = 0; n < p.x.size[kN]; ++n) {
    for (int position = 0; position < p.y.size[kH] * across; ++position) {
      for (int tap = 0; tap < height * width; ++tap) {
        int y = position / across * p.stride[1] - p.padding[1] + tap / width * p.dilation[1];
        int x = position % across * p.stride[2] - p.padding[2] + tap % width * p.dilation[2];
        int stored = p.flipped ? height * width - 1 - tap : tap;
        if (y < 0 || x < 0 || y >= p.x.size[kH] || x >= p.x.size[kW]) continue;
        visit(offsetIn(p.x, n, 0, y, x), offsetIn(p.w, 0, 0, stored / width, stored % width),
              offsetIn(p.y, n, 0, position / across, position % across));
      }
    }
  }
}

ConvolutionProblem randomProblem(Pass pass, Dice& dice) {
  ConvolutionProblem p{.pass = pass,
                       .padding = {},
                       .stride = {1, 1, 1},
                       .dilation = {1, 1, 1},
                       .groups = 1,
                       .flipped = dice.oneIn(4)};
  p.type = std::array{CUDNN_DATA_HALF,  CUDNN_DATA_BFLOAT16, CUDNN_DATA_FLOAT,
                      CUDNN_DATA_FLOAT, CUDNN_DATA_FLOAT,    CUDNN_DATA_DOUBLE}[dice.between(0, 5)];
  p.mathType = dice.oneIn(2) ? CUDNN_TENSOR_OP_MATH : CUDNN_FMA_MATH;
  p.alpha = dice.oneIn(3) ? -2 : 1;
  p.beta = dice.oneIn(3) ? 1 : 0;
  bool pointwise = dice.oneIn(3), channelsLast = dice.oneIn(2);
  int taps[3] = {1, 1, 1}, in[3], out[3];
  for (int i : {1, 2}) {
    if (!pointwise) {
      taps[i] = dice.between(1, 4);
      p.padding[i] = dice.between(0, 2);
      p.stride[i] = dice.between(1, 3);
      p.dilation[i] = dice.between(1, 2);
    }
    int span = (taps[i] - 1) * p.dilation[i] + 1;
    in[i] = pointwise ? 2 * dice.between(1, 8) : span + dice.between(0, 10);
    out[i] = (in[i] + 2 * p.padding[i] - span) / p.stride[i] + 1;
  }
  auto channels = [&] { return dice.oneIn(3) ? dice.between(1, 70) : 8 * dice.between(1, 18); };
  int images = dice.between(1, 3), inputs = channels(), outputs = channels();
  p.x = volumeOf(images, inputs, in[1], in[2], channelsLast, dice.oneIn(6) ? 8 : 0);
  p.w = volumeOf(outputs, inputs, taps[1], taps[2], channelsLast != dice.oneIn(8), 0);
  p.y = volumeOf(images, outputs, out[1], out[2], channelsLast != dice.oneIn(8), dice.oneIn(6) ? 8 : 0);
  return p;
}

void checkRandomConvolution(Pass pass, int seed) {
  SCOPED_TRACE(testing::Message() << "seed " << seed);
  Dice dice(seed);
  ConvolutionProblem p = randomProblem(pass, dice);
  Type type = p.type == CUDNN_DATA_HALF     ? Type::Half
              : p.type == CUDNN_DATA_FLOAT  ? Type::Float
              : p.type == CUDNN_DATA_DOUBLE ? Type::Double
                                            : Type::Bfloat16;
  auto filled = [&](const Volume& volume) {
    return Buffer(type, size_t{1} * volume.size[kN] * volume.stride[kN], dice);
  };
  Buffer x = filled(p.x), w = filled(p.w), y = filled(p.y);
  p.x.data = x.at(0);
  p.w.data = w.at(0);
  p.y.data = y.at(0);

  Buffer& output = pass == Pass::Forward ? y : pass == Pass::BackwardData ? x : w;
  const Volume& shape = p.output();
  int perImage = shape.size[kC] * shape.size[kH] * shape.size[kW];
  for (size_t i = 0; i < output.values.size(); ++i) {
    if (static_cast<int>(i % shape.stride[kN]) < perImage) output.values[i] *= p.beta;
  }
  forEachTerm(p, [&](int inX, int inW, int inY) {
    for (int k = 0; k < p.y.size[kC]; ++k) {
      for (int c = 0; c < p.x.size[kC]; ++c) {
        double& pixel = x.values[inX + c * p.x.stride[kC]];
        double& weight = w.values[inW + k * p.w.stride[kN] + c * p.w.stride[kC]];
        double& result = y.values[inY + k * p.y.stride[kC]];
        if (pass == Pass::Forward) result += p.alpha * pixel * weight;
        if (pass == Pass::BackwardData) pixel += p.alpha * result * weight;
        if (pass == Pass::BackwardFilter) weight += p.alpha * result * pixel;
      }
    }
  });

  // The workspace that a rehearsal asks for is enough, and a larger GPU gets other plans.
  int capability = dice.oneIn(2) ? 90 : type == Type::Bfloat16 || dice.oneIn(2) ? 80 : 75;
  tiles::Gpu gpu{capability, dice.between(1, 16)};
  tiles::Queue rehearsal = tiles::Queue::rehearsal(gpu);
  ASSERT_TRUE(queueTunedConvolution(p, rehearsal));
  Buffer workspace(Type::Half, rehearsal.bytesTaken() / 2 + 1, dice);
  tiles::Queue queue(nullptr, workspace.at(0), rehearsal.bytesTaken(), gpu);
  ASSERT_TRUE(queueTunedConvolution(p, queue));
  EXPECT_EQ(queue.bytesTaken(), rehearsal.bytesTaken());
  output.expectOnDevice();
}

class RandomConvolutions : public testing::TestWithParam<Pass> {};

TEST_P(RandomConvolutions, AgreeWithLoops) {
  for (int i = 0; i < 120; ++i) checkRandomConvolution(GetParam(), 1000 * static_cast<int>(GetParam()) + i);
}

INSTANTIATE_TEST_SUITE_P(, RandomConvolutions,
                         testing::Values(Pass::Forward, Pass::BackwardData, Pass::BackwardFilter));

}  // namespace
}  // namespace heddle::dnn
