#include "dnn/cpu/back_end.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "dnn/cpu/onednn.h"
#include "support/rounding.h"

// From whichever OpenMP runtime oneDNN brings, if any.
extern "C" [[gnu::weak]] int omp_get_max_threads();
extern "C" [[gnu::weak]] void omp_set_num_threads(int);

namespace heddle::dnn {
namespace {

using namespace onednn;

// The device's threads share out the work. A second pool would spin on their cores after each call.
class OneThread {
 public:
  OneThread() {
    if (before_ > 1) omp_set_num_threads(1);
  }
  OneThread(const OneThread&) = delete;
  ~OneThread() {
    if (before_ > 1) omp_set_num_threads(before_);
  }

 private:
  int before_ = omp_get_max_threads ? omp_get_max_threads() : 1;
};

// The volume's own layout, and the same shape in whichever layout oneDNN likes.
struct Layouts {
  Layouts(const Volume& volume, bool flat, int groups = 1) {
    dnnl_dims_t sizes, strides;
    int rank = 0;
    auto add = [&](int size, int64_t stride) { sizes[rank] = size, strides[rank++] = size > 1 ? stride : 1; };
    int outputs = volume.size[kN] / groups;
    if (groups > 1) add(groups, int64_t{outputs} * volume.stride[kN]);
    add(outputs, volume.stride[kN]);
    for (Axis axis : {kC, kD, kH, kW})
      if (axis != kD || !flat) add(volume.size[axis], volume.stride[axis]);
    own = layoutOfFloats(rank, sizes, strides);
    any = layoutOfFloats(rank, sizes, nullptr);
  }

  std::shared_ptr<const Layout> own, any;
};

Primitive createConvolution(const ConvolutionProblem& p, const Layout* x, const Layout* w, const Layout* y) {
  dnnl_dims_t strides, gaps, padding;
  for (int i = p.isPlanar(), used = 0; i < 3; ++i, ++used) {
    strides[used] = p.stride[i];
    gaps[used] = p.dilation[i] - 1;
    padding[used] = p.padding[i];
  }
  auto forward = describeConvolution(dnnl_forward_training, x, w, y, strides, gaps, padding);
  if (p.pass == Pass::Forward) return Primitive(std::move(forward));
  auto pass = p.pass == Pass::BackwardData ? dnnl_backward_data : dnnl_backward_weights;
  return Primitive(describeConvolution(pass, x, w, y, strides, gaps, padding, forward.get()));
}

class OneDnnConvolution : public HostConvolution {
 public:
  OneDnnConvolution(const ConvolutionProblem& p, const Layouts& x, const Layouts& w, const Layouts& y)
      : convolution_(createConvolution(p, x.any.get(), w.any.get(), y.any.get())) {
    bool forward = p.pass == Pass::Forward, toData = p.pass == Pass::BackwardData,
         toFilter = p.pass == Pass::BackwardFilter;
    addOperand(toData ? DNNL_ARG_DIFF_SRC : DNNL_ARG_SRC, x.own, toData);
    addOperand(toFilter ? DNNL_ARG_DIFF_WEIGHTS : DNNL_ARG_WEIGHTS, w.own, toFilter);
    addOperand(forward ? DNNL_ARG_DST : DNNL_ARG_DIFF_DST, y.own, forward);
    needScratchpad(convolution_);
  }

  size_t scratchBytes() const override { return copyBytes_ + scratchpadBytes_; }

  void run(void* x, void* w, void* y, char* scratch, bool sameFilter) const override {
    OneThread oneThread;
    void* data[] = {x, w, y};
    std::vector<Argument> arguments;
    auto reorder = [&](int i) {
      const Operand& operand = operands_[i];
      operand.reorder->run(
          {{operand.isOutput ? DNNL_ARG_TO : DNNL_ARG_FROM, operand.own.get(), data[i]},
           {operand.isOutput ? DNNL_ARG_FROM : DNNL_ARG_TO, arguments[i].layout, arguments[i].data}},
          scratch + copyBytes_);
    };
    for (int i = 0; const Operand& operand : operands_) {
      arguments.push_back({operand.role, convolution_.layoutOf(operand.role),
                           operand.reorder ? scratch + operand.offset : data[i]});
      if (operand.reorder && !operand.isOutput && !(sameFilter && operand.role == DNNL_ARG_WEIGHTS))
        reorder(i);
      ++i;
    }
    convolution_.run(arguments, scratch + copyBytes_);
    for (int i = 0; i < 3; ++i)
      if (operands_[i].reorder && operands_[i].isOutput) reorder(i);
  }

 private:
  struct Operand {
    int role;
    bool isOutput;
    std::shared_ptr<const Layout> own;
    size_t offset;  // of its copy in the scratch memory, if it is reordered
    std::unique_ptr<Primitive> reorder;
  };

  static size_t bytesOf(const Layout* layout) { return roundUp(dnnl_memory_desc_get_size(layout), 256); }

  void needScratchpad(const Primitive& primitive) {
    scratchpadBytes_ = std::max(scratchpadBytes_, bytesOf(primitive.layoutOf(DNNL_ARG_SCRATCHPAD)));
  }

  void addOperand(int role, const std::shared_ptr<const Layout>& own, bool isOutput) {
    Operand& operand = operands_.emplace_back(Operand{role, isOutput, own, copyBytes_});
    const Layout* liked = convolution_.layoutOf(role);
    if (dnnl_memory_desc_equal(liked, own.get())) return;
    operand.reorder = std::make_unique<Primitive>(isOutput ? reorderBetween(liked, own.get())
                                                           : reorderBetween(own.get(), liked));
    needScratchpad(*operand.reorder);
    copyBytes_ += bytesOf(liked);
  }

  Primitive convolution_;
  std::vector<Operand> operands_;  // x, w and y
  size_t copyBytes_ = 0, scratchpadBytes_ = 0;
};

std::vector<int> keyOf(const ConvolutionProblem& p) {
  std::vector<int> key{static_cast<int>(p.pass), p.groups};
  for (const Volume* volume : {&p.x, &p.w, &p.y})
    for (const int* numbers : {volume->size, volume->stride}) key.insert(key.end(), numbers, numbers + 5);
  for (const int* numbers : {p.padding, p.stride, p.dilation}) key.insert(key.end(), numbers, numbers + 3);
  return key;
}

std::shared_ptr<const HostConvolution> prepare(const ConvolutionProblem& p) {
  constexpr size_t kMostKept = 2048;
  static std::mutex mutex;
  static auto& prepared = *new std::map<std::vector<int>, std::shared_ptr<const HostConvolution>>;
  std::vector<int> key = keyOf(p);
  std::lock_guard lock(mutex);
  if (auto found = prepared.find(key); found != prepared.end()) return found->second;
  if (prepared.size() == kMostKept) prepared.clear();
  try {
    OneThread oneThread;
    bool flat = p.isPlanar();
    return prepared[key] = std::make_shared<OneDnnConvolution>(
               p, Layouts(p.x, flat), Layouts(p.w, flat, p.groups), Layouts(p.y, flat));
  } catch (const Refusal&) {
    return prepared[key] = nullptr;
  }
}

}  // namespace

extern "C" {
[[gnu::visibility("default")]] extern const HostBackEnd heddleCudnnBackEnd{prepare};
}

}  // namespace heddle::dnn
