// flags: -rdc=true
// Races between streams, and with the host.
#include "cases.h"

__global__ void produce(int* data, int value) { data[INDEX] = value + INDEX; }
__global__ void consume(const int* data, int* out) { out[INDEX] = data[INDEX] + 1; }

struct Pinned {
  explicit Pinned(size_t count) {
    cudaMallocHost(&data, count * sizeof(int));
    memset(data, 0, count * sizeof(int));
  }
  ~Pinned() { cudaFreeHost(data); }
  operator int*() const { return data; }

  int* data;
};

void order(cudaStream_t first, cudaStream_t second) {
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event);
  cudaEventDestroy(event);
}

CASE(two_kernels) {
  Buffer<int> data(64), out(64);
  Stream a, b;
  produce<<<1, 64, 0, a>>>(data, 1);  // BUG: race
  if (!bug) order(a, b);
  consume<<<1, 64, 0, b>>>(data, out);  // BUG: race
}

CASE(kernel_before_upload) {
  Buffer<int> data(64), out(64);
  Stream a, b;
  int pageable[64] = {};
  cudaMemcpyAsync(data, pageable, 256, cudaMemcpyHostToDevice, a);  // BUG: race
  consume<<<1, 64, 0, bug ? b : a>>>(data, out);
}

CASE(download_before_kernel) {
  Buffer<int> data(64);
  Stream stream(bug ? cudaStreamNonBlocking : cudaStreamDefault);
  int host[64];
  produce<<<1, 64, 0, stream>>>(data, 1);
  cudaMemcpy(host, data, 256, cudaMemcpyDeviceToHost);  // BUG: race
}

CASE(shared_staging_buffer) {
  Buffer<int> data(128);
  Pinned host(128);
  Stream streams[2];
  for (int i = 0; i < 2; i++) {
    int start = bug ? 0 : 64 * i;
    cudaMemcpyAsync(data + start, host + 64 * i, 256, cudaMemcpyHostToDevice, streams[i]);  // BUG: race
  }
}

CASE(host_refills_source) {
  Buffer<int> data(64);
  Pinned host(64);
  Stream stream;
  cudaMemcpyAsync(data, host, 256, cudaMemcpyHostToDevice, stream);
  REQUIRE(host[1] == 0);
  if (!bug) cudaStreamSynchronize(stream);
  host[0] = 1;  // BUG: race
}

CASE(host_waits_for_wrong_stream) {
  Buffer<int> data(64);
  Pinned host(64);
  Stream a, b;
  cudaMemcpyAsync(host, data, 256, cudaMemcpyDeviceToHost, a);
  cudaStreamSynchronize(bug ? b : a);
  REQUIRE(host[0] == 0);  // BUG: race
}

CASE(host_reads_a_neighbouring_chunk_first) {
  Buffer<int> data(128);
  Pinned host(128);
  Stream a, b;
  cudaMemcpyAsync(host, data, 256, cudaMemcpyDeviceToHost, a);
  cudaMemcpyAsync(host + 64, data + 64, 256, cudaMemcpyDeviceToHost, b);
  cudaStreamSynchronize(a);
  for (int i = 0; i < (bug ? 128 : 64); i++) REQUIRE(host[i] == 0);  // BUG: race
}

__global__ void countAll(int* total) { atomicAdd(total, 1); }
CASE(managed_without_synchronize) {
  Managed<int> total(1);
  *total = 0;
  countAll<<<2, 32>>>(total);
  if (!bug) cudaDeviceSynchronize();
  REQUIRE(bug ? *total <= 64 : *total == 64);  // BUG: race
}

__managed__ int answer[32];
CASE(managed_variable) {
  produce<<<1, 32>>>(answer, 1);
  if (!bug) cudaDeviceSynchronize();
  REQUIRE(bug ? answer[0] <= 1 : answer[0] == 1);  // BUG: race
}

