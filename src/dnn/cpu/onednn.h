// oneDNN's C API, with owners for its objects and one form for what versions 2 and 3 spell differently.
#pragma once

#include <dnnl.h>
#include <dnnl_debug.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace heddle::dnn::onednn {

using Layout = std::remove_pointer_t<dnnl_memory_desc_t>;

struct Refusal : std::runtime_error {
  using runtime_error::runtime_error;
};

inline void check(dnnl_status_t status) {
  if (status == dnnl_out_of_memory) throw std::bad_alloc();
  if (status != dnnl_success) throw Refusal(std::string("oneDNN gave ") + dnnl_status2str(status));
}

template <class Object>
using Owned = std::unique_ptr<Object, dnnl_status_t (*)(Object*)>;

template <class Object, class... Parameters, class... Arguments>
Owned<Object> make(dnnl_status_t (*create)(Object**, Parameters...), dnnl_status_t (*destroy)(Object*),
                   Arguments... arguments) {
  Object* object = nullptr;
  check(create(&object, arguments...));
  return {object, destroy};
}

inline dnnl_engine_t engine() {
  static dnnl_engine_t cpu = make(dnnl_engine_create, dnnl_engine_destroy, dnnl_cpu, 0).release();
  return cpu;
}

// Scratch memory comes from the caller, so that threads can share a primitive.
inline const_dnnl_primitive_attr_t attributes() {
  static const_dnnl_primitive_attr_t shared = [] {
    auto made = make(dnnl_primitive_attr_create, dnnl_primitive_attr_destroy);
    check(dnnl_primitive_attr_set_scratchpad_mode(made.get(), dnnl_scratchpad_mode_user));
    return made.release();
  }();
  return shared;
}

struct Argument {
  int role;
  const Layout* layout;
  void* data;
};

class Primitive {
 public:
  explicit Primitive(Owned<dnnl_primitive_desc> description)
      : description_(std::move(description)),
        primitive_(make(dnnl_primitive_create, dnnl_primitive_destroy, description_.get())) {}

  const Layout* layoutOf(int role) const {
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

// Without strides, the layout is whichever a primitive likes.
inline std::shared_ptr<const Layout> layoutOfFloats(int rank, const dnnl_dim_t* sizes,
                                                    const dnnl_dim_t* strides) {
#if DNNL_VERSION_MAJOR < 3
  auto layout = std::make_shared<Layout>();
  check(strides ? dnnl_memory_desc_init_by_strides(layout.get(), rank, sizes, dnnl_f32, strides)
                : dnnl_memory_desc_init_by_tag(layout.get(), rank, sizes, dnnl_f32, dnnl_format_tag_any));
  return layout;
#else
  return strides ? make(dnnl_memory_desc_create_with_strides, dnnl_memory_desc_destroy, rank, sizes, dnnl_f32,
                        strides)
                 : make(dnnl_memory_desc_create_with_tag, dnnl_memory_desc_destroy, rank, sizes, dnnl_f32,
                        dnnl_format_tag_any);
#endif
}

inline Primitive reorderBetween(const Layout* from, const Layout* to) {
  return Primitive(make(dnnl_reorder_primitive_desc_create, dnnl_primitive_desc_destroy, from, engine(), to,
                        engine(), attributes()));
}

// `pass` is dnnl_forward_training, dnnl_backward_data or dnnl_backward_weights.
inline Owned<dnnl_primitive_desc> describeConvolution(dnnl_prop_kind_t pass, const Layout* x, const Layout* w,
                                                      const Layout* y, const dnnl_dim_t* strides,
                                                      const dnnl_dim_t* gaps, const dnnl_dim_t* padding,
                                                      const_dnnl_primitive_desc_t forward = nullptr) {
#if DNNL_VERSION_MAJOR < 3
#define HEDDLE_ONEDNN_CONVOLUTION(kind) dnnl_dilated_convolution_##kind##_desc_init
  auto describe = [&](auto initialize, auto... operands) {
    dnnl_convolution_desc_t operation;
    check(initialize(&operation, operands..., strides, gaps, padding, padding));
    return make(dnnl_primitive_desc_create, dnnl_primitive_desc_destroy, &operation, attributes(), engine(),
                forward);
  };
#else
#define HEDDLE_ONEDNN_CONVOLUTION(kind) dnnl_convolution_##kind##_primitive_desc_create
  auto describe = [&](auto create, auto first, auto... operands) {
    auto withHints = [&](auto... hints) {
      return make(create, dnnl_primitive_desc_destroy, engine(), first, operands..., strides, gaps, padding,
                  padding, hints..., attributes());
    };
    if constexpr (std::is_same_v<decltype(first), dnnl_prop_kind_t>)
      return withHints();
    else
      return withHints(forward);
  };
#endif
  constexpr auto kDirect = dnnl_convolution_direct;
  if (pass == dnnl_backward_data) return describe(HEDDLE_ONEDNN_CONVOLUTION(backward_data), kDirect, x, w, y);
  if (pass == dnnl_backward_weights)
    return describe(HEDDLE_ONEDNN_CONVOLUTION(backward_weights), kDirect, x, w, nullptr, y);
  return describe(HEDDLE_ONEDNN_CONVOLUTION(forward), pass, kDirect, x, w, nullptr, y);
#undef HEDDLE_ONEDNN_CONVOLUTION
}

}  // namespace heddle::dnn::onednn
