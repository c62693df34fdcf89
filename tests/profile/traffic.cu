// Copies, streams, a graph, managed memory and NVTX ranges, for the profiler's timeline.
#include <nvtx3/nvToolsExt.h>

#include <cstdio>
#include <vector>

constexpr int kCount = 1 << 20, kBytes = kCount * sizeof(float);

__global__ void add(float* values, int rounds) {
  float& value = values[blockIdx.x * blockDim.x + threadIdx.x];
  for (int i = 0; i < rounds; ++i) value = value * 0.5f + 1;
}

struct Range {
  explicit Range(const char* name) { nvtxRangePushA(name); }
  ~Range() { nvtxRangePop(); }
};

int main() {
  nvtxRangeId_t whole = nvtxRangeStartW(L"whole \uac00");
  float *pinned, *device, *managed;
  cudaMallocHost(&pinned, 2 * kBytes);
  cudaMalloc(&device, 2 * kBytes);
  cudaMallocManaged(&managed, kBytes);
  std::vector<float> pageable(kCount);
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  {
    Range range("pageable");
    cudaMemcpy(device, pageable.data(), kBytes, cudaMemcpyHostToDevice);
    cudaMemcpy2D(pageable.data(), 256, device, 512, 128, 100, cudaMemcpyDeviceToHost);
  }
  {
    Range range("pipeline");
    for (int i = 0; i < 2; ++i) {
      cudaMemcpyAsync(device + i * kCount, pinned + i * kCount, kBytes, cudaMemcpyHostToDevice, streams[i]);
      add<<<kCount / 256, 256, 0, streams[i]>>>(device + i * kCount, 1);
      cudaMemcpyAsync(pinned + i * kCount, device + i * kCount, kBytes, cudaMemcpyDeviceToHost, streams[i]);
    }
    cudaDeviceSynchronize();
  }
  {
    Range range("small kernels");
    for (cudaStream_t stream : streams)
      add<<<1, 32, 0, stream>>>(device + (stream == streams[0]) * 32, 1 << 22);
    cudaDeviceSynchronize();
  }
  {
    Range range("event");
    cudaEvent_t event;
    cudaEventCreate(&event);
    add<<<1, 32, 0, streams[0]>>>(device, 1 << 22);
    cudaEventRecord(event, streams[0]);
    cudaStreamWaitEvent(streams[1], event);
    add<<<1, 32, 0, streams[1]>>>(device, 1);
    while (cudaStreamQuery(streams[1]) == cudaErrorNotReady) {
    }
  }
  {
    Range range("graph");
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
    cudaMemsetAsync(device, 0, 1024, streams[0]);
    add<<<1, 256, 0, streams[0]>>>(device, 1);
    cudaMemcpyAsync(pinned, device, 1024, cudaMemcpyDeviceToHost, streams[0]);
    cudaStreamEndCapture(streams[0], &graph);
    cudaGraphInstantiate(&executable, graph);
    for (int i = 0; i < 2; ++i) cudaGraphLaunch(executable, streams[0]);
    cudaStreamSynchronize(streams[0]);
  }
  {
    Range range("managed");
    for (int i = 0; i < kCount; ++i) managed[i] = 2;
    for (int i = 0; i < 2; ++i) add<<<kCount / 256, 256>>>(managed, 1);
    cudaDeviceSynchronize();
    // The system reads a quarter of it.
    FILE* file = tmpfile();
    printf("%zu written\n", fwrite(managed, sizeof(float), kCount / 4, file));
    fclose(file);
    nvtxMarkA("read back");
    cudaMemPrefetchAsync(managed, kBytes, {cudaMemLocationTypeDevice, 0}, 0);
    add<<<kCount / 256, 256>>>(managed, 1);
    cudaDeviceSynchronize();
  }
  nvtxRangeEnd(whole);
  // Nothing waits for this one.
  add<<<3, 32>>>(device, 1);
  return cudaGetLastError();
}
