#include "dnn/cpu/back_end.h"

#include <dnnl.h>
#include <dnnl_debug.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

// From whichever OpenMP runtime oneDNN brings, if any.
extern "C" [[gnu::weak]] int omp_get_max_threads();
extern "C" [[gnu::weak]] void omp_set_num_threads(int);

namespace heddle::dnn {
namespace {

struct Refusal : std::runtime_error {
  using runtime_error::runtime_error;
};

void check(dnnl_status_t status) {
  if (status == dnnl_out_of_memory) throw std::bad_alloc();
  if (status != dnnl_success) throw Refusal(std::string("oneDNN gave ") + dnnl_status2str(status));
}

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

template <class Object>
using Owned = std::unique_ptr<Object, dnnl_status_t (*)(Object*)>;

template <class Object, class... Parameters, class... Arguments>
Owned<Object> make(dnnl_status_t (*create)(Object**, Parameters...), dnnl_status_t (*destroy)(Object*),
                   Arguments... arguments) {
  Object* object = nullptr;
  check(create(&object, arguments...));
  return {object, destroy};
}

dnnl_engine_t engine() {
  static dnnl_engine_t cpu = make(dnnl_engine_create, dnnl_engine_destroy, dnnl_cpu, 0).release();
  return cpu;
}

// Scratch memory comes from the caller, so that threads can share a primitive.
const_dnnl_primitive_attr_t attributes() {
  static const_dnnl_primitive_attr_t shared = [] {
    auto made = make(dnnl_primitive_attr_create, dnnl_primitive_attr_destroy);
    check(dnnl_primitive_attr_set_scratchpad_mode(made.get(), dnnl_scratchpad_mode_user));
    return made.release();
  }();
  return shared;
}

struct Argument {
  int role;
  const dnnl_memory_desc_t* layout;
  void* data;
};

class Primitive {
 public:
  explicit Primitive(Owned<dnnl_primitive_desc> description)
      : description_(std::move(description)),
        primitive_(make(dnnl_primitive_create, dnnl_primitive_destroy, description_.get())) {}

  const dnnl_memory_desc_t* layoutOf(int role) const {
    return dnnl_primitive_desc_query_md(description_.get(), dnnl_query_exec_arg_md, role);
  }

  void run(std::vector<Argument> arguments, void* scratchpad) const {
    arguments.push_back({DNNL_ARG_SCRATCHPAD, layoutOf(DNNL_ARG_SCRATCHPAD), scratchpad});
    std::vector<Owned<dnnl_memory>> memories;
    std::vector<dnnl_exec_arg_t> bound;
    for (auto [role, layout, data] : arguments) {
      memories.push_back(make(dnnl_memory_create, dnnl_memory_destroy, layout, engine(), data));
      bound.push_back({role, memories.back().get()});
    }
    auto stream = make(dnnl_stream_create, dnnl_stream_destroy, engine(), dnnl_stream_default_flags);
    check(
        dnnl_primitive_execute(primitive_.get(), stream.get(), static_cast<int>(bound.size()), bound.data()));
    check(dnnl_stream_wait(stream.get()));
  }

 private:
  Owned<dnnl_primitive_desc> description_;
  Owned<dnnl_primitive> primitive_;
};

bool isFlat(const ConvolutionProblem& p) {
  return p.x.size[kD] == 1 && p.y.size[kD] == 1 && p.w.size[kD] == 1 && !p.padding[0];
}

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
    check(dnnl_memory_desc_init_by_strides(&own, rank, sizes, dnnl_f32, strides));
    check(dnnl_memory_desc_init_by_tag(&any, rank, sizes, dnnl_f32, dnnl_format_tag_any));
  }

  dnnl_memory_desc_t own, any;
};

Primitive createConvolution(const ConvolutionProblem& p, const dnnl_memory_desc_t* x,
                            const dnnl_memory_desc_t* w, const dnnl_memory_desc_t* y) {
  dnnl_dims_t strides, gaps, padding;
  for (int i = isFlat(p), used = 0; i < 3; ++i, ++used) {
    strides[used] = p.stride[i];
    gaps[used] = p.dilation[i] - 1;
    padding[used] = p.padding[i];
  }
  dnnl_convolution_desc_t operation;
  auto describe = [&](dnnl_status_t initialized, const_dnnl_primitive_desc_t forward) {
    check(initialized);
    return make(dnnl_primitive_desc_create, dnnl_primitive_desc_destroy, &operation, attributes(), engine(),
                forward);
  };
  auto direct = dnnl_convolution_direct;
  auto forward =
      describe(dnnl_dilated_convolution_forward_desc_init(&operation, dnnl_forward_training, direct, x, w,
                                                          nullptr, y, strides, gaps, padding, padding),
               nullptr);
  if (p.pass == Pass::Forward) return Primitive(std::move(forward));
  return Primitive(describe(p.pass == Pass::BackwardData
                                ? dnnl_dilated_convolution_backward_data_desc_init(
                                      &operation, direct, x, w, y, strides, gaps, padding, padding)
                                : dnnl_dilated_convolution_backward_weights_desc_init(
                                      &operation, direct, x, w, nullptr, y, strides, gaps, padding, padding),
                            forward.get()));
}

class OneDnnConvolution : public HostConvolution {
 public:
  OneDnnConvolution(const ConvolutionProblem& p, const Layouts& x, const Layouts& w, const Layouts& y)
      : convolution_(createConvolution(p, &x.any, &w.any, &y.any)) {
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
          {{operand.isOutput ? DNNL_ARG_TO : DNNL_ARG_FROM, &operand.own, data[i]},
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
    dnnl_memory_desc_t own;
    size_t offset;  // of its copy in the scratch memory, if it is reordered
    std::unique_ptr<Primitive> reorder;
  };

  static size_t bytesOf(const dnnl_memory_desc_t* layout) {
    return (dnnl_memory_desc_get_size(layout) + 255) / 256 * 256;
  }

  void needScratchpad(const Primitive& primitive) {
    scratchpadBytes_ = std::max(scratchpadBytes_, bytesOf(primitive.layoutOf(DNNL_ARG_SCRATCHPAD)));
  }

  void addOperand(int role, const dnnl_memory_desc_t& own, bool isOutput) {
    Operand& operand = operands_.emplace_back(Operand{role, isOutput, own, copyBytes_});
    const dnnl_memory_desc_t* liked = convolution_.layoutOf(role);
    if (dnnl_memory_desc_equal(liked, &own)) return;
    operand.reorder = std::make_unique<Primitive>(
        make(dnnl_reorder_primitive_desc_create, dnnl_primitive_desc_destroy, isOutput ? liked : &own,
             engine(), isOutput ? &own : liked, engine(), attributes()));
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
    bool flat = isFlat(p);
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
