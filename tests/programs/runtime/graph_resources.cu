// What a graph refers to or owns: events, memory, user objects and conditions.
#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>

#include "graphs.h"

__global__ void countDown(int* log, cudaGraphConditionalHandle handle) {
  *log += 1;
  cudaGraphSetConditional(handle, *log < 3);
}

std::atomic<bool> gateIsOpen;
void waitAtGate(void*) {
  while (!gateIsOpen) std::this_thread::yield();
}

void events() {
  cudaEvent_t unused, event, seen;
  OK(cudaEventCreate(&unused));
  OK(cudaEventCreate(&event));
  cudaGraph_t producer = newGraph(), consumer = newGraph();
  cudaGraphNode_t gate, record, wait;
  cudaHostNodeParams waiting = {waitAtGate};
  OK(cudaGraphAddHostNode(&gate, producer, nullptr, 0, &waiting));
  cudaGraphNode_t one = addAppend(producer, gate, device, 1);
  OK(cudaGraphAddEventRecordNode(&record, producer, &one, 1, unused));
  OK(cudaGraphAddEventWaitNode(&wait, consumer, nullptr, 0, unused));
  addAppend(consumer, wait, device, 2);
  cudaStream_t second;
  OK(cudaStreamCreate(&second));
  auto expectOrdered = [&](cudaGraphExec_t produce, cudaGraphExec_t consume) {
    OK(cudaMemset(device, 0, 4));
    gateIsOpen = false;
    OK(cudaGraphLaunch(produce, stream));
    OK(cudaGraphLaunch(consume, second));
    EXPECT(cudaEventQuery(event) == cudaErrorNotReady && cudaEventQuery(unused) == cudaSuccess);
    gateIsOpen = true;
    EXPECT_EQ(fetch(device), 12);
  };

  cudaGraphExec_t produce = instantiate(producer), consume = instantiate(consumer);
  OK(cudaGraphExecEventRecordNodeSetEvent(produce, record, event));
  OK(cudaGraphExecEventWaitNodeSetEvent(consume, wait, event));
  expectOrdered(produce, consume);
  OK(cudaGraphEventRecordNodeGetEvent(record, &seen));
  EXPECT(seen == unused);
  OK(cudaGraphEventRecordNodeSetEvent(record, event));
  OK(cudaGraphEventWaitNodeSetEvent(wait, event));
  OK(cudaGraphEventWaitNodeGetEvent(wait, &seen));
  EXPECT(seen == event);
  expectOrdered(instantiate(producer), instantiate(consumer));
  FAILS(cudaGraphEventWaitNodeGetEvent(record, &seen), cudaErrorInvalidValue);
  FAILS(cudaGraphEventRecordNodeSetEvent(wait, event), cudaErrorInvalidValue);
  FAILS(cudaGraphEventRecordNodeSetEvent(record, nullptr), cudaErrorInvalidValue);
  FAILS(cudaGraphExecEventWaitNodeSetEvent(consume, wait, nullptr), cudaErrorInvalidValue);
  FAILS(cudaGraphAddEventWaitNode(&wait, consumer, nullptr, 0, nullptr), cudaErrorInvalidValue);

  // Only an external record becomes a node.
  FAILS(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal), cudaErrorIllegalState);
  FAILS(cudaEventRecordWithFlags(event, stream, 8), cudaErrorInvalidValue);
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaEventRecordWithFlags(unused, stream, cudaEventRecordDefault));
  OK(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
  OK(cudaStreamEndCapture(stream, &producer));
  size_t count = 2;
  cudaGraphNode_t nodes[2];
  OK(cudaGraphGetNodes(producer, nodes, &count));
  OK(cudaGraphEventRecordNodeGetEvent(nodes[0], &seen));
  EXPECT(count == 1 && seen == event);
}

uint64_t graphMemory(cudaGraphMemAttributeType attribute) {
  uint64_t bytes = 1;
  OK(cudaDeviceGetGraphMemAttribute(0, attribute, &bytes));
  return bytes;
}

cudaMemAllocNodeParams megabyte() {
  return {{cudaMemAllocationTypePinned, cudaMemHandleTypeNone, {cudaMemLocationTypeDevice, 0}},
          nullptr,
          0,
          1 << 20};
}

