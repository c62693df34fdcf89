// Textures and surfaces. A handle points at a Texture, and is nearly always the same in every lane, so
// branches on its fields cost little. Fetches of one texel are inline; the sampler in exec does the rest.
#include "cpu/abi/texture.h"

#include "cpu/abi/lane_functions.h"
#include "cpu/lower/forms.h"

namespace heddle::cpu {
namespace {

Values branchOn(Statement& s, Value* condition, llvm::function_ref<Values()> then,
                llvm::function_ref<Values()> otherwise) {
  llvm::BasicBlock *arms[] = {s.newBlock(), s.newBlock()}, *after = s.newBlock();
  s.b.CreateCondBr(condition, arms[0], arms[1]);
  Values results[2];
  for (int i = 0; i < 2; ++i) {
    s.b.SetInsertPoint(arms[i]);
    results[i] = i == 0 ? then() : otherwise();
    arms[i] = s.b.GetInsertBlock();
    s.b.CreateBr(after);
  }
  s.b.SetInsertPoint(after);
  Values merged;
  for (auto [first, second] : llvm::zip_equal(results[0], results[1])) {
    llvm::PHINode* phi = s.b.CreatePHI(first->getType(), 2);
    phi->addIncoming(first, arms[0]);
    phi->addIncoming(second, arms[1]);
    merged.push_back(phi);
  }
  return merged;
}

// The operand [handle, {layer, x, y, z}], and the fields of what the handle points at.
class Image {
 public:
  Image(Statement& s, unsigned index) : s_(s), b_(s.b), address_(s.operand(index)) {
    if (address_.kind != ptx::Operand::Kind::Address) s.fail("an operand is not a texture or surface");
    handle = b_.CreateIntToPtr(s.read(address_.parts[0], ptx::kB64), b_.getPtrTy());
  }

  void readCoordinates(ptx::Type type) {
    if (address_.parts.size() != 2) s_.fail("it takes a handle and coordinates, and no separate sampler");
    bool layered = s_.which({"a1d", "a2d", "acube"}).has_value();
    unsigned count = s_.which({"1d", "a1d"}) ? 1 : s_.which({"2d", "a2d"}) ? 2 : 3;
    auto parts = s_.members(address_.parts[1]);
    if (parts.size() < count + layered) s_.fail("it has too few coordinates");
    if (layered) layer = s_.read(parts[0], ptx::kB32);
    for (unsigned i = 0; i < count; ++i) coordinates.push_back(s_.read(parts[layered + i], type));
  }

  Value* word(size_t offset) const { return load(b_.getInt32Ty(), offset); }
  Value* byte(size_t offset) const { return b_.CreateZExt(load(b_.getInt8Ty(), offset), b_.getInt32Ty()); }
  template <class T>
  Value* is(size_t offset, T value) const {
    return b_.CreateICmpEQ(byte(offset), b_.getInt32(static_cast<uint32_t>(value)));
  }

  Value* extent(unsigned axis) const {
    return word(kLevel + offsetof(TextureLevel, width) + axis * sizeof(uint32_t));
  }
  Value* channels() const { return byte(offsetof(Texture, channels)); }
  Value* channelBytes() const { return byte(offsetof(Texture, channelBytes)); }
  Value* texelBytes() const { return b_.CreateMul(channels(), channelBytes()); }

  // `at` holds the row and the slice, where there are any, after a first element that is not used.
  Value* row(llvm::ArrayRef<Value*> at) const {
    Value* start = load(b_.getPtrTy(), kLevel + offsetof(TextureLevel, data));
    for (size_t axis = 1; axis < at.size(); ++axis) {
      size_t stride = axis == 1 ? offsetof(TextureLevel, rowBytes) : offsetof(TextureLevel, sliceBytes);
      start = b_.CreatePtrAdd(start, b_.CreateMul(widen(at[axis]), load(b_.getInt64Ty(), kLevel + stride)));
    }
    return start;
  }
  Value* widen(Value* index) const { return b_.CreateSExt(index, b_.getInt64Ty()); }

