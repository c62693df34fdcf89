// Texture and surface objects and references: the API's descriptions, turned into what kernels sample.
#pragma once

#include <optional>
#include <vector>

#include "cpu/abi/texture.h"
#include "cpu/device/object.h"

namespace heddle::cpu {

class Array;

// How far the pointer is past an address at which a texture may start.
size_t textureMisalignment(CUdeviceptr pointer);

struct TextureBinding {
  TextureBinding() = default;
  // Throws if the descriptions are not valid.
  TextureBinding(const CUDA_RESOURCE_DESC& resource, const CUDA_TEXTURE_DESC& sampling,
                 const CUDA_RESOURCE_VIEW_DESC* view);

  Texture texture;
  std::vector<std::shared_ptr<Array>> arrays;  // which it keeps alive
};

// Its handle is the address of its Texture. A surface is one with no sampling.
class TextureObject final : public Object {
 public:
  using Handle = CUtexObject;
  static constexpr const char* kNoun = "texture or surface object";
  static constexpr CUresult kInvalid = CUDA_ERROR_INVALID_VALUE;

  TextureObject(Context* context, const CUDA_RESOURCE_DESC& resource, const CUDA_TEXTURE_DESC& sampling,
                const CUDA_RESOURCE_VIEW_DESC* view);

  const CUDA_RESOURCE_DESC resource;
  const CUDA_TEXTURE_DESC sampling;
  std::optional<CUDA_RESOURCE_VIEW_DESC> view;

 private:
  TextureBinding binding_;
};

// A module's texture or surface reference. Its settings are gathered one call at a time, and take effect at
// the next launch.
class TextureReference final : public Object {
 public:
  using Handle = CUtexref;
  static constexpr const char* kNoun = "texture or surface reference";

  explicit TextureReference(Context* context);

  const Texture& publish();

  bool changed = false;
  std::optional<CUDA_RESOURCE_DESC> resource;
  CUDA_TEXTURE_DESC sampling{};
  CUarray_format format = CU_AD_FORMAT_FLOAT;
  unsigned channels = 1;

 private:
  TextureBinding published_;
};

}  // namespace heddle::cpu