void memoryUse() {
  cudaGraph_t graph = newGraph();
  cudaGraphNode_t node;
  cudaMemAllocNodeParams block = megabyte();
  OK(cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &block));
  cudaGraphExec_t exec = instantiate(graph);
  EXPECT_EQ(graphMemory(cudaGraphMemAttrUsedMemCurrent), 0);
  launch(exec);
  FAILS(cudaGraphLaunch(exec, stream), cudaErrorInvalidValue);
  OK(cudaDeviceGraphMemTrim(0));
  EXPECT(graphMemory(cudaGraphMemAttrUsedMemCurrent) >= block.bytesize);
  EXPECT(graphMemory(cudaGraphMemAttrReservedMemCurrent) >= block.bytesize);
  OK(cudaFree(block.dptr));
  OK(cudaDeviceGraphMemTrim(0));
  EXPECT_EQ(graphMemory(cudaGraphMemAttrReservedMemCurrent), 0);
  uint64_t zero = 0, one = 1;
  FAILS(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &one), cudaErrorInvalidValue);
  FAILS(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &zero), cudaErrorInvalidValue);
  auto marks = {cudaGraphMemAttrUsedMemHigh, cudaGraphMemAttrReservedMemHigh};
  for (auto mark : marks) EXPECT(graphMemory(mark) >= block.bytesize);
  for (auto mark : marks) OK(cudaDeviceSetGraphMemAttribute(0, mark, &zero));
  for (auto mark : marks) EXPECT_EQ(graphMemory(mark), 0);
  FAILS(cudaDeviceGraphMemTrim(99), cudaErrorInvalidDevice);
  FAILS(cudaDeviceGetGraphMemAttribute(99, cudaGraphMemAttrUsedMemHigh, &zero), cudaErrorInvalidDevice);
}

void memoryNodes() {
  cudaGraph_t graph = newGraph(), other = newGraph(), clone;
  cudaGraphNode_t allocate, release, refused;
  cudaMemAllocNodeParams block = megabyte(), seen;
  OK(cudaGraphAddMemAllocNode(&allocate, graph, nullptr, 0, &block));
  OK(cudaGraphAddMemFreeNode(&release, graph, &allocate, 1, block.dptr));
  void* freed = nullptr;
  OK(cudaGraphMemAllocNodeGetParams(allocate, &seen));
  OK(cudaGraphMemFreeNodeGetParams(release, &freed));
  EXPECT(seen.dptr == block.dptr && seen.bytesize == block.bytesize && freed == block.dptr);
  FAILS(cudaGraphMemAllocNodeGetParams(release, &seen), cudaErrorInvalidValue);
  FAILS(cudaGraphMemFreeNodeGetParams(allocate, &freed), cudaErrorInvalidValue);
  FAILS(cudaGraphAddMemFreeNode(&refused, graph, &release, 1, block.dptr), cudaErrorInvalidValue);
  FAILS(cudaGraphAddMemFreeNode(&refused, other, nullptr, 0, block.dptr), cudaErrorInvalidValue);
  FAILS(cudaGraphAddMemFreeNode(&refused, other, nullptr, 0, device), cudaErrorInvalidValue);
  FAILS(cudaGraphClone(&clone, graph), cudaErrorNotSupported);
  FAILS(cudaGraphAddChildGraphNode(&refused, other, nullptr, 0, graph), cudaErrorNotSupported);
  cudaGraphExec_t exec = instantiate(graph), second;
  FAILS(cudaGraphInstantiate(&second, graph, 0), cudaErrorNotSupported);
  OK(cudaGraphExecDestroy(exec));
  launch(instantiate(graph));
  FAILS(cudaGraphRemoveDependencies(graph, &allocate, &release, nullptr, 1), cudaErrorNotSupported);
  FAILS(cudaGraphDestroyNode(release), cudaErrorNotSupported);
}

void freedElsewhere() {
  cudaGraph_t owner = newGraph(), other = newGraph();
  cudaGraphNode_t allocate, release;
  cudaMemAllocNodeParams block = megabyte();
  OK(cudaGraphAddMemAllocNode(&allocate, owner, nullptr, 0, &block));
  OK(cudaGraphAddMemFreeNode(&release, other, nullptr, 0, block.dptr));
  OK(cudaGraphAddMemFreeNode(&release, newGraph(), nullptr, 0, block.dptr));
  FAILS(cudaGraphAddMemFreeNode(&release, owner, &allocate, 1, block.dptr), cudaErrorInvalidValue);
  cudaGraphExec_t allocating = instantiate(owner), freeing = instantiate(other);
  FAILS(cudaGraphLaunch(freeing, stream), cudaErrorInvalidValue);
  for (cudaGraphExec_t exec : {allocating, freeing, allocating, freeing}) launch(exec);
}

