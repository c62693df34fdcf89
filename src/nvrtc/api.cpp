// NVRTC's entry points.

#include <heddle/version.h>
#include <nvrtc.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <optional>

#include "compiler/targets.h"
#include "nvrtc/compilation.h"
#include "support/error.h"
#include "support/log.h"
#include "support/settings.h"

struct _nvrtcProgram {
  heddle::nvrtc::Source source;
  std::optional<heddle::nvrtc::Compilation> compilation;
};

namespace {

using Failure = heddle::ApiError<nvrtcResult>;

struct Programs {
  std::mutex mutex;
  std::map<nvrtcProgram, std::shared_ptr<_nvrtcProgram>> live;
};

// Never destroyed, since static destructors may still call.
Programs& programs() {
  static auto* instance = new Programs;
  return *instance;
}

std::shared_ptr<_nvrtcProgram> resolve(nvrtcProgram handle) {
  std::lock_guard lock(programs().mutex);
  auto found = programs().live.find(handle);
  if (found == programs().live.end()) throw Failure(NVRTC_ERROR_INVALID_PROGRAM, "there is no such program");
  return found->second;
}

template <class T>
T* required(T* pointer) {
  if (!pointer) throw Failure(NVRTC_ERROR_INVALID_INPUT, "a required pointer is null");
  return pointer;
}

std::span<const char* const> strings(int count, const char* const* list) {
  if (count < 0) throw Failure(NVRTC_ERROR_INVALID_INPUT, "a count is negative");
  if (count == 0) return {};
  std::span<const char* const> all(required(list), count);
  for (const char* text : all) required(text);
  return all;
}

template <class Body>
nvrtcResult entry(Body body) {
  try {
    body();
    return NVRTC_SUCCESS;
  } catch (const Failure& failure) {
    heddle::log(heddle::Log::Api, heddle::format("NVRTC: {}", failure.what()));
    return failure.status();
  } catch (const std::bad_alloc&) {
    return NVRTC_ERROR_OUT_OF_MEMORY;
  } catch (const std::exception& error) {
    heddle::log(heddle::Log::Problems, heddle::format("NVRTC: {}", error.what()));
    return NVRTC_ERROR_INTERNAL_ERROR;
  }
}

enum class Product { Log, Ptx, Cubin, Absent };

std::string bytesOf(nvrtcProgram handle, Product product) {
  auto program = resolve(handle);
  const auto& compilation = program->compilation;
  if (product == Product::Log) return (compilation ? compilation->log : "") + '\0';
  if (product == Product::Ptx) return (compilation ? compilation->ptx : "") + '\0';
  if (product == Product::Cubin && compilation && compilation->forRealArchitecture)
    return compilation->ptx + '\0';
  return {};
}

nvrtcResult getSize(nvrtcProgram handle, Product product, size_t* size) {
  return entry([&] { *required(size) = bytesOf(handle, product).size(); });
}

nvrtcResult getBytes(nvrtcProgram handle, Product product, char* buffer) {
  return entry([&] {
    std::string bytes = bytesOf(handle, product);
    if (!bytes.empty()) std::ranges::copy(bytes, required(buffer));
  });
}

}  // namespace

