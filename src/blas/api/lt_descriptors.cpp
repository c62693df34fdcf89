#include "blas/api/lt_descriptors.h"

#include <cstring>
#include <span>

#include "blas/api/call.h"
#include "library/registry.h"

namespace heddle::blas::lt {
namespace {

using Bytes = std::span<std::byte>;

template <class T>
Bytes bytesIn(T& field) {
  return std::as_writable_bytes(std::span(&field, 1));
}

// Each gives where an attribute is, or nothing.

Bytes fieldOf(Layout& layout, int attribute) {
  switch (attribute) {
    case CUBLASLT_MATRIX_LAYOUT_TYPE: return bytesIn(layout.type);
    case CUBLASLT_MATRIX_LAYOUT_ORDER: return bytesIn(layout.order);
    case CUBLASLT_MATRIX_LAYOUT_ROWS: return bytesIn(layout.rows);
    case CUBLASLT_MATRIX_LAYOUT_COLS: return bytesIn(layout.columns);
    case CUBLASLT_MATRIX_LAYOUT_LD: return bytesIn(layout.ld);
    case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT: return bytesIn(layout.batchCount);
    case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET: return bytesIn(layout.batchStride);
    case CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET: return bytesIn(layout.planeOffset);
    case CUBLASLT_MATRIX_LAYOUT_BATCH_MODE: return bytesIn(layout.batchMode);
    default: return {};
  }
}

Bytes fieldOf(Matmul& desc, int attribute) {
  switch (attribute) {
    case CUBLASLT_MATMUL_DESC_COMPUTE_TYPE: return bytesIn(desc.computeType);
    case CUBLASLT_MATMUL_DESC_SCALE_TYPE: return bytesIn(desc.scaleType);
    case CUBLASLT_MATMUL_DESC_POINTER_MODE: return bytesIn(desc.pointerMode);
    case CUBLASLT_MATMUL_DESC_TRANSA: return bytesIn(desc.transa);
    case CUBLASLT_MATMUL_DESC_TRANSB: return bytesIn(desc.transb);
    case CUBLASLT_MATMUL_DESC_TRANSC: return bytesIn(desc.transc);
    case CUBLASLT_MATMUL_DESC_FILL_MODE: return bytesIn(desc.fillMode);
    case CUBLASLT_MATMUL_DESC_EPILOGUE: return bytesIn(desc.epilogue);
    case CUBLASLT_MATMUL_DESC_BIAS_POINTER: return bytesIn(desc.bias);
    case CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE: return bytesIn(desc.biasBatchStride);
    case CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE: return bytesIn(desc.biasType);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER: return bytesIn(desc.aux);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD: return bytesIn(desc.auxLd);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE: return bytesIn(desc.auxBatchStride);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE: return bytesIn(desc.auxType);
    case CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE: return bytesIn(desc.alphaBatchStride);
    case CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET: return bytesIn(desc.smCountTarget);
    case CUBLASLT_MATMUL_DESC_FAST_ACCUM: return bytesIn(desc.fastAccumulation);
    case CUBLASLT_MATMUL_DESC_A_SCALE_POINTER ... CUBLASLT_MATMUL_DESC_AMAX_D_POINTER:
      return bytesIn(desc.scales[attribute - CUBLASLT_MATMUL_DESC_A_SCALE_POINTER]);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER: return bytesIn(desc.scales[5]);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER: return bytesIn(desc.scales[6]);
    case CUBLASLT_MATMUL_DESC_D_OUT_SCALE_POINTER: return bytesIn(desc.scales[7]);
    case CUBLASLT_MATMUL_DESC_A_SCALE_MODE ... CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_MODE:
      return bytesIn(desc.scaleModes[attribute - CUBLASLT_MATMUL_DESC_A_SCALE_MODE]);
    case CUBLASLT_MATMUL_DESC_D_OUT_SCALE_MODE: return bytesIn(desc.scaleModes[5]);
    default: return {};
  }
}

Bytes fieldOf(Transform& desc, int attribute) {
  switch (attribute) {
    case CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE: return bytesIn(desc.scaleType);
    case CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE: return bytesIn(desc.pointerMode);
    case CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA: return bytesIn(desc.transa);
    case CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB: return bytesIn(desc.transb);
    default: return {};
  }
}

Bytes fieldOf(Preference& preference, int attribute) {
  switch (attribute) {
    case CUBLASLT_MATMUL_PREF_SEARCH_MODE: return bytesIn(preference.searchMode);
    case CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES: return bytesIn(preference.mostWorkspaceBytes);
    case CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK: return bytesIn(preference.reductionSchemes);
    case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES ... CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES:
      return bytesIn(preference.alignments[attribute - CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES]);
    case CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT: return bytesIn(preference.mostWaves);
    case CUBLASLT_MATMUL_PREF_IMPL_MASK: return bytesIn(preference.implementations);
    default: return {};
  }
}

// An algorithm only remembers its settings, a word for each. The last two are of 16 bits.
Bytes fieldOf(cublasLtMatmulAlgo_t& algo, int attribute) {
  if (attribute < 0 || attribute > CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID) return {};
  return bytesIn(algo).subspan(4 * attribute, attribute < CUBLASLT_ALGO_CONFIG_INNER_SHAPE_ID ? 4 : 2);
}

void checkField(Bytes field, int attribute) {
  require(!field.empty(), "there is no attribute {}", attribute);
}

void checkBuffer(Bytes field, int attribute, const void* buffer, size_t bytes) {
  require(buffer, "`buf` is a null pointer");
  require(bytes == field.size(), "`sizeInBytes` is {}, but attribute {} has {} bytes", bytes, attribute,
          field.size());
}

template <class Contents>
void setAttribute(Contents& contents, int attribute, const void* value, size_t bytes) {
  Bytes field = fieldOf(contents, attribute);
  checkField(field, attribute);
  checkBuffer(field, attribute, value, bytes);
  std::memcpy(field.data(), value, bytes);
}

// With no bytes, it only tells the attribute's size.
template <class Contents>
void getAttribute(Contents contents, int attribute, void* value, size_t bytes, size_t* written) {
  Bytes field = fieldOf(contents, attribute);
  checkField(field, attribute);
  if (bytes > 0 || !written) {
    checkBuffer(field, attribute, value, bytes);
    std::memcpy(value, field.data(), bytes);
  }
  if (written) *written = field.size();
}

template <class Contents, class Opaque>
struct Descriptors {
  static_assert(sizeof(Contents) <= sizeof(Opaque));
  static constexpr uint32_t kMark = 0x4c740000 + sizeof(Contents);

