// Texture and surface references, bound in each way. CUDA 12 removed them.
#include "../runtime/expect.h"

texture<int> line;
static texture<float, 2> picture;
texture<unsigned char, 2, cudaReadModeNormalizedFloat> shades;
texture<int, 2> integers;
static texture<float> unused;
surface<void, 2> canvas;

__global__ void readLine(float* out, int i) { *out = tex1Dfetch(line, i); }
__global__ void readPicture(float* out, float x, float y) { *out = tex2D(picture, x, y); }
__global__ void readShades(float* out) { *out = tex2D(shades, 0, 0); }
__global__ void paint(float value) { surf2Dwrite(value, canvas, 4, 1); }

float* out;

float pictureAt(float x, float y) {
  readPicture<<<1, 1>>>(out, x, y);
  return fetch(out);
}

void linearMemory() {
  int* numbers = deviceArray<int>(512);
  OK(cudaMemcpy(numbers, counting<int>(512).data(), 2048, cudaMemcpyHostToDevice));
  OK(cudaMemset(out, 0xff, 3 * sizeof *out));
  // Each launch keeps the binding that it was queued with.
  OK(cudaBindTexture(nullptr, line, numbers));
  readLine<<<1, 1>>>(out, 511);
  OK(cudaBindTexture(nullptr, line, numbers + 128, 16));
  readLine<<<1, 1>>>(out + 1, 3);
  readLine<<<1, 1>>>(out + 2, 200);  // past the binding, but within the allocation
  EXPECT(fetch(out) == 511 && fetch(out + 1) == 131 && fetch(out + 2) == 0);

  size_t offset = 0, asked = 0;
  FAILS(cudaBindTexture(nullptr, line, numbers + 5, 16), cudaErrorInvalidValue);
  OK(cudaBindTexture(&offset, line, numbers + 5, 16));
  OK(cudaGetTextureAlignmentOffset(&asked, line));
  readLine<<<1, 1>>>(out, offset / 4 + 1);
  EXPECT(fetch(out) == 6 && asked == offset);
  OK(cudaUnbindTexture(line));
  FAILS(cudaGetTextureAlignmentOffset(&asked, line), cudaErrorInvalidTextureBinding);
  OK(cudaBindTexture(nullptr, unused, numbers));
  textureReference local = {};
  FAILS(cudaUnbindTexture(&local), cudaErrorInvalidTexture);

  OK(cudaMemset(numbers, 255, 1));
  OK(cudaBindTexture2D(nullptr, shades, numbers, 4, 2, 512));
  readShades<<<1, 1>>>(out);
  EXPECT_EQ(fetch(out), 1);
  integers.filterMode = cudaFilterModeLinear;
  FAILS(cudaBindTexture2D(nullptr, integers, numbers, 4, 2, 512), cudaErrorInvalidFilterSetting);
}

void arrays() {
  cudaArray* array;
  std::vector<float> texels = counting<float>(8), back(8);
  OK(cudaMallocArray(&array, &picture.channelDesc, 4, 2, cudaArraySurfaceLoadStore));
  OK(cudaMemcpy(array, texels.data(), 32, cudaMemcpyHostToDevice));  // not portable, but much copied
  OK(cudaMemcpy(back.data(), array, 32, cudaMemcpyDeviceToHost));
  EXPECT(back == texels);
  OK(cudaBindTextureToArray(picture, array));
  EXPECT_EQ(pictureAt(2, 1.5f), 6);

  // The fields count as they are at the launch.
  picture.filterMode = cudaFilterModeLinear;
  EXPECT_EQ(pictureAt(2, 1.5f), 5.5);
  picture.normalized = true;
  picture.addressMode[0] = cudaAddressModeWrap;
  EXPECT_EQ(pictureAt(1.375f, 0.75f), 5);

  OK(cudaBindSurfaceToArray(canvas, array));
  paint<<<1, 1>>>(99);
  EXPECT_EQ(pictureAt(1.375f, 0.75f), 99);
  FAILS(cudaBindTextureToArray(picture, array, cudaCreateChannelDesc<int>()),
        cudaErrorInvalidChannelDescriptor);
}

int main() {
  out = deviceArray<float>(3);
  RUN(linearMemory);
  RUN(arrays);
}
