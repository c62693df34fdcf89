// Everything that compiled code calls, by name.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace heddle::cpu {

struct RuntimeFunction {
  template <class Function>
  RuntimeFunction(std::string_view functionName, Function* function, bool isSystem = false)
      : name(functionName), address(reinterpret_cast<void*>(function)), system(isSystem) {}

  std::string_view name;
  void* address;
  // PTX may declare it .extern and call it. It takes (BlockState*, thread, the PTX parameters...).
  bool system;
};

std::span<const RuntimeFunction> runtimeFunctions();
bool isSystemFunction(std::string_view name);

// The parts of that list.
std::vector<RuntimeFunction> bulkCopyFunctions();
std::vector<RuntimeFunction> collectiveFunctions();
std::vector<RuntimeFunction> deviceRuntimeFunctions();
std::vector<RuntimeFunction> laneFunctions();
std::vector<RuntimeFunction> matrixFunctions();
std::vector<RuntimeFunction> probeFunctions();
std::vector<RuntimeFunction> samplerFunctions();
std::vector<RuntimeFunction> warpgroupFunctions();

}  // namespace heddle::cpu
