// Arrays and volumes: copied and filled in a stream, viewed as another format, and bound to references.
#include "expect.h"

cudaStream_t stream;
const cudaChannelFormatDesc kInts = cudaCreateChannelDesc<int>();

void arrayCopies() {
  cudaArray_t array;
  OK(cudaMallocArray(&array, &kInts, 4, 3));
  auto values = counting<int>(12);
  int seen[6] = {};
  OK(cudaMemcpyToArrayAsync(array, 0, 0, values.data(), 48, cudaMemcpyHostToDevice, stream));
  OK(cudaMemcpyFromArrayAsync(seen, array, 12, 0, 24, cudaMemcpyDeviceToHost, stream));
  OK(cudaStreamSynchronize(stream));
  EXPECT(seen[0] == 3 && seen[1] == 4 && seen[5] == 8);
  OK(cudaMemcpy2DFromArrayAsync(seen, 12, array, 4, 1, 8, 2, cudaMemcpyDeviceToHost, stream));
  OK(cudaStreamSynchronize(stream));
  EXPECT(seen[0] == 5 && seen[1] == 6 && seen[2] == 5 && seen[3] == 9 && seen[4] == 10);
  FAILS(cudaMemcpyToArrayAsync(array, 0, 2, seen, 24, cudaMemcpyHostToDevice, stream), cudaErrorInvalidValue);
  FAILS(cudaMemcpyToArrayAsync(array, 0, 0, seen, 4, cudaMemcpyDeviceToHost, stream),
        cudaErrorInvalidMemcpyDirection);
  FAILS(cudaMemcpyFromArrayAsync(seen, array, 0, 0, 4, cudaMemcpyHostToDevice, stream),
        cudaErrorInvalidMemcpyDirection);
  FAILS(cudaMemcpy2DFromArrayAsync(seen, 4, array, 0, 0, 8, 2, cudaMemcpyDeviceToHost, stream),
        cudaErrorInvalidPitchValue);
  FAILS(cudaMemcpy2DFromArrayAsync(seen, 8, array, 12, 0, 8, 2, cudaMemcpyDeviceToHost, stream),
        cudaErrorInvalidValue);
}

void volumes() {
  cudaPitchedPtr from = {deviceArray<char>(24), 4, 4, 3}, to = {deviceArray<char>(24), 4, 4, 3};
  OK(cudaMemset3DAsync(from, 7, {2, 2, 2}, stream));
  cudaMemcpy3DPeerParms copy = {nullptr, {1, 0, 0}, from, 0, nullptr, {0, 1, 0}, to, 0, {2, 2, 2}};
  OK(cudaMemcpy3DPeerAsync(&copy, stream));
  for (int row = 0; row < 6; row++) {
    EXPECT_EQ(fetch((int*)from.ptr + row), row % 3 < 2 ? 0x707 : 0);
    EXPECT_EQ(fetch((int*)to.ptr + row), row % 3 > 0 ? 7 : 0);
  }
  FAILS(cudaMemset3DAsync(from, 0, {5, 2, 2}, stream), cudaErrorInvalidValue);
  FAILS(cudaMemset3DAsync(from, 0, {2, 4, 2}, stream), cudaErrorInvalidValue);
  copy.dstDevice = 99;
  FAILS(cudaMemcpy3DPeerAsync(&copy, stream), cudaErrorInvalidDevice);
}

void views() {
  cudaResourceDesc resource = {cudaResourceTypeArray};
  OK(cudaMallocArray(&resource.res.array.array, &kInts, 4, 3));
  cudaTextureDesc sampling = {};
  cudaResourceViewDesc view = {cudaResViewFormatFloat1, 4, 3}, seen = {};
  cudaTextureObject_t viewed;
  OK(cudaCreateTextureObject(&viewed, &resource, &sampling, &view));
  OK(cudaGetTextureObjectResourceViewDesc(&seen, viewed));
  EXPECT(seen.format == view.format && seen.width == 4 && seen.height == 3);

  size_t width = 0;
  cudaChannelFormatDesc three = {8, 8, 8, 0, cudaChannelFormatKindSigned};
  OK(cudaDeviceGetTexture1DLinearMaxWidth(&width, &kInts, 0));
  EXPECT(width >= 1 << 27);
  FAILS(cudaDeviceGetTexture1DLinearMaxWidth(&width, &three, 0), cudaErrorInvalidChannelDescriptor);
  FAILS(cudaDeviceGetTexture1DLinearMaxWidth(&width, &kInts, 99), cudaErrorInvalidDevice);
}

#ifdef __HEDDLE__  // CUDA 12 removed references
texture<int, 2> levels;
surface<void, 2> target;

__global__ void copyLevel() { surf2Dwrite(tex2DLod(levels, 0.5f, 0.5f, 1), target, 0, 0); }

void references() {
  cudaMipmappedArray_t mipmap;
  cudaArray_t level, result;
  OK(cudaMallocMipmappedArray(&mipmap, &kInts, {2, 2, 0}, 2));
  OK(cudaGetMipmappedArrayLevel(&level, mipmap, 1));
  OK(cudaMallocArray(&result, &kInts, 1, 1, cudaArraySurfaceLoadStore));
  int value = 42, seen = 0;
  OK(cudaMemcpyToArray(level, 0, 0, &value, 4, cudaMemcpyHostToDevice));
  const textureReference* source;
  const surfaceReference* destination;
  FAILS(cudaGetTextureReference(&source, &target), cudaErrorInvalidTexture);
  FAILS(cudaGetSurfaceReference(&destination, &levels), cudaErrorInvalidSurface);
  OK(cudaGetTextureReference(&source, &levels));
  OK(cudaGetSurfaceReference(&destination, &target));
  levels.normalized = true;
  levels.maxMipmapLevelClamp = 1;
  OK(cudaBindTextureToMipmappedArray(source, mipmap, &kInts));
  OK(cudaBindSurfaceToArray(destination, result, &kInts));
  copyLevel<<<1, 1>>>();
  OK(cudaMemcpyFromArray(&seen, result, 0, 0, 4, cudaMemcpyDeviceToHost));
  EXPECT_EQ(seen, 42);
}
#else
void references() {}
#endif

int main() {
  OK(cudaStreamCreate(&stream));
  RUN(arrayCopies);
  RUN(volumes);
  RUN(views);
  RUN(references);
}
