// Texture and surface objects in every geometry, format and mode.
#include <cuda_fp16.h>

#include "../device/digest.h"

// Coordinates on a grid of 1/1024ths, from well outside the texture on one side to the other.
struct Point {
  float x, y, z;
  int layer;
};
__device__ Point pointIn(float extent) {
  const u64 random = mix(threadIdx.x);
  const float scale = (threadIdx.x % 2 ? 1 : 3) * extent / 1024, start = threadIdx.x % 2 ? 0 : -extent;
  return {start + scale * (random & 1023), start + scale * (random >> 10 & 1023),
          start + scale * (random >> 20 & 1023), int(threadIdx.x % 5)};
}

enum Shape { Line, Plane, Volume, Lines, Planes, Cube, Cubes, Gather };

template <Shape shape, class T>
__global__ void sample(Recorder out, cudaTextureObject_t* textures, int count) {
  for (int i = 0; i < count; ++i) {
    const Point p = pointIn(i < count / 2 ? 1 : 8);
    const cudaTextureObject_t t = textures[i];
    if (shape == Line) RECORD(tex1D<T>(t, p.x));
    if (shape == Plane) RECORD(tex2D<T>(t, p.x, p.y));
    if (shape == Volume) RECORD(tex3D<T>(t, p.x, p.y, p.z));
    if (shape == Lines) RECORD(tex1DLayered<T>(t, p.x, p.layer));
    if (shape == Planes) RECORD(tex2DLayered<T>(t, p.x, p.y, p.layer));
    if (shape == Cube) RECORD(texCubemap<T>(t, p.x - 0.5f, p.y - 0.5f, p.z - 0.5f));
    if (shape == Cubes) RECORD(texCubemapLayered<T>(t, p.x - 0.5f, p.y - 0.5f, p.z - 0.5f, p.layer));
    if (shape == Gather) RECORD(tex2Dgather<float4>(t, p.x, p.y, i % 2));
  }
}

template <class T>
__global__ void fetch(Recorder out, cudaTextureObject_t t) {
  T value;
  tex1Dfetch(&value, t, int(threadIdx.x) - 8);
  RECORD(value);
}

__global__ void levels(Recorder out, cudaTextureObject_t t) {
  const Point p = pointIn(1);
  const float step = (1 << threadIdx.x % 5) / 16.0f;
  RECORD(tex2D<float>(t, p.x, p.y));
  RECORD(tex2DLod<float>(t, p.x, p.y, threadIdx.x % 24 * 0.1875f - 0.5f));
  RECORD(tex2DGrad<float>(t, p.x, p.y, make_float2(step, 0), make_float2(0, step / 2)));
}

// Floats are small integers, so that filtering them is exact.
std::vector<char> texels(cudaChannelFormatDesc format, size_t bytes, int seed = 0) {
  std::vector<char> data(bytes);
  for (size_t i = 0; i < bytes; i += format.x / 8) {
    const u64 random = edgy(i + seed);
    const float number = float(mix(i + seed) % 64) - 20;
    const half narrow = number / 4;
    const void* value = format.f != cudaChannelFormatKindFloat ? static_cast<const void*>(&random)
                        : format.x == 32                       ? static_cast<const void*>(&number)
                                                               : &narrow;
    memcpy(&data[i], value, format.x / 8);
  }
  return data;
}

void fill(cudaArray_t array, int seed = 0) {
  cudaChannelFormatDesc format;
  cudaMemcpy3DParms copy = {};
  unsigned flags;
  cudaArrayGetInfo(&format, &copy.extent, &flags, array);
  cudaExtent& e = copy.extent;
  e.height += !e.height, e.depth += !e.depth;
  const size_t row = e.width * (format.x + format.y + format.z + format.w) / 8;
  std::vector<char> data = texels(format, row * e.height * e.depth, seed);
  copy.srcPtr = make_cudaPitchedPtr(data.data(), row, e.width, e.height);
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
}

cudaResourceDesc arrayOf(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
  cudaResourceDesc resource = {};
  cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags);
  fill(resource.res.array.array);
  return resource;
}

cudaTextureObject_t create(const cudaResourceDesc& resource, const cudaTextureDesc& description) {
  cudaTextureObject_t texture = 0;
  if (cudaError_t error = cudaCreateTextureObject(&texture, &resource, &description, nullptr))
    printf("%s ", cudaGetErrorName(error));
  return texture;
}

