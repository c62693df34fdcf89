#include <utility>

#include "cpu/api/entry.h"
#include "cpu/device/array.h"
#include "cpu/device/texture.h"

using namespace heddle;
using namespace heddle::cpu;

namespace {

// Rebinding makes the next launch wait for earlier ones, so a setting that is repeated must not count.
template <class T>
void change(TextureReference& reference, T& setting, const std::type_identity_t<T>& value) {
  reference.changed |= std::exchange(setting, value) != value;
}

TextureReference& named(CUtexref handle) { return *resolve<TextureReference>(handle); }
TextureReference& named(CUsurfref handle) { return named(reinterpret_cast<CUtexref>(handle)); }

void bindResource(TextureReference& reference, const CUDA_RESOURCE_DESC& resource) {
  [[maybe_unused]] TextureBinding checked(resource, {}, nullptr);
  reference.resource = resource;
  reference.changed = true;
}

// `array` is the resource, or a level of it.
void bindArray(TextureReference& reference, const CUDA_RESOURCE_DESC& resource, const Array& array,
               unsigned flags) {
  requireFlags(flags, CU_TRSA_OVERRIDE_FORMAT);
  bindResource(reference, resource);
  if (flags == 0) return;
  reference.format = array.descriptor.Format;
  reference.channels = array.descriptor.NumChannels;
}

const auto& boundTo(const TextureReference& reference, CUresourcetype type) {
  requireValue(reference.resource && reference.resource->resType == type,
               "the reference is not bound to that kind of resource");
  return reference.resource->res;
}

CUaddress_mode& addressMode(TextureReference& reference, int dimension) {
  requireValue(dimension >= 0 && dimension < 3, "a texture has no dimension {}", dimension);
  return reference.sampling.addressMode[dimension];
}

}  // namespace

CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource,
                           const CUDA_TEXTURE_DESC* sampling, const CUDA_RESOURCE_VIEW_DESC* view) {
  return entry([&] {
    CUtexObject& result = at(texture);
    requireValue(at(resource).resType != CU_RESOURCE_TYPE_LINEAR ||
                     textureMisalignment(resource->res.linear.devPtr) == 0,
                 "the texture's memory is not aligned to {} bytes", kAllocationAlignment);
    result = handleOf(*create<TextureObject>(&Context::current(), at(resource), at(sampling), view));
  });
}

CUresult cuTexObjectDestroy(CUtexObject texture) {
  return entry([&] {
    if (texture == 0) return;
    auto destroyed = resolve<TextureObject>(texture);
    destroyed->context->releaseWhenIdle(destroyed);
    removeHandle(*destroyed);
  });
}

CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC* resource, CUtexObject texture) {
  return entry([&] { at(resource) = resolve<TextureObject>(texture)->resource; });
}

CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC* sampling, CUtexObject texture) {
  return entry([&] { at(sampling) = resolve<TextureObject>(texture)->sampling; });
}

CUresult cuTexObjectGetResourceViewDesc(CUDA_RESOURCE_VIEW_DESC* view, CUtexObject texture) {
  return entry([&] {
    const auto& given = resolve<TextureObject>(texture)->view;
    requireValue(given.has_value(), "the texture was created without a view");
    at(view) = *given;
  });
}

CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource) {
  return entry([&] {
    CUsurfObject& result = at(surface);
    requireValue(at(resource).resType == CU_RESOURCE_TYPE_ARRAY, "a surface needs an array");
    result = handleOf(*create<TextureObject>(&Context::current(), *resource,
                                             CUDA_TEXTURE_DESC{.flags = CU_TRSF_READ_AS_INTEGER}, nullptr));
  });
}

CUresult cuSurfObjectDestroy(CUsurfObject surface) { return cuTexObjectDestroy(surface); }

CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC* resource, CUsurfObject surface) {
  return cuTexObjectGetResourceDesc(resource, surface);
}

CUresult cuTexRefCreate(CUtexref* reference) {
  return entry([&] {
    CUtexref& result = at(reference);
    result = handleOf(*create<TextureReference>(&Context::current()));
  });
}

