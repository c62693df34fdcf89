// Random matrix products under every kind of plan, against plain loops.
#include <cmath>
#include <set>

#include "buffer.h"
#include "tiles/multiply.h"

namespace heddle::tiles {
namespace {

// A stack of matrices in a buffer of its own, laid out at random.
struct Stack {
  Stack(Type type, int lines, int depth, int planes, Dice& dice, bool alongDepth)
      : matrices(layOut(lines, depth, planes, dice, alongDepth)),
        buffer(type, matrices.planeStride * planes, dice, dice.oneIn(8)),
        list(Type::Double, planes, dice) {
    matrices.data = buffer.at(0);
    stride = matrices.planeStride;
    if (!dice.oneIn(10)) return;
    std::vector<void*> pointers(planes);
    for (int i = 0; i < planes; ++i) pointers[i] = buffer.at(i * stride);
    cudaMemcpy(list.at(0), static_cast<void*>(pointers.data()), planes * sizeof(void*),
               cudaMemcpyHostToDevice);
    matrices.data = list.at(0);
    matrices.planeStride = 0;
    matrices.listed = true;
  }

  static Matrices layOut(int lines, int depth, int planes, Dice& dice, bool alongDepth) {
    int run = (alongDepth ? depth : lines) + dice.between(1, 3);
    int64_t pitch = dice.oneIn(4) ? run : roundUp(run, 8);
    return {nullptr,
            lines,
            depth,
            planes,
            alongDepth ? pitch : 1,
            alongDepth ? 1 : pitch,
            pitch * ((alongDepth ? lines : depth) + 1)};
  }

  double& at(int plane, int line, int depth) {
    return buffer.values[plane * stride + line * matrices.lineStride + depth * matrices.depthStride];
  }

  Tensor tensor(Type type) const {
    Layout layout = Layout::matrix(matrices.lineStride, matrices.depthStride, matrices.planeStride);
    layout.listed = matrices.listed;
    return {const_cast<void*>(matrices.data), type, layout};
  }

  Matrices matrices;
  int64_t stride;
  Buffer buffer, list;
};

double activated(Activation activation, double x) {
  if (activation == Activation::Relu) return std::max(x, 0.0);
  if (activation == Activation::Gelu)
    return x / 2 * (1 + std::tanh(0.7978845608 * (x + 0.044715 * x * x * x)));
  return x;
}

void checkRandomProduct(Type type, int seed) {
  SCOPED_TRACE(testing::Message() << "seed " << seed);
  Dice dice(seed);
  auto size = [&](int most) { return dice.oneIn(2) ? dice.between(1, most) : 8 * dice.between(1, most / 8); };
  int rows = size(280), columns = size(400), depth = dice.oneIn(30) ? 0 : size(280),
      batches = dice.oneIn(4) ? 2 : 1;
  Type stored = type == Type::Tf32 || (type != Type::Double && dice.oneIn(4)) ? Type::Float : type;
  Stack left(type, rows, depth, batches, dice, dice.oneIn(2)),
      right(type, columns, depth, batches, dice, dice.oneIn(2));
  Stack result(stored, rows, columns, batches, dice, !dice.oneIn(5)),
      addend(stored, rows, columns, batches, dice, true);
  Buffer bias(stored, columns, dice), scalars(stored, 2, dice);

  Output output{.result = result.tensor(stored), .addend = addend.tensor(stored)};
  if (dice.oneIn(2)) {
    output.alpha = {scalars.values[0], dice.oneIn(2) ? scalars.at(0) : nullptr, stored};
    output.beta = {scalars.values[1], dice.oneIn(2) ? scalars.at(1) : nullptr, stored};
    if (dice.oneIn(2)) output.bias = {bias.at(0), stored, Layout::matrix(0, 1)};
    output.activation = static_cast<Activation>(dice.between(0, type == Type::Double ? 1 : 2));
  }
  for (int batch = 0; batch < batches; ++batch) {
    for (int i = 0; i < rows * columns; ++i) {
      int row = i / columns, column = i % columns;
      double sum = 0;
      for (int k = 0; k < depth; ++k) sum += left.at(batch, row, k) * right.at(batch, column, k);
      sum = output.alpha.value * sum + output.beta.value * addend.at(batch, row, column);
      result.at(batch, row, column) =
          activated(output.activation, sum + (output.bias.data ? bias.values[column] : 0));
    }
  }

  Gpu gpu{dice.oneIn(5) ? 80 : 90, 24};
  Queue queue(nullptr, nullptr, 0, gpu);
  Product product{type,
                  rows,
                  columns,
                  depth,
                  batches,
                  {},
                  {left.matrices, {.perBatch = 1}},
                  {right.matrices, {.perBatch = 1}},
                  {},
                  output};
  ASSERT_TRUE(canMultiply(product, queue.gpu()));
  product = arranged(product, queue);
  std::vector<Plan> plans = possiblePlans(product, gpu);
  multiply(product, plans[dice.between(0, static_cast<int>(plans.size()) - 1)], queue);
  result.buffer.expectOnDevice(output.activation == Activation::Gelu ? 0.01 : 0);
}

class RandomProducts : public testing::TestWithParam<Type> {};

TEST_P(RandomProducts, AgreeWithLoops) {
  for (int i = 0; i < 40; ++i) checkRandomProduct(GetParam(), 1000 * static_cast<int>(GetParam()) + i);
}

INSTANTIATE_TEST_SUITE_P(, RandomProducts,
                         testing::Values(Type::Half, Type::Bfloat16, Type::Tf32, Type::Float, Type::Double));

}  // namespace
}  // namespace heddle::tiles
