// soak COUNT: sixteen threads share COUNT rounds, each with at least one launch, copy and allocation, and
// with streams, events, callbacks and graphs coming and going. Prints the memory held after each fifth, in
// megabytes.
#include <random>

#include "scenario.h"

constexpr int kThreads = 16, kStages = 5;

__global__ void affine(unsigned* values, int count, unsigned factor, unsigned term) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    values[i] = values[i] * factor + term;
}

class Rounds {
 public:
  Rounds(int seed, int* tally) : random_(seed), tally_(tally) {
    OK(cudaMallocHost(&pinned_, kMostValues * sizeof *pinned_));
    for (cudaStream_t& stream : streams_) renew(stream);
  }

  ~Rounds() {
    for (cudaStream_t stream : streams_) OK(cudaStreamDestroy(stream));
    OK(cudaFreeHost(pinned_));
  }

  void play() {
    count_ = oneIn(200) ? kMostValues : 1 + random_() % 300;
    size_t bytes = count_ * sizeof(unsigned);
    if (oneIn(20)) renew(streams_[random_() % 2]);
    cudaStream_t stream = oneIn(30) ? nullptr : oneIn(10) ? cudaStreamPerThread : streams_[0];
    bool pooled = !oneIn(4);
    OK(pooled     ? cudaMallocAsync(&values_, bytes, stream)
       : oneIn(4) ? cudaMallocManaged(&values_, bytes)
                  : cudaMalloc(&values_, bytes));

    std::vector<unsigned> pageable = counting<unsigned>(count_);
    factor_ = 1, term_ = 0;
    OK(cudaMemcpyAsync(values_, pageable.data(), bytes, cudaMemcpyHostToDevice, stream));
    transform(stream);
    if (oneIn(5)) transformOnTheSide(stream);
    if (stream && oneIn(10)) transformByGraph(stream);
    increment<<<1, 1, 0, stream>>>(tally_);
    bool calledBack = !oneIn(20);
    if (!calledBack) OK(cudaLaunchHostFunc(stream, [](void* flag) { *(bool*)flag = true; }, &calledBack));

    unsigned* result = oneIn(2) ? pinned_ : pageable.data();
    OK(cudaMemcpyAsync(result, values_, bytes, cudaMemcpyDeviceToHost, stream));
    if (pooled) OK(cudaFreeAsync(values_, stream));
    OK(oneIn(100) ? cudaDeviceSynchronize() : cudaStreamSynchronize(stream));
    if (!pooled) OK(cudaFree(values_));
    int wrong = !calledBack;
    for (int i = 0; i < count_; i++) wrong += result[i] != i * factor_ + term_;
    EXPECT_EQ(wrong, 0);
  }

 private:
  static constexpr int kMostValues = 100'000;

  bool oneIn(unsigned n) { return random_() % n == 0; }

  void renew(cudaStream_t& stream) {
    if (stream) OK(cudaStreamDestroy(stream));
    OK(cudaStreamCreateWithPriority(&stream, oneIn(2) ? cudaStreamDefault : cudaStreamNonBlocking,
                                    -oneIn(3)));
  }

  // No two of these commute, so any wrong order shows.
  void transform(cudaStream_t stream) {
    unsigned factor = random_() | 1, term = random_();
    affine<<<1 + random_() % 3, 64, 0, stream>>>(values_, count_, factor, term);
    factor_ *= factor, term_ = term_ * factor + term;
  }

  static void order(cudaStream_t first, cudaStream_t second) {
    cudaEvent_t event;
    OK(cudaEventCreate(&event));
    OK(cudaEventRecord(event, first));
    OK(cudaStreamWaitEvent(second, event));
    OK(cudaEventDestroy(event));
  }

  void transformOnTheSide(cudaStream_t stream) {
    order(stream, streams_[1]);
    transform(streams_[1]);
    order(streams_[1], stream);
  }

  // Other threads use the default stream and wait for the device, which CUDA forbids while a stream is
  // captured.
  void transformByGraph(cudaStream_t stream) {
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaUserObject_t object;
    cudaGraphNode_t allocation, there, kernel, back, release;
    size_t bytes = count_ * sizeof(unsigned);
    cudaMemAllocNodeParams scratch = {
        {cudaMemAllocationTypePinned, {}, {cudaMemLocationTypeDevice, 0}}, nullptr, 0, bytes};
    unsigned factor = random_() | 1, term = random_();
    void* parameters[] = {&scratch.dptr, &count_, &factor, &term};
    cudaKernelNodeParams launch = {(void*)affine, 2, 64, 0, parameters};
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphAddMemAllocNode(&allocation, graph, nullptr, 0, &scratch));
    OK(cudaGraphAddMemcpyNode1D(&there, graph, &allocation, 1, scratch.dptr, values_, bytes,
                                cudaMemcpyDefault));
    OK(cudaGraphAddKernelNode(&kernel, graph, &there, 1, &launch));
    OK(cudaGraphAddMemcpyNode1D(&back, graph, &kernel, 1, values_, scratch.dptr, bytes, cudaMemcpyDefault));
    OK(cudaGraphAddMemFreeNode(&release, graph, &back, 1, scratch.dptr));
    OK(cudaUserObjectCreate(&object, malloc(1000), free, 1, cudaUserObjectNoDestructorSync));
    OK(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
    OK(cudaGraphInstantiate(&exec, graph, 0));
    OK(cudaGraphDestroy(graph));
    for (int i = 0; i < 2; i++) {
      OK(cudaGraphLaunch(exec, stream));
      factor_ *= factor, term_ = term_ * factor + term;
    }
    OK(cudaGraphExecDestroy(exec));
  }

  std::minstd_rand random_;
  int* tally_;
  cudaStream_t streams_[2] = {};
  unsigned *pinned_ = nullptr, *values_ = nullptr;
  int count_ = 0;
  unsigned factor_ = 1, term_ = 0;  // what all the transforms so far come to
};

int main(int, char** words) {
  int each = atoi(words[1]) / kStages / kThreads, *tally = deviceArray<int>(1);
  OK(cudaDeviceSynchronize());
  for (int stage = 1; stage <= kStages; stage++) {
    inThreads(kThreads, [&](int thread) {
      Rounds rounds(stage * kThreads + thread, tally);
      for (int i = 0; i < each; i++) rounds.play();
      OK(cudaGetLastError());
    });
    EXPECT_EQ(fetch(tally), stage * kThreads * each);
    printf("%.1f\n", residentMegabytes());
  }
}