  static auto& created() {
    static auto& all =
        *new library::Registry<Opaque*, Opaque>("descriptor of that kind", Problem::InvalidValue);
    return all;
  }

  static void create(Opaque** handle, const Contents& contents) {
    Opaque*& result = required(handle, "the first argument");
    result = created().create();
    new (result) Contents(contents);
  }

  static void initialize(Opaque* storage, Contents contents) {
    contents.mark = kMark;
    new (&required(storage, "the first argument")) Contents(contents);
  }

  // Null is allowed, as for free.
  static void destroy(Opaque* handle) {
    if (handle) created().remove(handle, "the argument");
  }

  static Contents& find(Opaque* handle, const char* name) {
    auto* contents = reinterpret_cast<Contents*>(handle);
    if (!contents || created().contains(handle) || contents->mark != kMark) created().at(handle, name);
    return *contents;
  }
};

using Layouts = Descriptors<Layout, cublasLtMatrixLayoutOpaque_t>;
using Matmuls = Descriptors<Matmul, cublasLtMatmulDescOpaque_t>;
using Transforms = Descriptors<Transform, cublasLtMatrixTransformDescOpaque_t>;
using Preferences = Descriptors<Preference, cublasLtMatmulPreferenceOpaque_t>;

}  // namespace

Layout& resolve(cublasLtMatrixLayout_t layout, const char* name) { return Layouts::find(layout, name); }
Matmul& resolve(cublasLtMatmulDesc_t desc, const char* name) { return Matmuls::find(desc, name); }
Transform& resolve(cublasLtMatrixTransformDesc_t desc, const char* name) {
  return Transforms::find(desc, name);
}
Preference& resolve(cublasLtMatmulPreference_t preference, const char* name) {
  return Preferences::find(preference, name);
}

}  // namespace heddle::blas::lt

using namespace heddle::blas;

// The functions of one kind of descriptor. `...` are the parameters that Create and Init take after it.
#define HEDDLE_LT_DESCRIPTOR(Name, Kind, Attribute, contents, ...)                                         \
  cublasStatus_t Name##Create(Name##_t* desc __VA_OPT__(, ) __VA_ARGS__) {                                 \
    return entry([&] { lt::Kind::create(desc, contents); });                                               \
  }                                                                                                        \
  cublasStatus_t Name##Init(Name##_t desc __VA_OPT__(, ) __VA_ARGS__) {                                    \
    return entry([&] { lt::Kind::initialize(desc, contents); });                                           \
  }                                                                                                        \
  cublasStatus_t Name##Destroy(Name##_t desc) {                                                            \
    return entry([&] { lt::Kind::destroy(desc); });                                                        \
  }                                                                                                        \
  cublasStatus_t Name##SetAttribute(Name##_t desc, Attribute attribute, const void* value, size_t bytes) { \
    return entry(                                                                                          \
        [&] { lt::setAttribute(lt::resolve(desc, "the first argument"), attribute, value, bytes); });      \
  }                                                                                                        \
  cublasStatus_t Name##GetAttribute(Name##_t desc, Attribute attribute, void* value, size_t bytes,         \
                                    size_t* written) {                                                     \
    return entry([&] {                                                                                     \
      lt::getAttribute(lt::resolve(desc, "the first argument"), attribute, value, bytes, written);         \
    });                                                                                                    \
  }

HEDDLE_LT_DESCRIPTOR(cublasLtMatrixLayout, Layouts, cublasLtMatrixLayoutAttribute_t,
                     (lt::Layout{0, type, rows, columns, ld}), cudaDataType type, uint64_t rows,
                     uint64_t columns, int64_t ld)
HEDDLE_LT_DESCRIPTOR(cublasLtMatmulDesc, Matmuls, cublasLtMatmulDescAttributes_t,
                     (lt::Matmul{0, computeType, scaleType}), cublasComputeType_t computeType,
                     cudaDataType scaleType)
HEDDLE_LT_DESCRIPTOR(cublasLtMatrixTransformDesc, Transforms, cublasLtMatrixTransformDescAttributes_t,
                     (lt::Transform{0, scaleType}), cudaDataType scaleType)
HEDDLE_LT_DESCRIPTOR(cublasLtMatmulPreference, Preferences, cublasLtMatmulPreferenceAttributes_t, {})

cublasStatus_t cublasLtMatmulAlgoConfigSetAttribute(cublasLtMatmulAlgo_t* algo,
                                                    cublasLtMatmulAlgoConfigAttributes_t attribute,
                                                    const void* value, size_t bytes) {
  return entry([&] { lt::setAttribute(required(algo, "algo"), attribute, value, bytes); });
}

cublasStatus_t cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t* algo,
                                                    cublasLtMatmulAlgoConfigAttributes_t attribute,
                                                    void* value, size_t bytes, size_t* written) {
  return entry([&] { lt::getAttribute(required(algo, "algo"), attribute, value, bytes, written); });
}
