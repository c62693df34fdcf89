// Texture and surface objects over each kind of resource, and the descriptions that they give back.
#include "expect.h"

__global__ void fetchLinear(float* out, cudaTextureObject_t t, int i) { *out = tex1Dfetch<float>(t, i); }
__global__ void fetchAt(float* out, cudaTextureObject_t t, float x, float y) { *out = tex2D<float>(t, x, y); }
__global__ void fetchLevel(float* out, cudaTextureObject_t t, float level) {
  *out = tex2DLod<float>(t, 0.5f, 0.5f, level);
}
__global__ void store(cudaSurfaceObject_t s, float value) {
  surf2Dwrite(value, s, 4 * threadIdx.x, threadIdx.y);
}

const cudaChannelFormatDesc kFloats = cudaCreateChannelDesc<float>();
float* out;

void overMemory() {
  unsigned char* bytes = deviceArray<unsigned char>(1024);
  OK(cudaMemset(bytes + 3, 255, 1));
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {bytes, cudaCreateChannelDesc<unsigned char>(), 1024};
  cudaTextureDesc sampling = {};
  sampling.readMode = cudaReadModeNormalizedFloat;
  cudaTextureObject_t texture;
  OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  fetchLinear<<<1, 1>>>(out, texture, 3);
  EXPECT_EQ(fetch(out), 1);
  sampling = {};
  resource = {};
  OK(cudaGetTextureObjectTextureDesc(&sampling, texture));
  OK(cudaGetTextureObjectResourceDesc(&resource, texture));
  EXPECT(sampling.readMode == cudaReadModeNormalizedFloat && resource.res.linear.devPtr == bytes);
  EXPECT(resource.res.linear.desc.x == 8 && resource.res.linear.sizeInBytes == 1024);
  OK(cudaDestroyTextureObject(texture));

  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {bytes, cudaCreateChannelDesc<unsigned char>(), 4, 2, 512};
  sampling.filterMode = cudaFilterModeLinear;
  OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  OK(cudaMemset(out, 0, sizeof *out));
  fetchAt<<<1, 1>>>(out, texture, 3.5f, 0.5f);
  EXPECT_EQ(fetch(out), 1);
  sampling.readMode = cudaReadModeElementType;
  FAILS(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr), cudaErrorInvalidFilterSetting);
  sampling.readMode = cudaReadModeNormalizedFloat;
  resource.res.pitch2D.desc = cudaCreateChannelDesc<int>();
  FAILS(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr), cudaErrorInvalidFilterSetting);
  resource.res.pitch2D.desc = kFloats;
  FAILS(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr), cudaErrorInvalidNormSetting);
}

void overLevels() {
  cudaMipmappedArray_t levels;
  OK(cudaMallocMipmappedArray(&levels, &kFloats, make_cudaExtent(4, 4, 0), 2, cudaArraySurfaceLoadStore));
  cudaResourceDesc resource = {cudaResourceTypeArray};
  for (unsigned level = 0; level < 2; level++) {
    cudaSurfaceObject_t surface;
    cudaResourceDesc read;
    OK(cudaGetMipmappedArrayLevel(&resource.res.array.array, levels, level));
    OK(cudaCreateSurfaceObject(&surface, &resource));
    store<<<1, dim3(4 >> level, 4 >> level)>>>(surface, 10 + 10 * level);
    OK(cudaGetSurfaceObjectResourceDesc(&read, surface));
    EXPECT(read.res.array.array == resource.res.array.array);
    OK(cudaDeviceSynchronize());
    OK(cudaDestroySurfaceObject(surface));
  }
  resource.resType = cudaResourceTypeMipmappedArray;
  resource.res.mipmap.mipmap = levels;
  cudaTextureDesc sampling = {};
  sampling.normalizedCoords = 1;
  sampling.mipmapFilterMode = cudaFilterModeLinear;
  sampling.maxMipmapLevelClamp = 1;
  cudaTextureObject_t texture;
  OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  fetchLevel<<<1, 1>>>(out, texture, 0.5f);
  EXPECT_EQ(fetch(out), 15);
  OK(cudaDestroyTextureObject(texture));
  OK(cudaFreeMipmappedArray(levels));
}

int main() {
  out = deviceArray<float>(1);
  RUN(overMemory);
  RUN(overLevels);
}