// Normalized coordinates and then not; within each, every filter; within that, the four address modes.
template <Shape shape, class T>
void test(const char* title, const cudaResourceDesc& resource, int filters = 2,
          cudaTextureReadMode read = cudaReadModeElementType) {
  std::vector<cudaTextureObject_t> textures;
  for (int i = 0; i < 8 * filters; ++i) {
    cudaTextureDesc description = {};
    for (int axis = 0; axis < 3; ++axis)
      description.addressMode[axis] = cudaTextureAddressMode((i + axis) % 4);
    if (shape == Cube || shape == Cubes)
      description.addressMode[0] = description.addressMode[1] = cudaAddressModeClamp;
    description.filterMode = cudaTextureFilterMode(i / 4 % filters);
    description.normalizedCoords = i < 4 * filters;
    description.readMode = read;
    textures.push_back(create(resource, description));
  }
  cudaTextureObject_t* list;
  cudaMalloc(&list, textures.size() * 8);
  cudaMemcpy(list, textures.data(), textures.size() * 8, cudaMemcpyHostToDevice);
  digest(title, sample<shape, T>, 1, 128, list, int(textures.size()));
}

template <class T>
void testLinear(const char* title, cudaChannelFormatDesc format,
                cudaTextureReadMode read = cudaReadModeElementType) {
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear.desc = format;
  const size_t bytes = resource.res.linear.sizeInBytes =
      100 * (format.x + format.y + format.z + format.w) / 8;
  cudaMalloc(&resource.res.linear.devPtr, bytes);
  cudaMemcpy(resource.res.linear.devPtr, texels(format, bytes).data(), bytes, cudaMemcpyHostToDevice);
  cudaTextureDesc description = {};
  description.readMode = read;
  digest(title, fetch<T>, 1, 128, create(resource, description));
}

// Reads, some out of range, after writes of which some are too.
template <Shape shape, class T>
__device__ T readSurface(cudaSurfaceObject_t s, int x, int y, int z, cudaSurfaceBoundaryMode mode) {
  x *= int(sizeof(T));
  return shape == Line     ? surf1Dread<T>(s, x, mode)
         : shape == Plane  ? surf2Dread<T>(s, x, y, mode)
         : shape == Volume ? surf3Dread<T>(s, x, y, z, mode)
         : shape == Lines  ? surf1DLayeredread<T>(s, x, z & 1, mode)
         : shape == Planes ? surf2DLayeredread<T>(s, x, y, z & 1, mode)
                           : surfCubemapread<T>(s, x, y, z & 3, mode);
}

template <Shape shape, class T>
__global__ void writeSurface(cudaSurfaceObject_t s) {
  const int x = (int(threadIdx.x) * 2 - 2) * int(sizeof(T)), y = threadIdx.x % 4;
  const u64 random[2] = {mix(x), mix(y)};
  T value;
  memcpy(&value, random, sizeof value);
  if (shape == Line) surf1Dwrite(value, s, x, cudaBoundaryModeZero);
  if (shape == Plane) surf2Dwrite(value, s, x, y, cudaBoundaryModeClamp);
  if (shape == Volume) surf3Dwrite(value, s, x, y, 2, cudaBoundaryModeZero);
  if (shape == Lines) surf1DLayeredwrite(value, s, x, 1, cudaBoundaryModeZero);
  if (shape == Planes) surf2DLayeredwrite(value, s, x, y, 1, cudaBoundaryModeZero);
  if (shape == Cube) surfCubemapwrite(value, s, x, y, 3, cudaBoundaryModeZero);
}

template <Shape shape, class T>
__global__ void surfaces(Recorder out, cudaSurfaceObject_t s) {
  const int x = threadIdx.x % 11 - 2, y = threadIdx.x / 11 % 8 - 1, z = threadIdx.x % 5 - 1;
  RECORD(readSurface<shape, T>(s, x, y, z, cudaBoundaryModeZero));
  RECORD(readSurface<shape, T>(s, x, y, z, cudaBoundaryModeClamp));
  RECORD(readSurface<shape, T>(s, x & 3, y & 3, z & 1, cudaBoundaryModeTrap));
}

