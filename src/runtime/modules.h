// The device code that a program's objects register at start-up. A module is loaded into a context when one
// of its symbols is first used there.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/entry.h"

namespace heddle::runtime {

struct Symbol;

// Calls in progress share in it, since another thread may exit, which unregisters it.
struct Module : std::enable_shared_from_this<Module> {
  struct Instance {
    CUmodule handle = nullptr;
    std::optional<Failure> failure;  // kept, so that code that cannot load is compiled only once
  };

  std::vector<const void*> containers;  // more than one for separately compiled code
  std::list<Symbol> symbols;
  std::vector<Symbol*> textures;  // those of `symbols` that are texture references

  std::mutex mutex;                                  // guards the instances, its symbols' too
  std::map<unsigned long long, Instance> instances;  // by context id
};

// A kernel, variable or reference, known to the program by the address of a stand-in on the host.
struct Symbol {
  enum class Kind { Kernel, Variable, Texture, Surface };

  struct TextureBinding {
    cudaChannelFormatDesc format;
    bool linearMemory = false;
    size_t offset = 0;
    textureReference settings;  // as the driver has them
  };

  // Holds the member for the symbol's kind. That of a reference is null if no kernel uses it.
  struct Instance {
    CUfunction function = nullptr;
    CUdeviceptr address = 0;
    size_t bytes = 0;
    CUtexref texture = nullptr;
    CUsurfref surface = nullptr;
    std::optional<TextureBinding> binding;
  };

  Kind kind;
  Module* module;
  const void* host;
  const char* name;
  bool readsNormalized = false;  // a texture with cudaReadModeNormalizedFloat
  std::map<unsigned long long, Instance> instances;
};

// Null if no symbol of that kind has that address.
std::shared_ptr<Symbol> findSymbol(const void* host, Symbol::Kind kind);

// Also takes a string literal that holds the symbol's name, as CUDA did before version 5, and warns of that.
std::shared_ptr<Symbol> findSymbolOrName(const void* hostOrName, Symbol::Kind kind);

// In the current context. The caller holds the module's mutex.
Symbol::Instance& instanceOf(Symbol& symbol);

struct Kernel {
  CUfunction function;
  std::shared_ptr<Symbol> symbol;  // null for a kernel of a library that the program loaded itself
};

// `func` is a __global__ function's address, a cudaKernel_t or a cudaFunction_t.
Kernel findKernel(const void* func);

// The __global__ function that `function` was loaded from, or else `function` itself.
const void* hostAddressOf(CUfunction function);

struct Variable {
  char* address;
  size_t bytes;
};

Variable findVariable(const void* symbol);

// The address of `count` bytes at `offset` in a variable, which must hold them.
void* variableRange(const void* symbol, size_t offset, size_t count);

std::string demangled(const char* name);

void forgetModulesIn(unsigned long long context);

}  // namespace heddle::runtime