CUresult cuTexRefDestroy(CUtexref reference) {
  return entry([&] { removeHandle(named(reference)); });
}

CUresult cuTexRefSetArray(CUtexref reference, CUarray array, unsigned int flags) {
  return entry([&] {
    bindArray(named(reference), {CU_RESOURCE_TYPE_ARRAY, {.array = {array}}}, *resolve<Array>(array), flags);
  });
}

CUresult cuTexRefSetMipmappedArray(CUtexref reference, CUmipmappedArray array, unsigned int flags) {
  return entry([&] {
    bindArray(named(reference), {CU_RESOURCE_TYPE_MIPMAPPED_ARRAY, {.mipmap = {array}}},
              *resolve<MipmappedArray>(array)->levels[0], flags);
  });
}

// As on a GPU, the texture starts at an aligned address, and the kernel adds the offset.
CUresult cuTexRefSetAddress_v2(size_t* offset, CUtexref reference, CUdeviceptr pointer, size_t bytes) {
  return entry([&] {
    TextureReference& bound = named(reference);
    size_t slack = 0;
    if (pointer == 0) {
      bound.resource = {CU_RESOURCE_TYPE_LINEAR, {.linear = {0, bound.format, bound.channels}}};
      bound.changed = true;
    } else {
      slack = textureMisalignment(pointer);
      requireValue(offset || slack == 0,
                   "the texture's memory is not aligned, and there is no place for the offset");
      bindResource(bound, {CU_RESOURCE_TYPE_LINEAR,
                           {.linear = {pointer - slack, bound.format, bound.channels, bytes + slack}}});
    }
    setIfWanted(offset, slack);
  });
}

CUresult cuTexRefSetAddress2D_v3(CUtexref reference, const CUDA_ARRAY_DESCRIPTOR* descriptor,
                                 CUdeviceptr pointer, size_t pitch) {
  return entry([&] {
    auto [width, height, format, channels] = at(descriptor);
    bindResource(named(reference),
                 {CU_RESOURCE_TYPE_PITCH2D, {.pitch2D = {pointer, format, channels, width, height, pitch}}});
    named(reference).format = format;
    named(reference).channels = channels;
  });
}

CUresult cuTexRefSetFormat(CUtexref reference, CUarray_format format, int channels) {
  return entry([&] {
    TextureReference& changed = named(reference);
    change(changed, changed.channels, TexelFormat(format, channels).channels);
    change(changed, changed.format, format);
  });
}

CUresult cuTexRefSetAddressMode(CUtexref reference, int dimension, CUaddress_mode mode) {
  return entry([&] {
    requireAtMost(mode, CU_TR_ADDRESS_MODE_BORDER, "address mode");
    change(named(reference), addressMode(named(reference), dimension), mode);
  });
}

CUresult cuTexRefSetFilterMode(CUtexref reference, CUfilter_mode mode) {
  return entry([&] {
    requireAtMost(mode, CU_TR_FILTER_MODE_LINEAR, "filter mode");
    change(named(reference), named(reference).sampling.filterMode, mode);
  });
}

CUresult cuTexRefSetMipmapFilterMode(CUtexref reference, CUfilter_mode mode) {
  return entry([&] {
    requireAtMost(mode, CU_TR_FILTER_MODE_LINEAR, "filter mode");
    change(named(reference), named(reference).sampling.mipmapFilterMode, mode);
  });
}

CUresult cuTexRefSetMipmapLevelBias(CUtexref reference, float bias) {
  return entry([&] { change(named(reference), named(reference).sampling.mipmapLevelBias, bias); });
}

CUresult cuTexRefSetMipmapLevelClamp(CUtexref reference, float least, float most) {
  return entry([&] {
    change(named(reference), named(reference).sampling.minMipmapLevelClamp, least);
    change(named(reference), named(reference).sampling.maxMipmapLevelClamp, most);
  });
}

CUresult cuTexRefSetMaxAnisotropy(CUtexref reference, unsigned int anisotropy) {
  return entry([&] { change(named(reference), named(reference).sampling.maxAnisotropy, anisotropy); });
}

