#include "dnn/gpu/plans.h"

#include <algorithm>
#include <cstdlib>

#include "library/launch.h"

namespace heddle::dnn {
namespace {

using library::blocksFor;

// The threads for each multiprocessor that keep its memory busy.
constexpr int64_t kBusyThreads = 1024;

int ceilLog(int64_t value) { return std::bit_width(static_cast<uint64_t>(value - 1)); }

// The smallest team that takes `each` columns a member, or a larger one if there are too few rows to go
// round.
Team teamFor(int64_t rows, int columns, int spacing, int each, int mostThreads, int multiprocessors) {
  int spacingLog = ceilLog(spacing);
  int toFill = std::min(ceilLog(columns), ceilLog(blocksFor(multiprocessors * kBusyThreads / 2, rows)));
  int sizeLog =
      std::max(ceilLog(blocksFor(columns, each)), std::min(toFill, ceilLog(kBlockThreads) - spacingLog));
  return {std::min(sizeLog, ceilLog(mostThreads) - spacingLog), spacingLog};
}

// Splits rows until there are `threads` in all, but leaves each at least `each` columns.
int splitsFor(const RowPlan& plan, int each, int64_t threads) {
  int64_t size = plan.team.size(), rows = std::max<int64_t>(plan.rows, plan.team.blockThreads() / size);
  return std::clamp<int64_t>(std::min(threads / (rows * size), plan.columns / (size * each)), 1, 4096);
}

// Takes the fastest axis in packs if it can. The lanes are `ofAxis` if that is the view's own, else
// `ofInner`.
RowPlan inPacks(AxisView view, int elementBytes, bool aligned, Lanes ofAxis, Lanes ofInner) {
  Lanes lanes = view.inner == 1 ? ofAxis : ofInner;
  int &fastest = view.inner == 1 ? view.size : view.inner, width = packWidthOf(elementBytes);
  if (!aligned || width == 1 || fastest % width) return {Lanes::One, view};
  fastest /= width;
  return {lanes, view};
}

int spacingFor(Lanes lanes, int neighbours) {
  return std::min(neighbours, widestSpacing(lanes == Lanes::One ? 4 : kPackBytes));
}

// Makes `slow` and `fast` one axis of a volume, in the place of `fast`.
bool canMerge(const Volume& volume, Axis slow, Axis fast) {
  return volume.size[slow] == 1 || volume.size[fast] == 1 ||
         volume.stride[slow] == int64_t{volume.size[fast]} * volume.stride[fast];
}

bool merge(std::initializer_list<Volume*> volumes, Axis slow, Axis fast) {
  if (!std::ranges::all_of(volumes, [&](Volume* volume) { return canMerge(*volume, slow, fast); }))
    return false;
  for (Volume* volume : volumes) {
    if (volume->size[fast] == 1) volume->stride[fast] = volume->stride[slow];
    volume->size[fast] *= volume->size[slow];
    volume->size[slow] = 1;
  }
  return true;
}

// A window over everything is one long row.
void flattenWholeWindow(PoolingProblem& p) {
  for (int i = 0; i < 3; ++i)
    if (p.window[i] != p.x.size[kD + i] || p.padding[i] || p.y.size[kD + i] != 1) return;
  if (merge({&p.x, &p.dx}, kH, kW)) merge({&p.x, &p.dx}, kD, kW);
  for (int i = 0; i < 3; ++i) p.window[i] = p.stride[i] = p.x.size[kD + i];
}

}  // namespace

bool holdPacks(std::initializer_list<const void*> addresses) {
  return std::ranges::all_of(
      addresses, [](const void* address) { return reinterpret_cast<uintptr_t>(address) % kPackBytes == 0; });
}

bool hasChannelPacks(const Volume& volume, int width) {
  for (Axis axis : {kN, kD, kH, kW})
    if (volume.size[axis] > 1 && volume.stride[axis] % width) return false;
  return width > 1 && volume.stride[kC] == 1 && volume.size[kC] % width == 0 && holdPacks({volume.data});
}

Walk::Walk(std::initializer_list<const Tensor*> tensors, unsigned axes, Order order) {
  const Tensor& first = **tensors.begin();
  int sorted[kMostAxes], used = 0;
  for (int axis = first.rank - 1; axis >= 0; --axis) {
    if (first.size[axis] == 1 || !(axes >> axis & 1)) continue;
    int place = used++;
    for (; order == Order::Memory && place &&
           std::abs(first.stride[sorted[place - 1]]) > std::abs(first.stride[axis]);
         --place)
      sorted[place] = sorted[place - 1];
    sorted[place] = axis;
  }

  for (int i = 0; i < used; ++i) {
    int axis = sorted[i], operand = 0, length = first.size[axis];
    Offsets step = {};
    bool continues = rank > 0;
    for (const Tensor* tensor : tensors) {
      step.of[operand] = tensor->size[axis] > 1 ? tensor->stride[axis] : 0;
      continues =
          continues && step.of[operand] == int64_t{stride[rank - 1].of[operand]} * size[rank - 1].value();
      ++operand;
    }
    count *= length;
    if (continues)
      length *= size[rank - 1].value();
    else
      stride[rank++] = step;
    size[rank - 1] = Divisor(length);
  }
  rank = std::max(rank, 1);
}

int elementsInPacks(const Walk& walk, std::initializer_list<const Tensor*> tensors) {
  cudnnDataType_t type = (*tensors.begin())->type;
  int width = isFloating(type) ? packWidthOf(bytesOf(type)) : 1, operand = 0;
  if (width == 1 || walk.stride[0].of[0] != 1 || (walk.rank > 1 && walk.size[0].value() % width)) return 0;
  for (const Tensor* tensor : tensors) {
    int step = walk.stride[0].of[operand];
    if (tensor->type != type || (step && (step != 1 || !holdPacks({tensor->data})))) return 0;
    for (int axis = 1; step && axis < walk.rank; ++axis)
      if (walk.stride[axis].of[operand] % width) return 0;
    ++operand;
  }
  return walk.count / width * width;
}

RowPlan planSoftmax(AxisView view, int elementBytes, bool aligned, int multiprocessors) {
  RowPlan plan = inPacks(view, elementBytes, aligned, Lanes::AlongRow, Lanes::AcrossRows);
  plan.rows = plan.view.outer * plan.view.inner;
  plan.columns = plan.view.size;
  int spacing = spacingFor(plan.lanes, plan.view.inner), held = heldPacks(plan.lanes);
  plan.team = teamFor(plan.rows, plan.columns, spacing, held, 1024, multiprocessors);
  plan.splits = 1;
  // A second launch pays only for rows that are few, and too long to hold.
  bool fillsDevice = int64_t{plan.rows} * plan.team.size() >= multiprocessors * kBusyThreads * 3 / 4;
  if (fillsDevice || plan.columns <= 2 * held * plan.team.size()) return plan;
  plan.team = teamFor(plan.rows, plan.columns, spacing, held, kBlockThreads, multiprocessors);
  plan.splits = splitsFor(plan, held, 8 * multiprocessors * kBusyThreads);
  return plan;
}

RowPlan planChannels(AxisView view, int elementBytes, bool aligned, int multiprocessors) {
  RowPlan plan = inPacks(view, elementBytes, aligned, Lanes::AcrossRows, Lanes::AlongRow);
  plan.rows = plan.view.size;
  plan.columns = plan.view.outer * plan.view.inner;
  int spacing = view.inner == 1 ? spacingFor(plan.lanes, plan.rows) : 1;
  plan.team = teamFor(plan.rows, plan.columns, spacing, 8, kBlockThreads, multiprocessors);
  plan.splits = splitsFor(plan, 8, 4 * multiprocessors * kBusyThreads);
  return plan;
}

RowPlan planReduction(int rows, int columns, bool rowsAreNeighbours, int multiprocessors, int each) {
  int spacing = rowsAreNeighbours ? spacingFor(Lanes::AcrossRows, rows) : 1;
  RowPlan plan{
      Lanes::One, {}, rows, columns, teamFor(rows, columns, spacing, each, kBlockThreads, multiprocessors)};
  plan.splits = splitsFor(plan, each, 2 * multiprocessors * kBusyThreads);
  return plan;
}

RowPlan planTotals(int rows, int splits) {
  return {Lanes::One, {}, rows, splits, {ceilLog(blocksFor(splits, 2, kBlockThreads))}, 1};
}

PoolingPlan planPooling(const PoolingProblem& problem, int multiprocessors) {
  PoolingPlan plan{problem};
  PoolingProblem& p = plan.problem;
  flattenWholeWindow(p);
  int width = packWidthOf(bytesOf(p.type));
  plan.packs = hasChannelPacks(p.x, width) && hasChannelPacks(p.y, width) && hasChannelPacks(p.dx, width);
  plan.channelsFastest = plan.packs || (p.x.size[kC] > 1 && p.x.stride[kC] == 1);
  if (!plan.channelsFastest) merge({&p.x, &p.y, &p.dx}, kN, kC);

  bool isFlat = p.x.size[kD] == 1 && p.y.size[kD] == 1 && p.window[0] == 1 && p.padding[0] == 0;
  if (isFlat && (p.type == CUDNN_DATA_FLOAT || p.type == CUDNN_DATA_HALF)) {
    int taps = std::max({p.window[1], p.window[2], 2});
    int windows = std::max(blocksFor(p.window[1], p.stride[1]), blocksFor(p.window[2], p.stride[2]));
    plan.forwardTile = taps <= 3 ? taps : 0;
    plan.backwardTile = windows <= 3 && (p.mode != Pooling::Max || p.taps() <= 256) ? windows : 0;
  }
  if (plan.forwardTile) return plan;

  int packs = blocksFor(p.y.size[kC], plan.packs ? width : kForwardChannels);
  int64_t outputs = int64_t{p.y.size[kN]} * packs * p.y.size[kD] * p.y.size[kH] * p.y.size[kW];
  // Along a row of pixels, a team also closes the gaps that a stride leaves between neighbouring threads.
  int spacing = plan.channelsFastest ? spacingFor(Lanes::AcrossRows, packs) : 1;
  int each = plan.channelsFastest ? 64 : blocksFor(4 * p.window[2], std::min(p.window[2], p.stride[2]));
  plan.team = teamFor(outputs, p.window[2], spacing, each, kBlockThreads, multiprocessors);
  return plan;
}

int planConvolutionSplits(int64_t tiles, int terms, int multiprocessors) {
  return std::clamp<int64_t>(std::min<int64_t>(4 * multiprocessors / tiles, terms / 256), 1, 1024);
}

}  // namespace heddle::dnn
