// flags: -lcuda
// many_objects CASE SCALE: makes, uses and destroys many of one kind of object, and prints lines of `name
// value`, which bench/run reads. With no arguments it lists the cases.
#include <cuda.h>
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <vector>

namespace {

#define CHECK(call) check(call, #call)

void check(CUresult status, const char* call) {
  if (status == CUDA_SUCCESS) return;
  std::fprintf(stderr, "%s failed with status %d\n", call, status);
  std::exit(1);
}

const std::string kHeader = ".version 7.8\n.target sm_75\n.address_size 64\n";

// It adds one to its argument's word, after `steps` instructions whose result is never zero.
std::string kernelText(const std::string& name, int steps) {
  std::string text = ".visible .entry " + name + "(.param .u64 p) {\n.reg .b32 r<2>; .reg .b64 a;\n" +
                     "ld.param.u64 a, [p]; ld.global.u32 r0, [a]; mov.u32 r1, %tid.x;\n";
  for (int i = 0; i < steps / 2; i++)
    text += "mad.lo.u32 r1, r1, r0, " + std::to_string(i) + "; xor.b32 r0, r0, r1;\n";
  return text + "or.b32 r0, r0, 1; min.u32 r0, r0, 1; red.global.add.u32 [a], r0; ret; }\n";
}

CUfunction increment;
CUdeviceptr counter;
void* arguments[] = {&counter};
CUstream mainStream;
int launches = 0;  // that are to have run

CUmodule load(const std::string& text) {
  CUmodule module;
  CHECK(cuModuleLoadData(&module, (kHeader + text).c_str()));
  return module;
}

CUfunction functionIn(CUmodule module, const std::string& name) {
  CUfunction function;
  CHECK(cuModuleGetFunction(&function, module, name.c_str()));
  return function;
}

void launch(CUstream stream, CUfunction function = increment) {
  CHECK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr));
  ++launches;
}

// While it lives, no work that follows mainStream's can start.
class Gate {
 public:
  Gate() {
    CHECK(cuMemAllocHost(reinterpret_cast<void**>(&open_), 4));
    *open_ = 0;
    CHECK(cuStreamWaitValue32(mainStream, reinterpret_cast<CUdeviceptr>(open_), 1, CU_STREAM_WAIT_VALUE_EQ));
  }
  ~Gate() { __atomic_store_n(open_, 1, __ATOMIC_SEQ_CST); }

 private:
  int* open_;
};

void order(CUstream first, CUstream second) {
  CUevent event;
  CHECK(cuEventCreate(&event, 0));
  CHECK(cuEventRecord(event, first));
  CHECK(cuStreamWaitEvent(second, event, 0));
  CHECK(cuEventDestroy(event));
}

std::vector<CUstream> makeStreams(int count) {
  std::vector<CUstream> streams(count);
  for (int i = 0; i < count; i++) CHECK(cuStreamCreateWithPriority(&streams[i], i % 2, -(i % 3)));
  return streams;
}

// Every other one is freed first, which leaves the most gaps.
template <size_t kBytes>
void allocations(int count) {
  std::vector<CUdeviceptr> all(count);
  for (CUdeviceptr& each : all) CHECK(cuMemAlloc(&each, kBytes));
  for (int first : {0, 1})
    for (int i = first; i < count; i += 2) CHECK(cuMemFree(all[i]));
}

// One stream's frees are pending while another allocates and waits.
void poolAllocations(int count) {
  std::vector<CUdeviceptr> all(count);
  CUstream other = makeStreams(2)[1];
  for (CUdeviceptr& each : all) CHECK(cuMemAllocAsync(&each, 256, mainStream));
  Gate gate;
  for (CUdeviceptr each : all) CHECK(cuMemFreeAsync(each, mainStream));
  for (CUdeviceptr& each : all) {
    CHECK(cuMemAllocAsync(&each, 256, other));
    CHECK(cuStreamSynchronize(other));
  }
  for (CUdeviceptr each : all) CHECK(cuMemFreeAsync(each, other));
}

void idleStreams(int count) {
  std::vector<CUstream> streams = makeStreams(count);
  for (CUstream stream : streams) {
    launch(stream);
    launch(nullptr);
    CHECK(cuCtxSynchronize());
  }
  for (CUstream stream : streams) CHECK(cuStreamDestroy(stream));
}

void busyStreams(int count) {
  std::vector<CUstream> streams = makeStreams(count);
  {
    Gate gate;
    for (CUstream stream : streams) order(mainStream, stream), launch(stream);
    for (int i = 0; i < count; i++) CHECK(cuMemsetD32Async(counter + 4, 0, 1, nullptr));
  }
  for (int i = count; i-- > 0;) {
    CHECK(cuStreamSynchronize(streams[i]));
    CHECK(cuStreamDestroy(streams[i]));
  }
}

void events(int count) {
  std::vector<CUevent> all(count);
  for (CUevent& event : all) CHECK(cuEventCreate(&event, 0));
  {
    Gate gate;
    for (CUevent event : all) CHECK(cuEventRecord(event, mainStream));
  }
  for (CUevent event : all) {
    CHECK(cuEventSynchronize(event));
    CHECK(cuEventDestroy(event));
  }
}

