#include <array>

#include "fixture.h"

TEST_F(Driver, ArraysDescribeThemselves) {
  auto shapeOf = [](CUarray array) {
    auto shape = READ(CUDA_ARRAY3D_DESCRIPTOR, cuArray3DGetDescriptor(&it, array));
    return std::array<size_t, 4>{shape.Width, shape.Height, shape.Depth, shape.Flags};
  };
  for (auto shape : {std::array<size_t, 4>{5, 0, 0, 0},
                     {5, 1, 0, CUDA_ARRAY3D_SURFACE_LDST},
                     {5, 4, 0, CUDA_ARRAY3D_TEXTURE_GATHER},
                     {5, 0, 3, CUDA_ARRAY3D_LAYERED},
                     {4, 4, 12, CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP}})
    EXPECT_EQ(shapeOf(newArray(shape[0], shape[1], shape[2], shape[3])), shape);
  CUarray array = nullptr;
  for (auto [width, height, depth, flags] : {std::array<size_t, 4>{0, 1, 0, 0},
                                             {5, 0, 3, 0},
                                             {5, 4, 0, CUDA_ARRAY3D_LAYERED},
                                             {4, 4, 5, CUDA_ARRAY3D_CUBEMAP},
                                             {4, 5, 6, CUDA_ARRAY3D_CUBEMAP},
                                             {5, 0, 0, CUDA_ARRAY3D_TEXTURE_GATHER},
                                             {5, 4, 3, CUDA_ARRAY3D_TEXTURE_GATHER},
                                             {5, 4, 3, CUDA_ARRAY3D_TEXTURE_GATHER | CUDA_ARRAY3D_LAYERED},
                                             {1 << 20, 1, 0, 0},
                                             {5, 4, 0, 1 << 20}}) {
    CUDA_ARRAY3D_DESCRIPTOR shape{width, height, depth, CU_AD_FORMAT_FLOAT, 1, static_cast<unsigned>(flags)};
    FAILS(INVALID_VALUE, cuArray3DCreate(&array, &shape))
        << width << 'x' << height << 'x' << depth << ", flags " << flags;
  }
  EXPECT_EQ(READ(CUDA_ARRAY_DESCRIPTOR, cuArrayGetDescriptor(&it, newArray(2, 3, 4))).Height, 3u);
  FAILS(INVALID_HANDLE, cuArrayDestroy(nullptr));

  CUDA_ARRAY3D_DESCRIPTOR layers{8, 2, 3, CU_AD_FORMAT_FLOAT, 1, CUDA_ARRAY3D_LAYERED};
  CUmipmappedArray pyramid = READ(CUmipmappedArray, cuMipmappedArrayCreate(&it, &layers, 99));
  EXPECT_EQ(shapeOf(READ(CUarray, cuMipmappedArrayGetLevel(&it, pyramid, 3))),
            (std::array<size_t, 4>{1, 1, 3, CUDA_ARRAY3D_LAYERED}));
  FAILS(INVALID_VALUE, cuMipmappedArrayGetLevel(&array, pyramid, 4));
  OK(cuMipmappedArrayDestroy(pyramid));
}

// sample: *out = the texel of `image` at (x, y).  paint: the texel of `canvas` at (1, 1) = 42.
const std::string kSampling = kPtxHeader + R"(
.global .texref image;
.global .surfref canvas;
.visible .entry sample(.param .u64 out, .param .f32 x, .param .f32 y) {
  .reg .f32 f<6>;  .reg .b64 a;
  ld.param.f32 f4, [x];  ld.param.f32 f5, [y];  tex.2d.v4.f32.f32 {f0, f1, f2, f3}, [image, {f4, f5}];
  ld.param.u64 a, [out];  st.f32 [a], f0;
  ret;
}
.visible .entry paint() {
  .reg .b32 x, y, v;
  mov.b32 x, 4;  mov.b32 y, 1;  mov.b32 v, 42;  sust.b.2d.b32.trap [canvas, {x, y}], {v};
  ret;
})";

struct Textures : Driver {
  static constexpr CUDA_ARRAY_DESCRIPTOR kSquare{2, 2, CU_AD_FORMAT_FLOAT, 1};