CUresult cuTexRefSetBorderColor(CUtexref reference, float* color) {
  return entry([&] {
    for (int i = 0; i < 4; ++i)
      change(named(reference), named(reference).sampling.borderColor[i], (&at(color))[i]);
  });
}

CUresult cuTexRefSetFlags(CUtexref reference, unsigned int flags) {
  return entry([&] {
    requireFlags(flags, CU_TRSF_SEAMLESS_CUBEMAP - 1);  // that and later ones are for objects
    change(named(reference), named(reference).sampling.flags, flags);
  });
}

CUresult cuTexRefGetArray(CUarray* array, CUtexref reference) {
  return entry([&] { at(array) = boundTo(named(reference), CU_RESOURCE_TYPE_ARRAY).array.hArray; });
}

CUresult cuTexRefGetMipmappedArray(CUmipmappedArray* array, CUtexref reference) {
  return entry([&] {
    at(array) = boundTo(named(reference), CU_RESOURCE_TYPE_MIPMAPPED_ARRAY).mipmap.hMipmappedArray;
  });
}

CUresult cuTexRefGetAddress_v2(CUdeviceptr* pointer, CUtexref reference) {
  return entry([&] {
    const TextureReference& asked = named(reference);
    bool pitched = asked.resource && asked.resource->resType == CU_RESOURCE_TYPE_PITCH2D;
    at(pointer) =
        pitched ? asked.resource->res.pitch2D.devPtr : boundTo(asked, CU_RESOURCE_TYPE_LINEAR).linear.devPtr;
  });
}

CUresult cuTexRefGetFormat(CUarray_format* format, int* channels, CUtexref reference) {
  return entry([&] {
    setIfWanted(format, named(reference).format);
    setIfWanted(channels, named(reference).channels);
  });
}

CUresult cuTexRefGetAddressMode(CUaddress_mode* mode, CUtexref reference, int dimension) {
  return entry([&] { at(mode) = addressMode(named(reference), dimension); });
}

CUresult cuTexRefGetFilterMode(CUfilter_mode* mode, CUtexref reference) {
  return entry([&] { at(mode) = named(reference).sampling.filterMode; });
}

CUresult cuTexRefGetMipmapFilterMode(CUfilter_mode* mode, CUtexref reference) {
  return entry([&] { at(mode) = named(reference).sampling.mipmapFilterMode; });
}

CUresult cuTexRefGetMipmapLevelBias(float* bias, CUtexref reference) {
  return entry([&] { at(bias) = named(reference).sampling.mipmapLevelBias; });
}

CUresult cuTexRefGetMipmapLevelClamp(float* least, float* most, CUtexref reference) {
  return entry([&] {
    at(least) = named(reference).sampling.minMipmapLevelClamp;
    at(most) = named(reference).sampling.maxMipmapLevelClamp;
  });
}

CUresult cuTexRefGetMaxAnisotropy(int* anisotropy, CUtexref reference) {
  return entry([&] { at(anisotropy) = named(reference).sampling.maxAnisotropy; });
}

CUresult cuTexRefGetBorderColor(float* color, CUtexref reference) {
  return entry([&] { std::copy_n(named(reference).sampling.borderColor, 4, &at(color)); });
}

CUresult cuTexRefGetFlags(unsigned int* flags, CUtexref reference) {
  return entry([&] { at(flags) = named(reference).sampling.flags; });
}

CUresult cuSurfRefSetArray(CUsurfref reference, CUarray array, unsigned int flags) {
  return entry([&] {
    requireFlags(flags, 0);
    auto written = resolve<Array>(array);
    requireValue(written->descriptor.Flags & CUDA_ARRAY3D_SURFACE_LDST,
                 "the array was not created with the flag for surfaces");
    named(reference).sampling.flags = CU_TRSF_READ_AS_INTEGER;
    bindArray(named(reference), {CU_RESOURCE_TYPE_ARRAY, {.array = {array}}}, *written, flags);
  });
}

CUresult cuSurfRefGetArray(CUarray* array, CUsurfref reference) {
  return entry([&] { at(array) = boundTo(named(reference), CU_RESOURCE_TYPE_ARRAY).array.hArray; });
}
