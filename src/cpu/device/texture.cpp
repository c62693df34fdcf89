#include "cpu/device/texture.h"

#include <algorithm>

#include "cpu/device/allocation.h"
#include "cpu/device/array.h"
#include "cpu/device/limits.h"

namespace heddle::cpu {
namespace {

TexelFormat bindLinear(Texture& texture, const decltype(CUDA_RESOURCE_DESC::res.linear)& linear) {
  TexelFormat format(linear.format, linear.numChannels);
  requireValue(linear.devPtr % format.bytes() == 0, "the texture's memory is not aligned to its texels");
  // Programs often name more than they allocated, and a GPU does not mind until they read it.
  const Allocation& allocation = allocationHolding(linear.devPtr, 1, "texture's memory");
  size_t bytes = linear.sizeInBytes;
  if (allocation.source != Allocation::Source::Mapped)
    bytes = std::min<size_t>(bytes, allocation.end() - linear.devPtr);
  size_t texels = bytes / format.bytes();
  requireValue(texels <= limits::kLinearTexture, "a texture in linear memory has at most {} texels, not {}",
               limits::kLinearTexture, texels);
  texture.linearMemory = true;
  texture.levels[texture.levelCount++] = {
      bytesAt(linear.devPtr), static_cast<uint32_t>(texels), 1, 1, bytes, bytes};
  return format;
}

TexelFormat bindPitched(Texture& texture, const decltype(CUDA_RESOURCE_DESC::res.pitch2D)& pitched) {
  TexelFormat format(pitched.format, pitched.numChannels);
  auto [width, height, pitch] = std::tuple(pitched.width, pitched.height, pitched.pitchInBytes);
  requireValue(width > 0 && height > 0 && width <= limits::kTexture2D.x && height <= limits::kTexture2D.y,
               "a texture of {}x{} is beyond the device's limits", width, height);
  requireValue(pitch % limits::kTexturePitchAlignment == 0,
               "a texture's pitch must be a multiple of {} bytes, and {} is not",
               limits::kTexturePitchAlignment, pitch);
  requireValue(pitch >= width * format.bytes(), "rows of {} bytes do not fit the pitch of {}",
               width * format.bytes(), pitch);
  requireValue(pitch <= limits::kTexturePitch, "a texture's pitch is at most {} bytes, not {}",
               limits::kTexturePitch, pitch);
  requireValue(textureMisalignment(pitched.devPtr) == 0, "the texture's memory is not aligned to {} bytes",
               kAllocationAlignment);
  texture.levels[texture.levelCount++] = {
      bytesAt(pitched.devPtr), static_cast<uint32_t>(width), static_cast<uint32_t>(height), 1, pitch,
      pitch * height};
  return format;
}

TexelFormat viewedFormat(CUresourceViewFormat viewed, const TexelFormat& stored) {
  requireValue(viewed != CU_RES_VIEW_FORMAT_NONE, "the view has no format");
  if (viewed > CU_RES_VIEW_FORMAT_FLOAT_4X32) unsupported("block-compressed views");
  // Each kind comes with 1, 2 and 4 channels.
  constexpr CUarray_format kKinds[] = {CU_AD_FORMAT_UNSIGNED_INT8,  CU_AD_FORMAT_SIGNED_INT8,
                                       CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_SIGNED_INT16,
                                       CU_AD_FORMAT_UNSIGNED_INT32, CU_AD_FORMAT_SIGNED_INT32,
                                       CU_AD_FORMAT_HALF,           CU_AD_FORMAT_FLOAT};
  unsigned index = viewed - CU_RES_VIEW_FORMAT_UINT_1X8;
  TexelFormat format(kKinds[index / 3], 1 << index % 3);
  requireValue(format.bytes() == stored.bytes(), "the view's texels have {} bytes, but the array's have {}",
               format.bytes(), stored.bytes());
  return format;
}

TexelFormat bindArrays(Texture& texture, const std::vector<std::shared_ptr<Array>>& arrays,
                       const CUDA_RESOURCE_VIEW_DESC* view) {
  size_t first = view ? view->firstMipmapLevel : 0, last = view ? view->lastMipmapLevel : arrays.size() - 1;
  requireValue(first <= last && last < arrays.size(), "the view's levels are not the array's");
  const CUDA_ARRAY3D_DESCRIPTOR& whole = arrays[0]->descriptor;
  requireValue(
      !view || (view->width == whole.Width && view->height == whole.Height && view->depth == whole.Depth),
      "the view does not have the array's extent of {}x{}x{}", whole.Width, whole.Height, whole.Depth);
  for (size_t i = first; i <= last; ++i) {
    TextureLevel level = arrays[i]->level();
    if (unsigned flags = arrays[i]->descriptor.Flags; view && flags & CUDA_ARRAY3D_LAYERED) {
      uint64_t faces = flags & CUDA_ARRAY3D_CUBEMAP ? 6 : 1;
      requireValue(view->firstLayer <= view->lastLayer && view->lastLayer * faces < level.depth,
                   "the view's layers are not the array's");
      level.data += view->firstLayer * faces * level.sliceBytes;
      level.depth = (view->lastLayer - view->firstLayer + 1) * faces;
    }
    texture.levels[texture.levelCount++] = level;
  }
  return view ? viewedFormat(view->format, arrays[0]->format) : arrays[0]->format;
}

void setSampling(Texture& texture, const TexelFormat& format, const CUDA_TEXTURE_DESC& sampling) {
  texture.channel = format.channel;
  texture.channelBytes = format.channelBytes;
  texture.channels = format.channels;
  texture.normalizedValues = format.channel != Texture::Channel::Float && format.channelBytes < 4 &&
                             (format.normalized || !(sampling.flags & CU_TRSF_READ_AS_INTEGER));
  texture.srgb = sampling.flags & CU_TRSF_SRGB;
  if (texture.linearMemory) return;

  texture.normalizedCoordinates = sampling.flags & CU_TRSF_NORMALIZED_COORDINATES;
  for (int i = 0; i < 3; ++i) {
    requireValue(static_cast<unsigned>(sampling.addressMode[i]) <= CU_TR_ADDRESS_MODE_BORDER,
                 "the address mode is not valid");
    auto mode = static_cast<Texture::Address>(sampling.addressMode[i]);
    // Wrapping and mirroring need normalized coordinates.
    texture.address[i] =
        texture.normalizedCoordinates || mode == Texture::Address::Border ? mode : Texture::Address::Clamp;
  }
  auto filter = [](CUfilter_mode mode) {
    requireValue(static_cast<unsigned>(mode) <= CU_TR_FILTER_MODE_LINEAR, "the filter mode is not valid");
    return static_cast<Texture::Filter>(mode);
  };
  texture.seamless = sampling.flags & CU_TRSF_SEAMLESS_CUBEMAP;
  texture.filter = filter(sampling.filterMode);
  texture.levelFilter = filter(sampling.mipmapFilterMode);
  std::copy_n(sampling.borderColor, 4, texture.border);
  texture.levelBias = sampling.mipmapLevelBias;
  texture.minLevel = sampling.minMipmapLevelClamp;
  texture.maxLevel = sampling.maxMipmapLevelClamp;
}

}  // namespace

size_t textureMisalignment(CUdeviceptr pointer) {
  return std::min(pointer % kAllocationAlignment,
                  pointer - allocationHolding(pointer, 1, "texture's memory").start);
}

TextureBinding::TextureBinding(const CUDA_RESOURCE_DESC& resource, const CUDA_TEXTURE_DESC& sampling,
                               const CUDA_RESOURCE_VIEW_DESC* view) {
  requireValue(resource.flags == 0, "the resource's flags are not zero");
  switch (resource.resType) {
    case CU_RESOURCE_TYPE_LINEAR:
      setSampling(texture, bindLinear(texture, resource.res.linear), sampling);
      return;
    case CU_RESOURCE_TYPE_PITCH2D:
      setSampling(texture, bindPitched(texture, resource.res.pitch2D), sampling);
      return;
    case CU_RESOURCE_TYPE_ARRAY: arrays = {resolve<Array>(resource.res.array.hArray)}; break;
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
      arrays = resolve<MipmappedArray>(resource.res.mipmap.hMipmappedArray)->levels;
      break;
    default: throw Failure(CUDA_ERROR_INVALID_VALUE, "the resource's type is not valid");
  }
  setSampling(texture, bindArrays(texture, arrays, view), sampling);
}

TextureObject::TextureObject(Context* context, const CUDA_RESOURCE_DESC& resource,
                             const CUDA_TEXTURE_DESC& sampling, const CUDA_RESOURCE_VIEW_DESC* givenView)
    : Object(context), resource(resource), sampling(sampling), binding_(resource, sampling, givenView) {
  id = addressOf(&binding_.texture);
  if (givenView) view = *givenView;
}

TextureReference::TextureReference(Context* context) : Object(context) {
  std::fill_n(sampling.addressMode, 3, CU_TR_ADDRESS_MODE_CLAMP);
}

const Texture& TextureReference::publish() {
  changed = false;
  published_ = {};
  if (!resource) return published_.texture;
  if (resource->resType == CU_RESOURCE_TYPE_LINEAR) {
    if (resource->res.linear.devPtr == 0) return published_.texture;
    resource->res.linear.format = format;
    resource->res.linear.numChannels = channels;
  }
  try {
    published_ = {*resource, sampling, nullptr};
  } catch (const Failure&) {
    // Its memory has been freed since it was bound, which matters only to kernels that use it.
    resource.reset();
  }
  return published_.texture;
}

}  // namespace heddle::cpu
