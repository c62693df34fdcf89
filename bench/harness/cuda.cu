#include "device.h"
#include "events.h"

namespace bench::device {
namespace {

const Work* prepared;
std::vector<void*> values;

dim3 toDim3(Extent extent) { return dim3(extent.x, extent.y); }

void launch() {
  const Launch& shape = prepared->launch;
  CHECK(
      cudaLaunchKernel(prepared->kernel, toDim3(shape.grid), toDim3(shape.block), values.data(), 0, nullptr));
}

}  // namespace

void* allocate(size_t bytes) {
  void* memory;
  CHECK(cudaMalloc(&memory, bytes));
  return memory;
}

void upload(void* to, const void* from, size_t bytes) {
  CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice));
}

void download(void* to, void* from, size_t bytes) {
  CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost));
}

void prepare(const Work& work, const std::vector<Argument>& arguments) {
  prepared = &work;
  for (const Argument& argument : arguments) values.push_back(argument.value);
}

void launchAndWait() {
  launch();
  CHECK(cudaDeviceSynchronize());
}

double secondsBetweenEvents() { return 1e-6 * microseconds(launch); }

}  // namespace bench::device
