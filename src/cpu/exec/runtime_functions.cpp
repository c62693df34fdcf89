#include "cpu/exec/runtime_functions.h"

#include <algorithm>
#include <cstdio>

#include "cpu/exec/faults.h"
#include "cpu/exec/printf.h"

namespace heddle::cpu {
namespace {

Services& services(BlockState* block) { return *Block::of(block).launch().services; }

void suspendLanes(BlockState* block, uint32_t firstThread, uint32_t lanes, const Site* site) {
  Block::of(block).suspend(firstThread, lanes, *site);
}

void pauseThread(BlockState* block, uint32_t thread, const Site* site) {
  Block::of(block).pause(thread, *site);
}

void exitThread(BlockState* block) { Block::of(block).exitThread(); }

void abortKernel(BlockState*, uint32_t thread, Abort reason) {
  failAbort(thread, reason, __builtin_return_address(0));
}

int print(BlockState* block, uint32_t, const char* pattern, const std::byte* arguments) {
  if (!pattern) return -1;
  std::string text;
  int used = formatDeviceText(pattern, arguments, text);
  services(block).print(text);
  return used;
}

void* allocate(BlockState* block, uint32_t, size_t bytes) { return services(block).allocate(bytes); }

void release(BlockState* block, uint32_t, void* pointer) {
  if (pointer) services(block).release(pointer);
}

void deferUpdate(Exchange& exchange, uint32_t lanes, uint32_t variant) {
  Block::of(exchange.block).deferred.add(exchange, lanes, variant);
}

// In a GPU's words, which scripts look for.
void assertionFailed(BlockState* block, uint32_t thread, const char* message, const char* file, uint32_t line,
                     const char* function) {
  Dim3 index = Block::of(block).threadIndex(thread);
  std::fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file,
               line, function, block->index.x, block->index.y, block->index.z, index.x, index.y, index.z,
               message);
  failAssertion(thread, file, line);
}

std::vector<RuntimeFunction> listFunctions() {
  std::vector<RuntimeFunction> all = {
      {"suspend", suspendLanes},  {"pause", pauseThread},       {"exitThread", exitThread},
      {"abort", abortKernel},     {"deferUpdate", deferUpdate}, {"vprintf", print, true},
      {"malloc", allocate, true}, {"free", release, true},      {"__assertfail", assertionFailed, true},
  };
  for (auto part : {bulkCopyFunctions, collectiveFunctions, deviceRuntimeFunctions, laneFunctions,
                    matrixFunctions, probeFunctions, samplerFunctions, warpgroupFunctions})
    std::ranges::copy(part(), std::back_inserter(all));
  return all;
}

}  // namespace

std::span<const RuntimeFunction> runtimeFunctions() {
  static const auto& all = *new auto(listFunctions());
  return all;
}

bool isSystemFunction(std::string_view name) {
  return std::ranges::any_of(runtimeFunctions(),
                             [&](const RuntimeFunction& each) { return each.system && each.name == name; });
}

}  // namespace heddle::cpu
