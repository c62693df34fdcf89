// A graph's nodes and edges: listed, removed, nested, drawn and instantiated.
#include <fstream>
#include <string>

#include "graphs.h"

size_t dependencyCount(cudaGraphNode_t node) {
  size_t count = 99;
  OK(cudaGraphNodeGetDependencies(node, nullptr, nullptr, &count));
  return count;
}

void edges() {
  cudaGraph_t graph = newGraph(), other = newGraph();
  cudaGraphNode_t one = addAppend(graph, nullptr, device, 1), two = addAppend(graph, one, device, 2), join;
  cudaGraphNode_t both[] = {one, two}, twice[] = {one, one}, found[3] = {one, one, one};
  FAILS(cudaGraphAddEmptyNode(&join, graph, twice, 2), cudaErrorInvalidValue);
  FAILS(cudaGraphAddEmptyNode(&join, other, both, 2), cudaErrorInvalidValue);
  FAILS(cudaGraphAddEmptyNode(&join, graph, nullptr, 2), cudaErrorInvalidValue);
  OK(cudaGraphAddEmptyNode(&join, graph, both, 2));
  cudaGraphNodeType type;
  OK(cudaGraphNodeGetType(join, &type));
  EXPECT_EQ(type, cudaGraphNodeTypeEmpty);
  FAILS(cudaGraphNodeGetType(nullptr, &type), cudaErrorInvalidValue);
  size_t count = 3;
  OK(cudaGraphNodeGetDependencies(join, found, nullptr, &count));
  EXPECT(count == 2 && found[0] == one && found[1] == two && !found[2]);
  count = 0;
  FAILS(cudaGraphNodeGetDependencies(join, found, nullptr, &count), cudaErrorInvalidValue);
  count = 0;
  FAILS(cudaGraphGetNodes(graph, found, &count), cudaErrorInvalidValue);
  count = 0;
  FAILS(cudaGraphGetRootNodes(graph, found, &count), cudaErrorInvalidValue);
  count = 0;
  FAILS(cudaGraphGetEdges(graph, found, found, nullptr, &count), cudaErrorInvalidValue);

  FAILS(cudaGraphRemoveDependencies(graph, &two, &one, nullptr, 1), cudaErrorInvalidValue);
  FAILS(cudaGraphRemoveDependencies(other, &one, &two, nullptr, 1), cudaErrorInvalidValue);
  OK(cudaGraphRemoveDependencies(graph, nullptr, nullptr, nullptr, 0));
  OK(cudaGraphRemoveDependencies(graph, &one, &two, nullptr, 1));
  OK(cudaGraphAddDependencies(graph, &two, &one, nullptr, 1));
  cudaGraphExec_t before = instantiate(graph);
  OK(cudaGraphDestroyNode(two));
  EXPECT(dependencyCount(one) == 0 && dependencyCount(join) == 1);
  EXPECT(launch(before) == 21 && launch(instantiate(graph)) == 1);
}

// The edges before a bad one count.
void edgeLists() {
  cudaGraph_t graph = newGraph();
  cudaGraphNode_t a = addAppend(graph, nullptr, device, 1), b = addAppend(graph, a, device, 2),
                  c = addAppend(graph, nullptr, device, 3);
  cudaGraphNode_t from[] = {a, a}, to[] = {c, b}, reversed[] = {b, c};
  FAILS(cudaGraphAddDependencies(graph, from, to, nullptr, 2), cudaErrorInvalidValue);
  EXPECT_EQ(dependencyCount(c), 1);
  OK(cudaGraphRemoveDependencies(graph, &a, &c, nullptr, 1));
  FAILS(cudaGraphRemoveDependencies(graph, from, reversed, nullptr, 2), cudaErrorInvalidValue);
  EXPECT_EQ(dependencyCount(b), 0);
}

void edgeData() {
  cudaGraph_t graph = newGraph();
  cudaGraphNode_t one = addAppend(graph, nullptr, device, 1), two = addAppend(graph, nullptr, device, 2),
                  empty, found, to;
  OK(cudaGraphAddEmptyNode(&empty, graph, nullptr, 0));
  cudaGraphEdgeData early = {cudaGraphKernelNodePortProgrammatic, 0, cudaGraphDependencyTypeProgrammatic},
                    seen = {}, badPort = {9}, badTarget = {0, 1}, badType = {0, 0, 9},
                    reserved = {0, 0, 0, {1}}, onlyPort = {early.from_port}, onlyType = {0, 0, early.type};
  FAILS(cudaGraphAddDependencies(graph, &empty, &two, &early, 1), cudaErrorInvalidValue);
  FAILS(cudaGraphAddDependencies(graph, &one, &empty, &early, 1), cudaErrorInvalidValue);
  for (cudaGraphEdgeData bad : {badPort, badTarget, badType, reserved, onlyPort, onlyType})
    FAILS(cudaGraphAddDependencies(graph, &one, &two, &bad, 1), cudaErrorInvalidValue);
  OK(cudaGraphAddDependencies(graph, &one, &two, &early, 1));
  size_t count = 1;
  OK(cudaGraphNodeGetDependencies(two, &found, &seen, &count));
  EXPECT(found == one && seen.from_port == early.from_port && seen.type == early.type);
  EXPECT_EQ(dependencyCount(two), 1);
  FAILS(cudaGraphNodeGetDependencies(two, &found, nullptr, &count), cudaErrorLossyQuery);
  FAILS(cudaGraphNodeGetDependentNodes(one, &found, nullptr, &count), cudaErrorLossyQuery);
  FAILS(cudaGraphGetEdges(graph, &found, &to, nullptr, &count), cudaErrorLossyQuery);
  FAILS(cudaGraphNodeGetDependencies(two, nullptr, &seen, &count), cudaErrorInvalidValue);
  OK(cudaGraphRemoveDependencies(graph, &one, &two, &early, 1));
}

