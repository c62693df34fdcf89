// Texture and surface references. CUDA 12 removed them from the runtime and the language, but PTX and the
// Driver API still have them.
#include "runtime/references.h"

#include <algorithm>
#include <cstring>

#include "runtime/arrays.h"
#include "runtime/context.h"
#include "runtime/textures.h"

namespace heddle::runtime {
namespace {

std::shared_ptr<Symbol> textureSymbol(const void* host) {
  if (auto symbol = findSymbolOrName(host, Symbol::Kind::Texture)) return symbol;
  throw Failure(cudaErrorInvalidTexture, "the texture is not a texture<> variable at file scope");
}

std::shared_ptr<Symbol> surfaceSymbol(const void* host) {
  if (auto symbol = findSymbolOrName(host, Symbol::Kind::Surface)) return symbol;
  throw Failure(cudaErrorInvalidSurface, "the surface is not a surface<> variable at file scope");
}

void applySettings(const Symbol& symbol, CUtexref texture, Symbol::TextureBinding& binding) {
  const auto& now = *static_cast<const textureReference*>(symbol.host);
  CUDA_TEXTURE_DESC s = driverSampling(
      {.addressMode = {now.addressMode[0], now.addressMode[1], now.addressMode[2]},
       .filterMode = binding.linearMemory ? cudaFilterModePoint : now.filterMode,
       .readMode = symbol.readsNormalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
       .sRGB = now.sRGB,
       .normalizedCoords = now.normalized,
       .mipmapFilterMode = now.mipmapFilterMode,
       .disableTrilinearOptimization = now.disableTrilinearOptimization},
      binding.format);
  if (texture) {
    check(cuTexRefSetFlags(texture, s.flags));
    check(cuTexRefSetFilterMode(texture, s.filterMode));
    for (int axis = 0; axis < 3; axis++) check(cuTexRefSetAddressMode(texture, axis, s.addressMode[axis]));
    check(cuTexRefSetMipmapFilterMode(texture, s.mipmapFilterMode));
    check(cuTexRefSetMipmapLevelBias(texture, now.mipmapLevelBias));
    check(cuTexRefSetMipmapLevelClamp(texture, now.minMipmapLevelClamp, now.maxMipmapLevelClamp));
    check(cuTexRefSetMaxAnisotropy(texture, now.maxAnisotropy));
  }
  binding.settings = now;
}

// `attach` points the driver's reference at the texels.
template <class Attach>
void bind(const textureReference* host, Symbol::TextureBinding binding, Attach attach) {
  auto symbol = textureSymbol(host);
  TexelFormat texel = texelFormat(binding.format);
  std::lock_guard lock(symbol->module->mutex);
  Symbol::Instance& instance = instanceOf(*symbol);
  instance.binding.reset();
  if (instance.texture) {
    check(cuTexRefSetFormat(instance.texture, texel.format, texel.channels));
    check(attach(instance.texture, texel));
  }
  applySettings(*symbol, instance.texture, binding);
  instance.binding = binding;
}

// A texture starts at an aligned address, and the kernel adds what was cut off to its coordinates.
size_t alignmentOffset(size_t* result, const void* pointer) {
  size_t offset = convert<uintptr_t>(pointer) % currentDeviceAttribute(cudaDevAttrTextureAlignment);
  if (offset && !result)
    throw Failure(cudaErrorInvalidValue,
                  "the memory starts {} bytes past a texture's alignment, and `offset` is null", offset);
  if (result) *result = offset;
  return offset;
}

cudaChannelFormatDesc matchingFormat(const ArrayShape& array, const cudaChannelFormatDesc* stated) {
  if (stated && stated->f != cudaChannelFormatKindNone &&
      std::memcmp(stated, &array.format, sizeof *stated) != 0)
    throw Failure(cudaErrorInvalidChannelDescriptor, "the channel description differs from the array's");
  return array.format;
}

}  // namespace

void refreshTextures(Module& module) {
  std::lock_guard lock(module.mutex);
  for (Symbol* symbol : module.textures) {
    auto found = symbol->instances.find(thisThread.context);
    if (found == symbol->instances.end() || !found->second.binding) continue;
    Symbol::TextureBinding& binding = *found->second.binding;
    if (std::memcmp(static_cast<const void*>(&binding.settings), symbol->host, sizeof binding.settings) != 0)
      applySettings(*symbol, found->second.texture, binding);
  }
}

}  // namespace heddle::runtime

