// txq and suq, which no function of the device language reaches, give back what an object was made with.
#include "../runtime/expect.h"

#define QUERY(form, object)                                  \
  [&] {                                                      \
    int answer;                                              \
    asm(form ".b32 %0, [%1];" : "=r"(answer) : "l"(object)); \
    return answer;                                           \
  }()

__global__ void describe(cudaTextureObject_t t, cudaSurfaceObject_t s) {
  printf("texture %d x %d x %d\n", QUERY("txq.width", t), QUERY("txq.height", t), QUERY("txq.depth", t));
  printf("surface %d x %d x %d\n", QUERY("suq.width", s), QUERY("suq.height", s), QUERY("suq.depth", s));
}

int main() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {cudaResourceTypeArray};
  OK(cudaMalloc3DArray(&resource.res.array.array, &format, {7, 5, 3}, cudaArraySurfaceLoadStore));
  cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  OK(cudaCreateSurfaceObject(&surface, &resource));
  describe<<<1, 1>>>(texture, surface);
  OK(cudaDeviceSynchronize());
}