const char* nvrtcGetErrorString(nvrtcResult result) {
#define HEDDLE_NAME(name) \
  case name: return #name
  switch (result) {
    HEDDLE_NAME(NVRTC_SUCCESS);
    HEDDLE_NAME(NVRTC_ERROR_OUT_OF_MEMORY);
    HEDDLE_NAME(NVRTC_ERROR_PROGRAM_CREATION_FAILURE);
    HEDDLE_NAME(NVRTC_ERROR_INVALID_INPUT);
    HEDDLE_NAME(NVRTC_ERROR_INVALID_PROGRAM);
    HEDDLE_NAME(NVRTC_ERROR_INVALID_OPTION);
    HEDDLE_NAME(NVRTC_ERROR_COMPILATION);
    HEDDLE_NAME(NVRTC_ERROR_BUILTIN_OPERATION_FAILURE);
    HEDDLE_NAME(NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
    HEDDLE_NAME(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
    HEDDLE_NAME(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
    HEDDLE_NAME(NVRTC_ERROR_INTERNAL_ERROR);
    HEDDLE_NAME(NVRTC_ERROR_TIME_FILE_WRITE_FAILED);
    HEDDLE_NAME(NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED);
    HEDDLE_NAME(NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED);
    HEDDLE_NAME(NVRTC_ERROR_PCH_CREATE);
    HEDDLE_NAME(NVRTC_ERROR_CANCELLED);
    HEDDLE_NAME(NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED);
  }
#undef HEDDLE_NAME
  return "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  return entry([&] {
    const uint32_t version = heddle::cudaVersionSetting().value_or(HEDDLE_CUDA_VERSION);
    *required(major) = version / 1000;
    *required(minor) = version % 1000 / 10;
  });
}

nvrtcResult nvrtcGetNumSupportedArchs(int* numArchs) {
  return entry([&] { *required(numArchs) = heddle::compiler::supportedArchitectures().size(); });
}

nvrtcResult nvrtcGetSupportedArchs(int* supportedArchs) {
  return entry(
      [&] { std::ranges::copy(heddle::compiler::supportedArchitectures(), required(supportedArchs)); });
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* prog, const char* src, const char* name, int numHeaders,
                               const char* const* headers, const char* const* includeNames) {
  return entry([&] {
    if (!prog) throw Failure(NVRTC_ERROR_INVALID_PROGRAM, "there is nowhere to put the program");
    auto program = std::make_shared<_nvrtcProgram>();
    program->source = {name && *name ? name : "default_program", required(src)};
    auto texts = strings(numHeaders, headers);
    auto names = strings(numHeaders, includeNames);
    for (size_t i = 0; i < names.size(); ++i) program->source.headers.emplace(names[i], texts[i]);
    std::lock_guard lock(programs().mutex);
    programs().live[program.get()] = program;
    *prog = program.get();
  });
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* prog) {
  return entry([&] {
    auto program = resolve(prog ? *prog : nullptr);
    std::lock_guard lock(programs().mutex);
    programs().live.erase(program.get());
    *prog = nullptr;
  });
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram prog, int numOptions, const char* const* options) {
  return entry([&] {
    auto program = resolve(prog);
    program->compilation = heddle::nvrtc::compile(program->source, strings(numOptions, options));
    if (program->compilation->status)
      throw Failure(program->compilation->status, "{}", program->compilation->log);
  });
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram prog, const char* name_expression) {
  return entry([&] {
    auto program = resolve(prog);
    if (program->compilation)
      throw Failure(NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION, "the program is compiled already");
    program->source.nameExpressions.emplace_back(required(name_expression));
  });
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram prog, const char* name_expression, const char** lowered_name) {
  return entry([&] {
    auto program = resolve(prog);
    if (!program->compilation)
      throw Failure(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION, "the program is not compiled yet");
    auto found = program->compilation->loweredNames.find(required(name_expression));
    if (found == program->compilation->loweredNames.end())
      throw Failure(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID, "'{}' was not added before compiling",
                    name_expression);
    *required(lowered_name) = found->second.c_str();
  });
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram prog, size_t* logSizeRet) {
  return getSize(prog, Product::Log, logSizeRet);
}
nvrtcResult nvrtcGetProgramLog(nvrtcProgram prog, char* log) { return getBytes(prog, Product::Log, log); }
nvrtcResult nvrtcGetPTXSize(nvrtcProgram prog, size_t* ptxSizeRet) {
  return getSize(prog, Product::Ptx, ptxSizeRet);
}
nvrtcResult nvrtcGetPTX(nvrtcProgram prog, char* ptx) { return getBytes(prog, Product::Ptx, ptx); }
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram prog, size_t* cubinSizeRet) {
  return getSize(prog, Product::Cubin, cubinSizeRet);
}
nvrtcResult nvrtcGetCUBIN(nvrtcProgram prog, char* cubin) { return getBytes(prog, Product::Cubin, cubin); }
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram prog, size_t* LTOIRSizeRet) {
  return getSize(prog, Product::Absent, LTOIRSizeRet);
}
nvrtcResult nvrtcGetLTOIR(nvrtcProgram prog, char* LTOIR) { return getBytes(prog, Product::Absent, LTOIR); }
nvrtcResult nvrtcGetOptiXIRSize(nvrtcProgram prog, size_t* optixirSizeRet) {
  return getSize(prog, Product::Absent, optixirSizeRet);
}
nvrtcResult nvrtcGetOptiXIR(nvrtcProgram prog, char* optixir) {
  return getBytes(prog, Product::Absent, optixir);
}