using namespace heddle::runtime;

cudaError_t cudaBindTexture(size_t* offset, const textureReference* texref, const void* devPtr,
                            const cudaChannelFormatDesc* desc, size_t size) {
  return watchedEntry([&] {
    size_t cut = alignmentOffset(offset, devPtr);
    // The default size stands for the rest of the allocation.
    char* start = nullptr;
    size_t allocated = 0;
    if (forward(cuMemGetAddressRange_v2, &start, &allocated, devPtr) == CUDA_SUCCESS)
      size = std::min<size_t>(size, start + allocated - static_cast<const char*>(devPtr));
    bind(texref, {required(desc, "desc"), true, cut}, [&](CUtexref texture, TexelFormat) {
      size_t none = 0;
      return cuTexRefSetAddress_v2(&none, texture, convert<CUdeviceptr>(devPtr) - cut, size + cut);
    });
  });
}

cudaError_t cudaBindTexture2D(size_t* offset, const textureReference* texref, const void* devPtr,
                              const cudaChannelFormatDesc* desc, size_t width, size_t height, size_t pitch) {
  return watchedEntry([&] {
    size_t cut = alignmentOffset(offset, devPtr);
    bind(texref, {required(desc, "desc"), false, cut}, [&](CUtexref texture, TexelFormat texel) {
      CUDA_ARRAY_DESCRIPTOR shape{width + cut / (desc->x / 8 * texel.channels), height, texel.format,
                                  texel.channels};
      return cuTexRefSetAddress2D_v3(texture, &shape, convert<CUdeviceptr>(devPtr) - cut, pitch);
    });
  });
}

cudaError_t cudaBindTextureToArray(const textureReference* texref, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* desc) {
  return watchedEntry([&] {
    bind(texref, {matchingFormat(shapeOf(array), desc)}, [&](CUtexref texture, TexelFormat) {
      return forward(cuTexRefSetArray, texture, array, CU_TRSA_OVERRIDE_FORMAT);
    });
  });
}

cudaError_t cudaBindTextureToMipmappedArray(const textureReference* texref,
                                            cudaMipmappedArray_const_t mipmappedArray,
                                            const cudaChannelFormatDesc* desc) {
  return watchedEntry([&] {
    bind(texref, {matchingFormat(shapeOf(mipmappedArray), desc)}, [&](CUtexref texture, TexelFormat) {
      return forward(cuTexRefSetMipmappedArray, texture, mipmappedArray, CU_TRSA_OVERRIDE_FORMAT);
    });
  });
}

cudaError_t cudaUnbindTexture(const textureReference* texref) {
  return entry([&] {
    auto symbol = textureSymbol(texref);
    std::lock_guard lock(symbol->module->mutex);
    Symbol::Instance& instance = instanceOf(*symbol);
    size_t none = 0;
    if (instance.binding && instance.texture) check(cuTexRefSetAddress_v2(&none, instance.texture, 0, 0));
    instance.binding.reset();
  });
}

cudaError_t cudaGetTextureAlignmentOffset(size_t* offset, const textureReference* texref) {
  return entry([&] {
    auto symbol = textureSymbol(texref);
    std::lock_guard lock(symbol->module->mutex);
    const auto& binding = instanceOf(*symbol).binding;
    if (!binding) throw Failure(cudaErrorInvalidTextureBinding, "the texture is not bound");
    required(offset, "offset") = binding->offset;
  });
}

cudaError_t cudaGetTextureReference(const textureReference** texref, const void* symbol) {
  return entry([&] {
    required(texref, "texref") = static_cast<const textureReference*>(textureSymbol(symbol)->host);
  });
}

cudaError_t cudaBindSurfaceToArray(const surfaceReference* surfref, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* desc) {
  return watchedEntry([&] {
    auto symbol = surfaceSymbol(surfref);
    matchingFormat(shapeOf(array), desc);
    std::lock_guard lock(symbol->module->mutex);
    CUsurfref surface = instanceOf(*symbol).surface;
    return surface ? forward(cuSurfRefSetArray, surface, array, 0U) : CUDA_SUCCESS;
  });
}

cudaError_t cudaGetSurfaceReference(const surfaceReference** surfref, const void* symbol) {
  return entry([&] {
    required(surfref, "surfref") = static_cast<const surfaceReference*>(surfaceSymbol(symbol)->host);
  });
}
