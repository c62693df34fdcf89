#include "cpu/device/array.h"

#include <algorithm>
#include <bit>

#include "cpu/device/limits.h"

namespace heddle::cpu {
namespace {

constexpr unsigned kFaces = 6;

bool depthCountsLayers(const CUDA_ARRAY3D_DESCRIPTOR& descriptor) {
  return descriptor.Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP);
}

bool withinLimits(const CUDA_ARRAY3D_DESCRIPTOR& d) {
  auto within = [&](Dim3 most) { return d.Width <= most.x && d.Height <= most.y && d.Depth <= most.z; };
  if (depthCountsLayers(d))
    return within({limits::kLayeredTexture, limits::kLayeredTexture,
                   limits::kLayers * (d.Flags & CUDA_ARRAY3D_CUBEMAP ? kFaces : 1)});
  if (d.Depth == 0) return within(limits::kTexture2D);
  return within({limits::kTexture3D, limits::kTexture3D, limits::kTexture3D}) ||
         within(limits::kTexture3DAlternate);
}

TextureLevel layOut(const CUDA_ARRAY3D_DESCRIPTOR& d, size_t texelBytes) {
  if (d.Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING))
    unsupported("sparse arrays or deferred mapping");
  bool layered = d.Flags & CUDA_ARRAY3D_LAYERED;
  requireValue(d.Flags < CUDA_ARRAY3D_SPARSE, "the array's flags are not valid");
  requireValue(d.Width > 0 && (layered ? d.Depth > 0 : d.Height > 0 || d.Depth == 0),
               "{}x{}x{} is not the extent of any kind of array", d.Width, d.Height, d.Depth);
  requireValue(!(d.Flags & CUDA_ARRAY3D_CUBEMAP) ||
                   (d.Width == d.Height && (layered ? d.Depth % kFaces == 0 : d.Depth == kFaces)),
               "a cubemap has six square faces in each layer");
  requireValue(!(d.Flags & CUDA_ARRAY3D_TEXTURE_GATHER) || (d.Height > 0 && d.Depth == 0),
               "only an array of two dimensions can be gathered from");
  requireValue(withinLimits(d), "an array of {}x{}x{} is beyond the device's limits", d.Width, d.Height,
               d.Depth);
  TextureLevel level{nullptr, static_cast<uint32_t>(d.Width), std::max<uint32_t>(d.Height, 1),
                     std::max<uint32_t>(d.Depth, 1)};
  level.rowBytes = level.width * texelBytes;
  level.sliceBytes = level.rowBytes * level.height;
  return level;
}

}  // namespace

TexelFormat::TexelFormat(CUarray_format format, unsigned channelCount) : channels(channelCount) {
  using enum Texture::Channel;
  if (format >= CU_AD_FORMAT_UNSIGNED_INT8 && format <= CU_AD_FORMAT_UNSIGNED_INT32) {
    channel = Unsigned;
    channelBytes = 1 << (format - CU_AD_FORMAT_UNSIGNED_INT8);
  } else if (format >= CU_AD_FORMAT_SIGNED_INT8 && format <= CU_AD_FORMAT_SIGNED_INT32) {
    channel = Signed;
    channelBytes = 1 << (format - CU_AD_FORMAT_SIGNED_INT8);
  } else if (format == CU_AD_FORMAT_HALF || format == CU_AD_FORMAT_FLOAT) {
    channel = Float;
    channelBytes = format == CU_AD_FORMAT_HALF ? 2 : 4;
  } else if (format >= CU_AD_FORMAT_UNORM_INT8X1 && format <= CU_AD_FORMAT_SNORM_INT16X4) {
    // Each kind comes with 1, 2 and 4 channels.
    unsigned index = format - CU_AD_FORMAT_UNORM_INT8X1;
    channel = index < 6 ? Unsigned : Signed;
    channelBytes = 1 + index / 3 % 2;
    channels = channelCount = 1 << index % 3;
    normalized = true;
  } else {
    if (format >= 0x50 && format <= CU_AD_FORMAT_NV12 + 8)
      unsupported("block-compressed, packed or video formats");
    throw Failure(CUDA_ERROR_INVALID_VALUE, "{:#x} is not a format", static_cast<unsigned>(format));
  }
  requireValue(channelCount == 1 || channelCount == 2 || channelCount == 4,
               "a texel has 1, 2 or 4 channels, not {}", channelCount);
}

Array::Array(Context* context, const CUDA_ARRAY3D_DESCRIPTOR& descriptor)
    : Object(context),
      descriptor(descriptor),
      format(descriptor.Format, descriptor.NumChannels),
      level_(layOut(descriptor, format.bytes())),
      buffer_(Buffer::Use::Device, level_.sliceBytes * level_.depth) {
  level_.data = buffer_.data();
}

MipmappedArray::MipmappedArray(Context* context, CUDA_ARRAY3D_DESCRIPTOR descriptor, unsigned levelCount)
    : Object(context) {
  bool layers = depthCountsLayers(descriptor);
  unsigned most = std::bit_width(
      std::max({size_t{1}, descriptor.Width, descriptor.Height, layers ? 0 : descriptor.Depth}));
  auto halve = [](size_t& extent) { extent = extent > 1 ? extent / 2 : extent; };
  while (levels.size() < std::clamp(levelCount, 1u, most)) {
    levels.emplace_back(std::make_shared<Array>(context, descriptor))->isMipmapLevel = true;
    halve(descriptor.Width);
    halve(descriptor.Height);
    if (!layers) halve(descriptor.Depth);
  }
  for (const auto& level : levels) addHandle(level);
}

}  // namespace heddle::cpu
