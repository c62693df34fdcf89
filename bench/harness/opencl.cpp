#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <stdexcept>
#include <string>

#include "device.h"

namespace bench::device {
namespace {

void check(cl_int status, const char* action) {
  if (status != CL_SUCCESS)
    throw std::runtime_error("OpenCL error " + std::to_string(status) + " on trying to " + action);
}

struct Queue {
  Queue() {
    cl_platform_id platform;
    check(clGetPlatformIDs(1, &platform, nullptr), "find a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr), "find a CPU device");
    cl_int status;
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    check(status, "create a context");
    commands = clCreateCommandQueueWithProperties(context, device, nullptr, &status);
    check(status, "create a queue");
  }

  cl_device_id device;
  cl_context context;
  cl_command_queue commands;
};

const Queue& queue() {
  static const Queue instance;
  return instance;
}

cl_kernel kernel;
size_t globalSize[2], localSize[2];

std::string buildLog(cl_program program) {
  size_t bytes = 0;
  clGetProgramBuildInfo(program, queue().device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &bytes);
  std::string log(bytes, '\0');
  clGetProgramBuildInfo(program, queue().device, CL_PROGRAM_BUILD_LOG, bytes, log.data(), nullptr);
  return log;
}

}  // namespace

void* allocate(size_t bytes) {
  cl_int status;
  cl_mem buffer = clCreateBuffer(queue().context, CL_MEM_READ_WRITE, bytes, nullptr, &status);
  check(status, "create a buffer");
  return buffer;
}

void upload(void* to, const void* from, size_t bytes) {
  auto buffer = static_cast<cl_mem>(to);
  check(clEnqueueWriteBuffer(queue().commands, buffer, CL_TRUE, 0, bytes, from, 0, nullptr, nullptr),
        "write");
}

void download(void* to, void* from, size_t bytes) {
  auto buffer = static_cast<cl_mem>(from);
  check(clEnqueueReadBuffer(queue().commands, buffer, CL_TRUE, 0, bytes, to, 0, nullptr, nullptr), "read");
}

void prepare(const Work& work, const std::vector<Argument>& arguments) {
  Launch launch = work.launch;
  cl_int status;
  cl_program program = clCreateProgramWithSource(queue().context, 1, &launch.openCl, nullptr, &status);
  check(status, "create a program");
  if (clBuildProgram(program, 1, &queue().device, "-cl-std=CL3.0", nullptr, nullptr) != CL_SUCCESS)
    throw std::runtime_error(buildLog(program));
  check(clCreateKernelsInProgram(program, 1, &kernel, nullptr), "create the kernel");
  for (size_t i = 0; i < arguments.size(); i++)
    check(clSetKernelArg(kernel, i, arguments[i].bytes, arguments[i].value), "set an argument");
  localSize[0] = launch.block.x;
  localSize[1] = launch.block.y;
  globalSize[0] = localSize[0] * launch.grid.x;
  globalSize[1] = localSize[1] * launch.grid.y;
}

void launchAndWait() {
  check(clEnqueueNDRangeKernel(queue().commands, kernel, 2, nullptr, globalSize, localSize, 0, nullptr,
                               nullptr),
        "launch");
  check(clFinish(queue().commands), "finish");
}

double secondsBetweenEvents() { throw std::runtime_error("--events is for CUDA"); }

}  // namespace bench::device