  // Layers are slices.
  Values withLayer(Values at) const {
    if (!layer) return at;
    at.resize(2, b_.getInt32(0));
    at.push_back(layer);
    return at;
  }

  Value *handle = nullptr, *layer = nullptr;
  Values coordinates;

 private:
  static constexpr size_t kLevel = offsetof(Texture, levels);

  Value* load(llvm::Type* type, size_t offset) const {
    return emitInvariantLoad(b_, type, s_.offsetBy(handle, offset));
  }

  Statement& s_;
  Builder& b_;
  const ptx::Operand& address_;
};

Value* lastBelow(Builder& b, Value* extent) { return b.CreateSub(extent, b.getInt32(1)); }

// One channel of 8 or 16 bits, from the aligned word that holds it.
Value* loadNarrowChannel(Statement& s, const Image& image, Value* start, Value* offset) {
  Builder& b = s.b;
  Value* address = b.CreatePtrToInt(b.CreatePtrAdd(start, offset), b.getInt64Ty());
  Value* word =
      b.CreateLoad(b.getInt32Ty(), b.CreateIntToPtr(b.CreateAnd(address, ~uint64_t{3}), b.getPtrTy()));
  Value* below = b.CreateShl(b.CreateAnd(b.CreateTrunc(address, b.getInt32Ty()), 3), 3);
  Value* spare = b.CreateAnd(b.CreateNeg(b.CreateShl(image.channelBytes(), 3)), 31);
  Value* top = b.CreateShl(b.CreateLShr(word, below), spare);

  Value* isSigned = image.is(offsetof(Texture, channel), Texture::Channel::Signed);
  Value* integer = b.CreateSelect(isSigned, b.CreateAShr(top, spare), b.CreateLShr(top, spare));
  Value* largest =
      b.CreateLShr(b.CreateSelect(isSigned, b.getInt32(INT32_MAX), b.getInt32(UINT32_MAX)), spare);
  Value* ratio = b.CreateFDiv(
      b.CreateSIToFP(b.CreateBinaryIntrinsic(llvm::Intrinsic::smax, integer, b.CreateNeg(largest)),
                     b.getFloatTy()),
      b.CreateSIToFP(largest, b.getFloatTy()));
  return b.CreateSelect(image.is(offsetof(Texture, normalizedValues), true), s.bitsOf(ratio), integer);
}

// The channels that a format lacks are zero. Those that a kernel ignores are optimised away.
Values loadTexel(Statement& s, const Image& image, const Values& at) {
  Builder& b = s.b;
  Value *row = image.row(at), *x = image.widen(at[0]), *zero = b.getInt32(0);
  auto eachChannel = [&](auto load) {
    Value* start = b.CreatePtrAdd(row, b.CreateMul(x, image.widen(image.texelBytes())));
    Values channels;
    for (unsigned i = 0; i < 4; ++i) {
      Value* exists = b.CreateICmpULT(b.getInt32(i), image.channels());
      Value* offset =
          image.widen(b.CreateSelect(exists, b.CreateMul(b.getInt32(i), image.channelBytes()), zero));
      channels.push_back(b.CreateSelect(exists, load(start, offset), zero));
    }
    return channels;
  };
  // With a constant stride, neighbouring lanes make one vector load.
  auto oneWord = [&] {
    return Values{b.CreateLoad(b.getInt32Ty(), b.CreateGEP(b.getInt32Ty(), row, x)), zero, zero, zero};
  };
  auto words = [&] {
    return eachChannel([&](Value* start, Value* offset) {
      return b.CreateLoad(b.getInt32Ty(), b.CreatePtrAdd(start, offset));
    });
  };
  return branchOn(
      s, image.is(offsetof(Texture, channelBytes), 4),
      [&] { return branchOn(s, image.is(offsetof(Texture, channels), 1), oneWord, words); },
      [&] {
        return eachChannel(
            [&](Value* start, Value* offset) { return loadNarrowChannel(s, image, start, offset); });
      });
}

// Whether fetchDirectly gives what the sampler would.
Value* isDirect(Statement& s, const Image& image, bool integers) {
  Builder& b = s.b;
  Values conditions = {b.CreateICmpEQ(image.word(offsetof(Texture, levelCount)), b.getInt32(1)),
                       image.is(offsetof(Texture, srgb), false),
                       image.is(offsetof(Texture, linearMemory), integers && s.has("1d")),
                       b.CreateNot(b.CreateAnd(image.is(offsetof(Texture, channel), Texture::Channel::Float),
                                               image.is(offsetof(Texture, channelBytes), 2)))};
  if (!integers) {
    conditions.push_back(image.is(offsetof(Texture, filter), Texture::Filter::Point));
    conditions.push_back(image.is(offsetof(Texture, normalizedCoordinates), false));
    for (size_t axis = 0; axis < image.coordinates.size(); ++axis)
      conditions.push_back(image.is(offsetof(Texture, address) + axis, Texture::Address::Clamp));
  }
  return b.CreateAnd(conditions);
}

Values fetchDirectly(Statement& s, const Image& image, bool integers) {
  Builder& b = s.b;
  Values at = image.withLayer(image.coordinates);
  if (image.layer)
    at[2] = b.CreateBinaryIntrinsic(llvm::Intrinsic::umin, at[2], lastBelow(b, image.extent(2)));
  Value* inside = b.getTrue();
  for (auto [axis, coordinate] : llvm::enumerate(image.coordinates)) {
    if (integers) {
      inside = b.CreateAnd(b.CreateICmpULT(coordinate, image.extent(axis)), inside);
      continue;
    }
    Value *zero = llvm::ConstantFP::get(b.getFloatTy(), 0),
          *last = b.CreateSIToFP(lastBelow(b, image.extent(axis)), b.getFloatTy());
    Value* above = b.CreateSelect(b.CreateFCmpOGT(coordinate, zero), coordinate, zero);
    at[axis] = b.CreateFPToSI(b.CreateSelect(b.CreateFCmpOLT(above, last), above, last), b.getInt32Ty());
  }
  return branchOn(
      s, inside, [&] { return loadTexel(s, image, at); }, [&] { return Values(4, b.getInt32(0)); });
}

void lowerFetch(Statement& s) {
  using enum SampleRequest::Geometry;
  using enum SampleRequest::Kind;
  ptx::Type coordinate = s.type(1);
  Image image(s, 1);
  image.readCoordinates(coordinate);
  SampleRequest request{.geometry = s.which({"cube", "acube"}) ? Cube
                                    : s.has("a1d")
                                        ? LayeredLine
                                        : static_cast<SampleRequest::Geometry>(image.coordinates.size() - 1),
                        .kind = s.is("tld4")     ? Gather
                                : s.has("level") ? Level
                                : s.has("grad")  ? Gradients
                                                 : Base,
                        .integerCoordinates = coordinate != ptx::kF32,
                        .gatheredChannel = static_cast<uint8_t>(s.which({"r", "g", "b", "a"}).value_or(0))};

  auto sample = [&] {
    Value* zero = s.b.getInt32(0);
    Values inputs = {image.handle, image.layer ? image.layer : zero};
    inputs.append(image.coordinates);
    inputs.resize(5, zero);
    if (request.kind == Level) inputs.push_back(s.read(2, coordinate));
    for (unsigned gradient = 0; request.kind == Gradients && gradient < 2; ++gradient) {
      auto parts = s.members(s.operand(2 + gradient));
      for (unsigned i = 0; i < 3; ++i)
        inputs.push_back(i < std::min(parts.size(), image.coordinates.size()) ? s.read(parts[i], ptx::kF32)
                                                                              : zero);
    }
    return s.callLanes("sample", std::bit_cast<uint32_t>(request), inputs, 4);
  };
  auto direct = [&] { return fetchDirectly(s, image, request.integerCoordinates); };
  bool plain = request.kind == Base && request.geometry != Cube;
  Values channels =
      plain ? branchOn(s, isDirect(s, image, request.integerCoordinates), direct, sample) : sample();
  for (auto [destination, channel] : llvm::zip_equal(s.members(0, 4), channels))
    s.write(destination, channel);
}

// x counts bytes.
void lowerSurfaceAccess(Statement& s) {
  Builder& b = s.b;
  bool loading = s.is("suld");
  Image image(s, loading ? 1 : 0);
  image.readCoordinates(ptx::kS32);
  auto elements = s.members(loading ? 0 : 1, s.vectorLength());
  ptx::Type type = s.type();

  Values at = image.withLayer(image.coordinates);
  Value* inside = b.CreateIsNotNull(image.word(offsetof(Texture, levelCount)));
  for (auto [axis, index] : llvm::enumerate(at)) {
    Value* last = axis == 0 ? b.CreateSub(b.CreateMul(image.extent(0), image.texelBytes()),
                                          b.getInt32(type.bytes() * elements.size()))
                            : lastBelow(b, image.extent(axis));
    if (s.has("clamp"))
      index = b.CreateBinaryIntrinsic(
          llvm::Intrinsic::smax, b.CreateBinaryIntrinsic(llvm::Intrinsic::smin, index, last), b.getInt32(0));
    inside = b.CreateAnd({inside, b.CreateIsNotNeg(index), b.CreateICmpSLE(index, last)});
  }
  if (s.has("trap")) {
    s.when(b.CreateNot(inside), [&] { emitAbort(b, Abort::OutsideSurface); });
    inside = b.getTrue();
  }

  auto access = [&] {
    Value* start = b.CreatePtrAdd(image.row(at), image.widen(at[0]));
    Values loaded;
    for (auto [i, element] : llvm::enumerate(elements)) {
      Value* pointer = s.offsetBy(start, i * type.bytes());
      if (loading)
        loaded.push_back(b.CreateLoad(s.typeOf(type), pointer));
      else
        b.CreateStore(s.read(element, type), pointer);
    }
    return loaded;
  };
  if (!loading) return s.when(inside, [&] { access(); });
  Values loaded =
      branchOn(s, inside, access, [&] { return Values(elements.size(), b.getIntN(type.bits, 0)); });
  for (auto [element, value] : llvm::zip_equal(elements, loaded)) s.write(element, value, type);
}

void lowerImageQuery(Statement& s) {
  Image image(s, 1);
  if (s.has("num_mipmap_levels")) return s.write(image.word(offsetof(Texture, levelCount)));
  if (s.has("normalized_coords")) return s.write(image.byte(offsetof(Texture, normalizedCoordinates)));
  s.write(image.extent(s.which({"width", "height"}).value_or(2)));
}

constexpr Form kTextureForms[] = {
    {"tex{.base}.$image|cube|acube.v4.u32|s32|f32.f32 d,a", lowerFetch},
    {"tex{.base}.$image.v4.u32|s32|f32.s32 d,a", lowerFetch},
    {"tex.level.$image|cube|acube.v4.u32|s32|f32.f32 d,a,lod", lowerFetch},
    {"tex.grad.$image|cube|acube.v4.u32|s32|f32.f32 d,a,dx,dy", lowerFetch},
    {"tld4.r|g|b|a.2d|a2d|cube|acube.v4.u32|s32|f32.f32 d,a", lowerFetch},
    {"suld.b.$image{.ca|cg|cs|cv}{.v2|v4}.b8|$bits.trap|clamp|zero d,a", lowerSurfaceAccess},
    {"sust.b.$image{.wb|cg|cs|wt}{.v2|v4}.b8|$bits.trap|clamp|zero a,b", lowerSurfaceAccess},
    {"txq.width|height|depth|array_size|num_mipmap_levels|normalized_coords.b32 d,a", lowerImageQuery},
    {"suq.width|height|depth|array_size.b32 d,a", lowerImageQuery},
};

}  // namespace

std::span<const Form> textureForms() { return kTextureForms; }

}  // namespace heddle::cpu