CASE(graph_without_edge) {
  Buffer<int> data(64), out(64);
  Stream a, b;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal);
  if (bug) order(a, b);
  produce<<<1, 64, 0, a>>>(data, 1);
  if (!bug) order(a, b);
  consume<<<1, 64, 0, b>>>(data, out);
  order(b, a);
  cudaStreamEndCapture(a, &graph);
  cudaGraphInstantiate(&exec, graph);
  for (int round = 0; round < 2; round++) cudaGraphLaunch(exec, a);  // BUG: race
}

CASE(pipeline_of_chunks) {
  constexpr int kChunks = 8;
  Buffer<int> in(kChunks * 64, kUnwritten), out(kChunks * 64, kUnwritten);
  Pinned host(kChunks * 64);
  Stream streams[3];
  for (int i = 0; i < kChunks; i++) {
    cudaStream_t stream = streams[i % 3];
    host[i * 64] = i;
    cudaMemcpyAsync(in + i * 64, host + i * 64, 256, cudaMemcpyHostToDevice, stream);
    consume<<<1, 64, 0, stream>>>(in + i * 64, out + i * 64);
    cudaMemcpyAsync(host + i * 64, out + i * 64, 256, cudaMemcpyDeviceToHost, stream);
  }
  for (Stream& stream : streams)
    while (cudaStreamQuery(stream) == cudaErrorNotReady) continue;
  REQUIRE(host[7 * 64] == 8);
}

CASE(interleaved_columns) {
  Buffer<int> matrix(64 * 8);
  Stream a, b;
  cudaMemset2DAsync(matrix, 256, 1, 128, 8, a);
  cudaMemset2DAsync(matrix + (bug ? 31 : 32), 256, 2, 128, 8, b);  // BUG: race
}

CASE(default_stream_orders_destroyed_ones) {
  Buffer<int> data(64), out(64);
  produce<<<1, 64, 0, Stream()>>>(data, 1);
  consume<<<1, 64>>>(data, out);
  produce<<<1, 64, 0, Stream()>>>(data, 2);
}

__global__ void converse(volatile int* flags, int* data) {
  while (!flags[0]) continue;
  data[1] = data[0] + 1;
  __threadfence_system();
  flags[1] = 1;
}
CASE(host_and_kernel_poll) {
  Pinned flags(2), data(2);
  converse<<<1, 1>>>(flags, data);
  data[0] = 1;
  static_cast<volatile int*>(flags)[0] = 1;
  while (!static_cast<volatile int*>(flags)[1]) continue;
  REQUIRE(data[1] == 2);
}

CASE(callback_reads_result) {
  Buffer<int> data(64, kCounting);
  Pinned host(64);
  Stream stream;
  cudaMemcpyAsync(host, data, 256, cudaMemcpyDeviceToHost, stream);
  cudaLaunchHostFunc(stream, [](void* values) { REQUIRE(static_cast<int*>(values)[1] == 2); }, host);
}

__global__ void child(int* data, int n) {
  if (INDEX < n) data[INDEX] *= 2;  // BUG: out-of-bounds
}
__global__ void parent(int* data, int n) {
  data[INDEX] = INDEX;
  __syncthreads();
  if (INDEX == 0) child<<<1, 64>>>(data, n);
}
CASE(child_grid) {
  Buffer<int> data(32, kUnwritten);
  parent<<<1, 32>>>(data, bug ? 33 : 32);
  REQUIRE(data.at(3) == 6);
}

// Each kernel meets the accesses of the last in its own stream, which came after others that it does not
// follow.
__global__ void increment(int* data) { data[INDEX] += 1; }  // BUG: race
CASE(streams_take_turns) {
  Buffer<int> data(3 * 128);
  Stream streams[3];
  for (int round = 0; round < 4; round++)
    for (int i = 0; i < 3; i++)
      increment<<<2, 64, 0, streams[i]>>>(data + i * 128 - (bug && round == 3 && i == 2 ? 32 : 0));
  REQUIRE(data.at(0) == 4);
}