  void SetUp() override {
    Driver::SetUp();
    OK(cuModuleLoadData(&module, kSampling.c_str()));
    OK(cuModuleGetFunction(&sampleKernel, module, "sample"));
    OK(cuModuleGetTexRef(&image, module, "image"));
  }

  // Copies the rows {1, 2} and {3, 4} into it.
  static CUarray filled(CUarray array) {
    float texels[] = {1, 2, 3, 4};
    CUDA_MEMCPY2D copy{.srcMemoryType = CU_MEMORYTYPE_HOST,
                       .srcHost = texels,
                       .srcPitch = 8,
                       .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                       .dstArray = array,
                       .WidthInBytes = 8,
                       .Height = 2};
    OK(cuMemcpy2D(&copy));
    return array;
  }

  float sample(float x, float y) {
    CUdeviceptr out = upload({0});
    void* arguments[] = {&out, &x, &y};
    OK(cuLaunchKernel(sampleKernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    return READ(float, cuMemcpyDtoH(&it, out, 4));
  }

  std::pair<int, int> format() {
    int channels = 0;
    CUarray_format kind = READ(CUarray_format, cuTexRefGetFormat(&it, &channels, image));
    return {kind, channels};
  }

  // The scalar settings, in the order of CUDA_TEXTURE_DESC.
  static std::vector<double> settingsOf(CUtexref reference) {
    CUDA_TEXTURE_DESC s{};
    for (int i = 0; i < 3; ++i) OK(cuTexRefGetAddressMode(&s.addressMode[i], reference, i));
    OK(cuTexRefGetFilterMode(&s.filterMode, reference));
    OK(cuTexRefGetFlags(&s.flags, reference));
    s.maxAnisotropy = READ(int, cuTexRefGetMaxAnisotropy(&it, reference));
    OK(cuTexRefGetMipmapFilterMode(&s.mipmapFilterMode, reference));
    OK(cuTexRefGetMipmapLevelBias(&s.mipmapLevelBias, reference));
    OK(cuTexRefGetMipmapLevelClamp(&s.minMipmapLevelClamp, &s.maxMipmapLevelClamp, reference));
    return [](auto... values) { return std::vector{static_cast<double>(values)...}; }(
               s.addressMode[0], s.addressMode[1], s.addressMode[2], s.filterMode, s.flags, s.maxAnisotropy,
               s.mipmapFilterMode, s.mipmapLevelBias, s.minMipmapLevelClamp, s.maxMipmapLevelClamp);
  }

  CUfunction sampleKernel = nullptr;
  CUtexref image = nullptr;
};

TEST_F(Textures, AReferenceKeepsItsSettings) {
  CUtexref made = READ(CUtexref, cuTexRefCreate(&it));
  for (CUtexref reference : {image, made}) {
    EXPECT_EQ(settingsOf(reference), (std::vector<double>{1, 1, 1, 0, 0, 0, 0, 0, 0, 0}));
    std::array<float, 4> color{1, 2, 3, 4}, seen{};
    OK(cuTexRefSetAddressMode(reference, 1, CU_TR_ADDRESS_MODE_MIRROR));
    OK(cuTexRefSetAddressMode(reference, 2, CU_TR_ADDRESS_MODE_BORDER));
    OK(cuTexRefSetFilterMode(reference, CU_TR_FILTER_MODE_LINEAR));
    OK(cuTexRefSetFlags(reference, CU_TRSF_NORMALIZED_COORDINATES | CU_TRSF_SRGB));
    OK(cuTexRefSetMaxAnisotropy(reference, 4));
    OK(cuTexRefSetMipmapFilterMode(reference, CU_TR_FILTER_MODE_LINEAR));
    OK(cuTexRefSetMipmapLevelBias(reference, 0.5f));
    OK(cuTexRefSetMipmapLevelClamp(reference, 1, 2.5f));
    OK(cuTexRefSetBorderColor(reference, color.data()));
    OK(cuTexRefGetBorderColor(seen.data(), reference));
    EXPECT_EQ(seen, color);
    EXPECT_EQ(settingsOf(reference), (std::vector<double>{1, 2, 3, 1, 18, 4, 1, 0.5, 1, 2.5}));
  }
  CUaddress_mode mode{};
  FAILS(INVALID_VALUE, cuTexRefGetAddressMode(&mode, image, 3));
  FAILS(INVALID_VALUE, cuTexRefSetAddressMode(image, -1, mode));
  FAILS(INVALID_VALUE, cuTexRefSetFormat(image, CU_AD_FORMAT_FLOAT, 3));
  FAILS(INVALID_VALUE, cuTexRefSetFlags(image, CU_TRSF_SEAMLESS_CUBEMAP));
  FAILS(INVALID_VALUE, cuTexRefGetFlags(nullptr, image));
  OK(cuTexRefGetFormat(nullptr, nullptr, image));
  FAILS(INVALID_HANDLE, cuTexRefGetAddressMode(&mode, nullptr, 0));
  FAILS(INVALID_HANDLE, cuTexRefSetFlags(nullptr, 0));
  FAILS(INVALID_HANDLE, cuTexRefDestroy(nullptr));
  FAILS(NOT_FOUND, cuModuleGetTexRef(&image, module, "canvas"));
  OK(cuTexRefDestroy(made));
  OK(cuTexRefDestroy(image));
  FAILS(NOT_FOUND, cuModuleGetTexRef(&image, module, "image"));
}

TEST_F(Textures, AReferenceHasOneBindingAtATime) {
  CUarray array = nullptr;
  CUmipmappedArray pyramid = nullptr;
  CUdeviceptr pointer = 0, v = upload(iota(1024));
  auto bindings = [&] {
    return Ints{cuTexRefGetAddress(&pointer, image), cuTexRefGetArray(&array, image),
                cuTexRefGetMipmappedArray(&pyramid, image)};
  };
  constexpr int kNo = CUDA_ERROR_INVALID_VALUE;
  EXPECT_EQ(bindings(), (Ints{kNo, kNo, kNo}));
  EXPECT_EQ(format(), (std::pair<int, int>(CU_AD_FORMAT_FLOAT, 1)));
  EXPECT_EQ(READ(size_t, cuTexRefSetAddress(&it, image, v + 520, 64)), 8u);
  EXPECT_EQ(bindings(), (Ints{0, kNo, kNo}));
  EXPECT_EQ(pointer - v, 512u);
  FAILS(INVALID_VALUE, cuTexRefSetAddress(nullptr, image, v + 8, 64));

  CUarray integers = newArray(2, 2);
  OK(cuTexRefSetArray(image, integers, 0));
  EXPECT_EQ(format().first, CU_AD_FORMAT_FLOAT);
  OK(cuTexRefSetArray(image, integers, CU_TRSA_OVERRIDE_FORMAT));
  EXPECT_EQ(bindings(), (Ints{kNo, 0, kNo}));
  EXPECT_EQ(array, integers);
  EXPECT_EQ(format(), (std::pair<int, int>(CU_AD_FORMAT_SIGNED_INT32, 1)));
  FAILS(INVALID_VALUE, cuTexRefSetArray(image, integers, 2));

  CUDA_ARRAY3D_DESCRIPTOR shape{4, 4, 0, CU_AD_FORMAT_HALF, 2};
  CUmipmappedArray halves = READ(CUmipmappedArray, cuMipmappedArrayCreate(&it, &shape, 2));
  OK(cuTexRefSetMipmappedArray(image, halves, CU_TRSA_OVERRIDE_FORMAT));
  EXPECT_EQ(bindings(), (Ints{kNo, kNo, 0}));
  EXPECT_EQ(pyramid, halves);
  EXPECT_EQ(format(), (std::pair<int, int>(CU_AD_FORMAT_HALF, 2)));
  FAILS(INVALID_VALUE, cuTexRefSetMipmappedArray(image, halves, 2));

  OK(cuTexRefSetAddress2D(image, &kSquare, v, 32));
  EXPECT_EQ(bindings(), (Ints{0, kNo, kNo}));
  EXPECT_EQ(pointer, v);
  EXPECT_EQ(format(), (std::pair<int, int>(CU_AD_FORMAT_FLOAT, 1)));
  FAILS(INVALID_VALUE, cuTexRefSetAddress2D(image, &kSquare, v, 24));
  FAILS(INVALID_VALUE, cuTexRefSetAddress2D(image, &kSquare, v + 4, 32));
  FAILS(INVALID_VALUE, cuTexRefSetAddress2D(image, &kSquare, v + 32, 32));
  EXPECT_EQ(READ(size_t, cuTexRefSetAddress(&it, image, 0, 0)), 0u);
  EXPECT_EQ(bindings(), (Ints{0, kNo, kNo}));
  EXPECT_EQ(pointer, 0u);
}

TEST_F(Textures, EachLaunchSamplesWithTheLatestSettings) {
  OK(cuTexRefSetArray(image, filled(READ(CUarray, cuArrayCreate(&it, &kSquare))), CU_TRSA_OVERRIDE_FORMAT));
  OK(cuParamSetTexRef(sampleKernel, CU_PARAM_TR_DEFAULT, image));
  EXPECT_EQ(sample(5, 0), 2);
  float color[] = {9, 0, 0, 0};
  OK(cuTexRefSetAddressMode(image, 0, CU_TR_ADDRESS_MODE_BORDER));
  EXPECT_EQ(sample(5, 0), 0);
  OK(cuTexRefSetBorderColor(image, color));
  EXPECT_EQ(sample(5, 0), 9);
  OK(cuTexRefSetFilterMode(image, CU_TR_FILTER_MODE_LINEAR));
  EXPECT_EQ(sample(1, 1), 2.5f);
  OK(cuTexRefSetFlags(image, CU_TRSF_NORMALIZED_COORDINATES));
  OK(cuTexRefSetAddressMode(image, 0, CU_TR_ADDRESS_MODE_WRAP));
  EXPECT_EQ(sample(1.25f, 0.75f), 3);

  CUDA_ARRAY3D_DESCRIPTOR shape{4, 4, 0, CU_AD_FORMAT_FLOAT, 1};
  CUmipmappedArray pyramid = READ(CUmipmappedArray, cuMipmappedArrayCreate(&it, &shape, 2));
  filled(READ(CUarray, cuMipmappedArrayGetLevel(&it, pyramid, 1)));
  OK(cuTexRefSetMipmappedArray(image, pyramid, CU_TRSA_OVERRIDE_FORMAT));
  OK(cuTexRefSetMipmapLevelClamp(image, 1, 1));
  EXPECT_EQ(sample(0.75f, 0.75f), 4);
  FAILS(INVALID_HANDLE, cuParamSetTexRef(sampleKernel, CU_PARAM_TR_DEFAULT, nullptr));
}

TEST_F(Textures, ASurfaceWritesToItsArray) {
  CUsurfref canvas = READ(CUsurfref, cuModuleGetSurfRef(&it, module, "canvas"));
  CUarray array = newArray(2, 2, 0, CUDA_ARRAY3D_SURFACE_LDST), seen = nullptr;
  FAILS(INVALID_VALUE, cuSurfRefGetArray(&seen, canvas));
  FAILS(INVALID_HANDLE, cuSurfRefGetArray(&seen, nullptr));
  FAILS(INVALID_VALUE, cuSurfRefSetArray(canvas, array, 1));
  FAILS(INVALID_VALUE, cuSurfRefSetArray(canvas, newArray(2, 2), 0));
  FAILS(NOT_FOUND, cuModuleGetSurfRef(&canvas, module, "image"));
  canvas = READ(CUsurfref, cuModuleGetSurfRef(&it, module, "canvas"));
  OK(cuSurfRefSetArray(canvas, array, 0));
  EXPECT_EQ(READ(CUarray, cuSurfRefGetArray(&it, canvas)), array);
  OK(cuLaunchKernel(READ(CUfunction, cuModuleGetFunction(&it, module, "paint")), 1, 1, 1, 1, 1, 1, 0, nullptr,
                    nullptr, nullptr));
  int texel = 0;
  CUDA_MEMCPY2D copy{.srcXInBytes = 4,
                     .srcY = 1,
                     .srcMemoryType = CU_MEMORYTYPE_ARRAY,
                     .srcArray = array,
                     .dstMemoryType = CU_MEMORYTYPE_HOST,
                     .dstHost = &texel,
                     .WidthInBytes = 4,
                     .Height = 1};
  OK(cuMemcpy2D(&copy));
  EXPECT_EQ(texel, 42);
}

TEST_F(Textures, ObjectsGiveBackTheirDescriptions) {
  CUarray array = newArray(2, 2, 0, CUDA_ARRAY3D_SURFACE_LDST);
  CUDA_RESOURCE_DESC resource{CU_RESOURCE_TYPE_ARRAY, {.array = {array}}};
  CUDA_TEXTURE_DESC sampling{.addressMode = {CU_TR_ADDRESS_MODE_BORDER}, .flags = CU_TRSF_READ_AS_INTEGER};
  CUDA_RESOURCE_VIEW_DESC view{CU_RES_VIEW_FORMAT_UINT_1X32, 2, 2};
  CUtexObject texture = READ(CUtexObject, cuTexObjectCreate(&it, &resource, &sampling, &view));
  CUsurfObject surface = READ(CUsurfObject, cuSurfObjectCreate(&it, &resource));
  EXPECT_EQ(READ(CUDA_RESOURCE_DESC, cuTexObjectGetResourceDesc(&it, texture)).res.array.hArray, array);
  EXPECT_EQ(READ(CUDA_RESOURCE_DESC, cuSurfObjectGetResourceDesc(&it, surface)).res.array.hArray, array);
  EXPECT_EQ(READ(CUDA_TEXTURE_DESC, cuTexObjectGetTextureDesc(&it, texture)).addressMode[0],
            CU_TR_ADDRESS_MODE_BORDER);
  EXPECT_EQ(READ(CUDA_RESOURCE_VIEW_DESC, cuTexObjectGetResourceViewDesc(&it, texture)).format, view.format);
  OK(cuTexObjectDestroy(texture));
  OK(cuSurfObjectDestroy(surface));
  resource.flags = 1;
  FAILS(INVALID_VALUE, cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  FAILS(INVALID_VALUE, cuSurfObjectCreate(&surface, &resource));
}

TEST_F(Textures, AnObjectsMemoryIsAligned) {
  CUdeviceptr v = upload(iota(1024));
  CUDA_TEXTURE_DESC sampling{};
  CUtexObject made = 0;
  for (int offset : {0, 4, 16, 32, 256, 512}) {
    CUDA_RESOURCE_DESC linear{CU_RESOURCE_TYPE_LINEAR, {.linear = {v + offset, CU_AD_FORMAT_FLOAT, 1, 64}}};
    CUDA_RESOURCE_DESC pitched{CU_RESOURCE_TYPE_PITCH2D,
                               {.pitch2D = {v + offset, CU_AD_FORMAT_FLOAT, 1, 2, 2, 32}}};
    for (const CUDA_RESOURCE_DESC& resource : {linear, pitched}) {
      EXPECT_EQ(cuTexObjectCreate(&made, &resource, &sampling, nullptr),
                offset % 512 ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS)
          << "type " << resource.resType << ", offset " << offset;
      FAILS(INVALID_VALUE, cuSurfObjectCreate(&made, &resource));
    }
  }
}

TEST_F(Textures, AViewHasTheWholeArraysExtent) {
  CUDA_ARRAY3D_DESCRIPTOR shape{4, 2, 3, CU_AD_FORMAT_FLOAT, 1, CUDA_ARRAY3D_LAYERED};
  CUDA_RESOURCE_DESC resource{CU_RESOURCE_TYPE_MIPMAPPED_ARRAY,
                              {.mipmap = {READ(CUmipmappedArray, cuMipmappedArrayCreate(&it, &shape, 2))}}};
  auto create = [&](const CUDA_RESOURCE_VIEW_DESC& view) {
    CUDA_TEXTURE_DESC sampling{.flags = CU_TRSF_NORMALIZED_COORDINATES};
    CUtexObject made = 0;
    return cuTexObjectCreate(&made, &resource, &sampling, &view);
  };
  OK(create({CU_RES_VIEW_FORMAT_FLOAT_1X32, 4, 2, 3, 1, 1, 1, 2}));
  FAILS(INVALID_VALUE, create({CU_RES_VIEW_FORMAT_FLOAT_1X32, 2, 1, 3, 1, 1, 1, 2}));
  FAILS(INVALID_VALUE, create({CU_RES_VIEW_FORMAT_FLOAT_1X32, 4, 2, 2, 1, 1, 1, 2}));
  FAILS(INVALID_VALUE, create({CU_RES_VIEW_FORMAT_FLOAT_2X32, 4, 2, 3, 1, 1, 1, 2}));
  FAILS(INVALID_VALUE, create({CU_RES_VIEW_FORMAT_NONE, 4, 2, 3, 1, 1, 1, 2}));
}