template <Shape shape, class T>
cudaSurfaceObject_t testSurface(const char* title, cudaExtent extent, unsigned flags = 0) {
  const cudaResourceDesc resource =
      arrayOf(cudaCreateChannelDesc<T>(), extent, flags | cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface;
  cudaCreateSurfaceObject(&surface, &resource);
  writeSurface<shape, T><<<1, 7>>>(surface);
  digest(title, surfaces<shape, T>, 1, 128, surface);
  return surface;
}

__global__ void stray(cudaSurfaceObject_t s) { surf1Dwrite(char(1), s, 100); }

int main() {
  const cudaChannelFormatDesc one = cudaCreateChannelDesc<float>(), two = cudaCreateChannelDesc<float2>();
  const cudaTextureReadMode normalized = cudaReadModeNormalizedFloat;
  test<Line, float>("1D", arrayOf(one, {7, 0, 0}));
  test<Plane, float4>("2D", arrayOf(cudaCreateChannelDesc<float4>(), {7, 5, 0}));
  test<Volume, float2>("3D", arrayOf(two, {7, 5, 3}));
  test<Lines, float>("1D layered", arrayOf(one, {7, 0, 3}, cudaArrayLayered));
  test<Planes, float>("2D layered", arrayOf(one, {7, 5, 3}, cudaArrayLayered));
  test<Cube, float>("cubemap", arrayOf(one, {4, 4, 6}, cudaArrayCubemap), 1);
  test<Cubes, float>("cubemap layered", arrayOf(one, {4, 4, 12}, cudaArrayCubemap | cudaArrayLayered), 1);
  test<Gather, float>("gather", arrayOf(two, {7, 5, 0}, cudaArrayTextureGather), 1);
  test<Plane, float>("half", arrayOf(cudaCreateChannelDescHalf(), {7, 5, 0}));
  test<Plane, float4>("uchar4 as floats", arrayOf(cudaCreateChannelDesc<uchar4>(), {7, 5, 0}), 2, normalized);
  test<Plane, float>("char as floats", arrayOf(cudaCreateChannelDesc<signed char>(), {7, 5, 0}), 2,
                     normalized);
  test<Plane, float>("ushort as floats", arrayOf(cudaCreateChannelDesc<unsigned short>(), {7, 5, 0}), 2,
                     normalized);
  test<Plane, float>("short as floats", arrayOf(cudaCreateChannelDesc<short>(), {7, 5, 0}), 2, normalized);
  test<Plane, short2>("short2", arrayOf(cudaCreateChannelDesc<short2>(), {7, 5, 0}), 1);

  cudaResourceDesc pitched = {cudaResourceTypePitch2D};
  pitched.res.pitch2D = {nullptr, one, 7, 5, 512};
  cudaMalloc(&pitched.res.pitch2D.devPtr, 5 * 512);
  cudaMemcpy(pitched.res.pitch2D.devPtr, texels(one, 5 * 512).data(), 5 * 512, cudaMemcpyHostToDevice);
  test<Plane, float>("pitched", pitched);

  testLinear<float>("fetch float", one);
  testLinear<float4>("fetch float2 as four", two);
  testLinear<int4>("fetch int4", cudaCreateChannelDesc<int4>());
  testLinear<char2>("fetch char2", cudaCreateChannelDesc<char2>());
  testLinear<unsigned>("fetch uchar widened", cudaCreateChannelDesc<unsigned char>());
  testLinear<float2>("fetch short2 as floats", cudaCreateChannelDesc<short2>(), normalized);

  cudaResourceDesc mipmapped = {cudaResourceTypeMipmappedArray};
  cudaMallocMipmappedArray(&mipmapped.res.mipmap.mipmap, &one, {8, 8, 0}, 4);
  for (int level = 0; level < 4; ++level) {
    cudaArray_t array;
    cudaGetMipmappedArrayLevel(&array, mipmapped.res.mipmap.mipmap, level);
    fill(array, 1000 * level);
  }
  for (int i = 0; i < 4; ++i) {
    cudaTextureDesc description = {};
    description.normalizedCoords = description.disableTrilinearOptimization = 1;
    description.filterMode = cudaTextureFilterMode(i / 2);
    description.mipmapFilterMode = cudaTextureFilterMode(i % 2);
    description.maxMipmapLevelClamp = 2.5f;
    digest("mipmap", levels, 1, 128, create(mipmapped, description));
  }

  const cudaSurfaceObject_t line = testSurface<Line, unsigned char>("surface 1D", {7, 0, 0});
  testSurface<Plane, uchar4>("surface 2D", {7, 5, 0});
  testSurface<Volume, short>("surface 3D", {7, 5, 3});
  testSurface<Lines, float2>("surface 1D layered", {7, 0, 3}, cudaArrayLayered);
  testSurface<Planes, int4>("surface 2D layered", {7, 5, 3}, cudaArrayLayered);
  testSurface<Cube, float>("surface cubemap", {4, 4, 6}, cudaArrayCubemap);
  stray<<<1, 1>>>(line);
  printf("a write out of range: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
