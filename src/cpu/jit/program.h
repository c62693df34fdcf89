// A loaded PTX program, whose kernels are compiled when first launched. Thread-safe.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cpu/abi/dim3.h"

namespace heddle::ptx {
struct Function;
}

namespace heddle::cpu {

struct KernelCode;

struct KernelInfo {
  struct Parameter {
    uint32_t offset, size;
  };

  std::string name;
  std::vector<Parameter> parameters;
  uint32_t parameterBytes = 0;
  uint32_t staticSharedBytes = 0;
  uint32_t localBytes = 0;
  uint32_t maxThreads = 0;        // from .maxntid; zero if absent
  uint32_t maxRegisters = 0;      // from .maxnreg; zero if absent
  Dim3 requiredBlock{0, 0, 0};    // from .reqntid
  Dim3 requiredCluster{0, 0, 0};  // from .reqnctapercluster
  uint32_t architecture = 0;      // 75 for `.target sm_75`
  uint64_t address = 0;           // the value that device code gets by taking the kernel's address
  const ptx::Function* function = nullptr;
  std::string sourceName;  // as the user wrote it
};

// A variable's place in the program's data segment. References hold a Texture.
struct VariableInfo {
  enum class Kind { Global, Managed, Constant, TextureReference, SurfaceReference };

  std::string name;
  Kind kind;
  uint64_t offset, size;
};

class Program {
 public:
  // Parses and links the units. Throws an Error, with the line, for anything that is not valid PTX.
  explicit Program(std::span<const std::string_view> units);
  ~Program();

  const std::vector<KernelInfo>& kernels() const;
  const std::vector<VariableInfo>& variables() const;

  // The caller owns the data segment: zeroed, aligned to a page, one for each loaded copy.
  uint64_t dataBytes() const;
  void initializeData(std::byte* data) const;

  // Machine code for a kernel and block shape, valid while the program lives. Throws an Error that names
  // the instruction and its line if the kernel uses something that the CPU device lacks.
  const KernelCode& code(size_t kernel, Dim3 block, bool clustered);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace heddle::cpu