void children() {
  cudaGraph_t graph = newGraph(), child = newGraph(), embedded;
  cudaGraphNode_t original = addAppend(child, nullptr, device, 1), node, inner;
  OK(cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, child));
  FAILS(cudaGraphChildGraphNodeGetGraph(original, &embedded), cudaErrorInvalidValue);
  OK(cudaGraphChildGraphNodeGetGraph(node, &embedded));
  OK(cudaGraphNodeFindInClone(&inner, original, embedded));
  cudaGraphNode_t added = addAppend(embedded, inner, device, 2);
  cudaGraphExec_t exec = instantiate(graph);
  EXPECT(launch(exec) == 12 && launch(instantiate(child)) == 1);
  cudaGraphExec_t refused;
  FAILS(cudaGraphInstantiate(&refused, embedded, 0), cudaErrorNotSupported);

  // The executable graph knows the embedded graph's nodes too.
  int digit = 5;
  void* arguments[] = {&device, &digit};
  cudaKernelNodeParams five = {(void*)append, dim3(1), dim3(1), 0, arguments};
  OK(cudaGraphExecKernelNodeSetParams(exec, added, &five));
  EXPECT_EQ(launch(exec), 15);
  OK(cudaGraphNodeSetEnabled(exec, inner, 0));
  EXPECT_EQ(launch(exec), 5);

  cudaGraph_t next = newGraph();
  cudaGraphNode_t three = addAppend(next, nullptr, device, 3);
  FAILS(cudaGraphExecChildGraphNodeSetParams(exec, node, next), cudaErrorGraphExecUpdateFailure);
  addAppend(next, three, device, 4);
  OK(cudaGraphExecChildGraphNodeSetParams(exec, node, next));
  EXPECT_EQ(launch(exec), 4);
  OK(cudaGraphNodeSetEnabled(exec, inner, 1));
  EXPECT_EQ(launch(exec), 34);
  OK(cudaGraphNodeSetEnabled(exec, inner, 0));
  cudaGraphExecUpdateResultInfo info;
  OK(cudaGraphExecUpdate(exec, graph, &info));
  EXPECT_EQ(launch(exec), 2);

  cudaGraphNodeParams general = {cudaGraphNodeTypeGraph};
  general.graph.graph = next;
  OK(cudaGraphNodeSetParams(node, &general));
  EXPECT_EQ(launch(instantiate(graph)), 34);
}

void drawing() {
  cudaGraph_t graph = newGraph();
  addAppend(graph, addAppend(graph, nullptr, device, 1), device, 2);
  OK(cudaGraphDebugDotPrint(graph, "graph.dot", cudaGraphDebugDotFlagsVerbose));
  std::string text;
  std::getline(std::ifstream("graph.dot"), text, '\0');
  EXPECT(text.find("digraph") == 0 && text.find("append") != text.npos && text.find(" -> ") != text.npos);
  std::remove("graph.dot");
  FAILS(cudaGraphDebugDotPrint(graph, "missing/graph.dot", 0), cudaErrorOperatingSystem);
}

void instantiation() {
  cudaGraph_t graph = newGraph();
  cudaGraphNode_t one = addAppend(graph, nullptr, device, 1), two = addAppend(graph, one, device, 2);
  cudaGraphExec_t exec;
  cudaGraphInstantiateParams parameters = {cudaGraphInstantiateFlagUpload |
                                               cudaGraphInstantiateFlagUseNodePriority |
                                               cudaGraphInstantiateFlagAutoFreeOnLaunch,
                                           stream, one};
  OK(cudaGraphInstantiateWithParams(&exec, graph, &parameters));
  EXPECT(parameters.result_out == cudaGraphInstantiateSuccess && !parameters.errNode_out);
  EXPECT_EQ(launch(exec), 12);
  unsigned long long flags;
  OK(cudaGraphExecGetFlags(exec, &flags));
  EXPECT_EQ(flags, cudaGraphInstantiateFlagAutoFreeOnLaunch);
  FAILS(cudaGraphInstantiateWithFlags(&exec, graph, cudaGraphInstantiateFlagUpload), cudaErrorInvalidValue);
  parameters.flags = 1 << 20;
  FAILS(cudaGraphInstantiateWithParams(&exec, graph, &parameters), cudaErrorInvalidValue);
  EXPECT_EQ(parameters.result_out, cudaGraphInstantiateError);
  parameters.flags = 0;
  OK(cudaGraphAddDependencies(graph, &two, &one, nullptr, 1));
  FAILS(cudaGraphInstantiateWithParams(&exec, graph, &parameters), cudaErrorInvalidValue);
  EXPECT_EQ(parameters.result_out, cudaGraphInstantiateInvalidStructure);
}

int main() {
  setUp();
  RUN(edges);
  RUN(edgeLists);
  RUN(edgeData);
  RUN(children);
  RUN(drawing);
  RUN(instantiation);
}