// Destructors run on another thread.
bool becomesSet(std::atomic<bool>& flag, int milliseconds) {
  for (; !flag && milliseconds; milliseconds--) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return flag;
}

void userObjects() {
  static std::atomic<bool> destroyed;
  cudaUserObject_t object;
  OK(cudaUserObjectCreate(
      &object, &destroyed, [](void* flag) { *(std::atomic<bool>*)flag = true; }, 1,
      cudaUserObjectNoDestructorSync));
  FAILS(cudaUserObjectRetain(object, 0), cudaErrorInvalidValue);
  FAILS(cudaUserObjectRelease(object, 0), cudaErrorInvalidValue);
  FAILS(cudaUserObjectRetain(object, 1u << 31), cudaErrorInvalidValue);
  OK(cudaUserObjectRetain(object, 2));
  cudaGraph_t graph = newGraph();
  OK(cudaGraphRetainUserObject(graph, object, 2));
  OK(cudaUserObjectRelease(object, 3));
  FAILS(cudaGraphReleaseUserObject(graph, object, 0), cudaErrorInvalidValue);
  OK(cudaGraphReleaseUserObject(graph, object, 1));
  cudaGraphExec_t exec = instantiate(graph);
  OK(cudaGraphReleaseUserObject(graph, object, 1));
  EXPECT(!becomesSet(destroyed, 20));
  OK(cudaGraphExecDestroy(exec));
  EXPECT(becomesSet(destroyed, 10000));
}

cudaGraph_t* addConditional(cudaGraph_t graph, cudaGraphConditionalHandle handle,
                            cudaGraphConditionalNodeType type, unsigned bodies) {
  cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
  parameters.conditional = {handle, type, bodies};
  cudaGraphNode_t node;
  OK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &parameters));
  return parameters.conditional.phGraph_out;
}

void conditions() {
  cudaGraph_t loop = newGraph(), choice = newGraph(), clone;
  cudaGraphConditionalHandle handle;
  FAILS(cudaGraphConditionalHandleCreate(&handle, loop, 0, 8), cudaErrorInvalidValue);
  OK(cudaGraphConditionalHandleCreate(&handle, loop, 1, cudaGraphCondAssignDefault));
  cudaGraphExec_t exec;
  cudaGraphInstantiateParams parameters = {};
  FAILS(cudaGraphInstantiateWithParams(&exec, loop, &parameters), cudaErrorInvalidValue);
  EXPECT_EQ(parameters.result_out, cudaGraphInstantiateConditionalHandleUnused);
  cudaGraph_t body = *addConditional(loop, handle, cudaGraphCondTypeWhile, 1);
  void* arguments[] = {&device, &handle};
  cudaKernelNodeParams kernel = {(void*)countDown, dim3(1), dim3(1), 0, arguments};
  cudaGraphNode_t node;
  OK(cudaGraphAddKernelNode(&node, body, nullptr, 0, &kernel));
  exec = instantiate(loop);
  EXPECT(launch(exec) == 3 && launch(exec) == 3);
  FAILS(cudaGraphInstantiate(&exec, loop, 0), cudaErrorNotSupported);
  FAILS(cudaGraphClone(&clone, loop), cudaErrorNotSupported);

  OK(cudaGraphConditionalHandleCreate(&handle, choice, 2, cudaGraphCondAssignDefault));
  cudaGraph_t* bodies = addConditional(choice, handle, cudaGraphCondTypeSwitch, 3);
  for (int i = 0; i < 3; i++) node = addAppend(bodies[i], nullptr, device, 5 + i);
  exec = instantiate(choice);
  EXPECT_EQ(launch(exec), 7);
  OK(cudaGraphNodeSetEnabled(exec, node, 0));
  EXPECT_EQ(launch(exec), 0);
}

int main() {
  setUp();
  RUN(events);
  RUN(memoryUse);
  RUN(memoryNodes);
  RUN(freedElsewhere);
  RUN(userObjects);
  RUN(conditions);
}