CUgraph makeGraph() {
  CUgraph graph;
  CHECK(cuGraphCreate(&graph, 0));
  return graph;
}

CUgraphNode addKernel(CUgraph graph, const CUgraphNode* after = nullptr) {
  CUgraphNode node;
  CUDA_KERNEL_NODE_PARAMS parameters{increment, 1, 1, 1, 1, 1, 1, 0, arguments};
  CHECK(cuGraphAddKernelNode(&node, graph, after, after != nullptr, &parameters));
  ++launches;
  return node;
}

void runAndDestroy(CUgraph graph) {
  CUgraphExec exec;
  CUgraphExecUpdateResultInfo update;
  CHECK(cuGraphInstantiate(&exec, graph, 0));
  CHECK(cuGraphExecUpdate(exec, graph, &update));
  CHECK(cuGraphLaunch(exec, mainStream));
  CHECK(cuGraphExecDestroy(exec));
  CHECK(cuGraphDestroy(graph));
}

void graphChain(int count) {
  CUgraph graph = makeGraph();
  CUgraphNode last = addKernel(graph);
  while (--count) last = addKernel(graph, &last);
  runAndDestroy(graph);
}

// Out of one node and into another. A clone runs, and the original is taken apart node by node.
void graphFan(int count) {
  CUgraph graph = makeGraph(), clone;
  CUgraphNode root = addKernel(graph), sink = addKernel(graph), twin;
  std::vector<CUgraphNode> nodes(count);
  for (CUgraphNode& node : nodes) {
    node = addKernel(graph, &root);
    CHECK(cuGraphAddDependencies(graph, &node, &sink, 1));
  }
  CHECK(cuGraphClone(&clone, graph));
  for (CUgraphNode node : nodes) {
    CHECK(cuGraphNodeFindInClone(&twin, node, clone));
    CHECK(cuGraphDestroyNode(node));
  }
  runAndDestroy(clone);
}

// Each kernel is in a stream of its own, with memory of its own.
void graphCapture(int count) {
  std::vector<CUstream> streams = makeStreams(count / 3);
  CHECK(cuStreamBeginCapture(mainStream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  for (CUstream stream : streams) {
    CUdeviceptr scratch;
    order(mainStream, stream);
    CHECK(cuMemAllocAsync(&scratch, 256, stream));
    launch(stream);
    CHECK(cuMemFreeAsync(scratch, stream));
  }
  for (CUstream stream : streams) order(stream, mainStream);
  CUgraph graph;
  CHECK(cuStreamEndCapture(mainStream, &graph));
  runAndDestroy(graph);
}

// All are looked up, and one in a hundred is launched.
void ptxKernels(int count) {
  std::string text;
  for (int i = 0; i < count; i++) text += kernelText("k" + std::to_string(i), 20);
  CUmodule module = load(text);
  for (int i = 0; i < count; i++)
    if (CUfunction function = functionIn(module, "k" + std::to_string(i)); i % 100 == 0)
      launch(nullptr, function);
}

void ptxInstructions(int count) { launch(nullptr, functionIn(load(kernelText("k", count)), "k")); }

const struct Case {
  const char* name;
  void (*run)(int count);
  int count;
} kCases[] = {{"allocations", allocations<256>, 10000},   {"allocations_256k", allocations<256 << 10>, 2000},
              {"pool", poolAllocations, 10000},           {"idle_streams", idleStreams, 10000},
              {"busy_streams", busyStreams, 10000},       {"events", events, 10000},
              {"graph_chain", graphChain, 10000},         {"graph_fan", graphFan, 10000},
              {"graph_capture", graphCapture, 10000},     {"ptx_kernels", ptxKernels, 1000},
              {"ptx_instructions", ptxInstructions, 3000}};

long peakBytes() {
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024;
}

void measure(const Case& chosen, double scale) {
  CUcontext context;
  CHECK(cuInit(0));
  CHECK(cuCtxCreate(&context, 0, 0));
  CHECK(cuStreamCreate(&mainStream, CU_STREAM_NON_BLOCKING));
  CHECK(cuMemAlloc(&counter, 8));
  CHECK(cuMemsetD32(counter, 0, 1));
  increment = functionIn(load(kernelText("increment", 0)), "increment");
  launch(nullptr);
  CHECK(cuCtxSynchronize());

  int count = std::max(3, static_cast<int>(chosen.count * scale)), counted = 0;
  long bytesBefore = peakBytes();
  std::clock_t before = std::clock();
  chosen.run(count);
  CHECK(cuCtxSynchronize());
  std::printf("count %d\ncpu_seconds %.6f\nbytes %ld\n", count,
              1.0 * (std::clock() - before) / CLOCKS_PER_SEC, peakBytes() - bytesBefore);
  CHECK(cuMemcpyDtoH(&counted, counter, 4));
  if (counted == launches) return;
  std::fprintf(stderr, "%d of %d kernels ran\n", counted, launches);
  std::exit(1);
}

}  // namespace

int main(int count, char** words) {
  for (const Case& each : kCases) {
    if (count < 3)
      std::puts(each.name);
    else if (words[1] == std::string(each.name))
      measure(each, std::atof(words[2]));
  }
}
