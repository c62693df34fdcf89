// flags: -lnvrtc -lcuda
// NVRTC: headers from memory, name expressions, a run of the result, and calls that must fail.
#include <cuda.h>
#include <nvrtc.h>

#include <string>

const char* kSource = R"(
#include "lib/factor.h"
#include <cuda_fp16.h>
static __constant__ int hidden;
namespace space {
__constant__ int table[2] = {5, 6};
template <class T, int N>
__global__ void show(T value) {
  int sum = 0;
  for (int term : {1, 2, 3}) sum += term;
  printf("%g %d %g\n", double(scaled(std::move(value)) * N), table[1] + sum + OFFSET + hidden, __half2float(sqrtf(2.25f)));
}
})";

std::string logOf(nvrtcProgram program) {
  size_t size;
  nvrtcGetProgramLogSize(program, &size);
  std::string log(size, '?');
  nvrtcGetProgramLog(program, &log[0]);
  return log;
}

void report(const char* what, nvrtcResult result) { printf("%s: %s\n", what, nvrtcGetErrorString(result)); }

void compileAndRun() {
  const char* names[] = {"lib/factor.h", "lib/up.h"};
  const char* headers[] = {"#include \"lib/up.h\"\ntemplate <class T> T scaled(T v) { return FACTOR * v; }",
                           "#define FACTOR 10"};
  const char* options[] = {"--gpu-architecture=sm_75", "-DOFFSET=100", "-default-device", "--std=c++17"};
  const char* kernel = "space::show<float, 3>";
  const char* lowered;
  nvrtcProgram program;
  nvrtcCreateProgram(&program, kSource, "show.cu", 2, headers, names);
  nvrtcAddNameExpression(program, kernel);
  nvrtcAddNameExpression(program, "&space::table");
  report("name too early", nvrtcGetLoweredName(program, kernel, &lowered));
  nvrtcResult compiled = nvrtcCompileProgram(program, 4, options);
  report("compile", compiled);
  if (compiled) return (void)puts(logOf(program).c_str());
  report("name too late", nvrtcAddNameExpression(program, "other"));
  report("unknown name", nvrtcGetLoweredName(program, "other", &lowered));
  nvrtcGetLoweredName(program, "&space::table", &lowered);
  puts(lowered);

  size_t size;
  nvrtcGetCUBINSize(program, &size);
  std::string cubin(size, '?');
  nvrtcGetCUBIN(program, &cubin[0]);
  CUmodule module;
  CUfunction function;
  cudaFree(0);
  cuModuleLoadData(&module, cubin.data());
  nvrtcGetLoweredName(program, kernel, &lowered);
  cuModuleGetFunction(&function, module, lowered);
  CUdeviceptr hidden = 0;
  cuModuleGetGlobal(&hidden, nullptr, module, "hidden");
  cuMemsetD32(hidden, 1000, 1);
  float value = 0.5f;
  void* arguments[] = {&value};
  cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0);
  cuCtxSynchronize();
  nvrtcDestroyProgram(&program);
  report("destroyed", nvrtcCompileProgram(program, 0, 0));
}

void compileWrongly(const char* option) {
  nvrtcProgram program;
  nvrtcCreateProgram(&program, "\n__global__ void k() { absent(); }", "wrong.cu", 0, 0, 0);
  report(option, nvrtcCompileProgram(program, 1, &option));
  std::string log = logOf(program);
  printf("log names the line: %d\n", log.find("wrong.cu:2") == 0 || log.find("wrong.cu(2)") == 0);
  nvrtcDestroyProgram(&program);
}

int main() {
  compileAndRun();
  compileWrongly("-lineinfo");
  compileWrongly("--no-such-option");
}
