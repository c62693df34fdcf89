// What an nvcc command line asks for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/targets.h"

namespace heddle::compiler {

using Words = std::vector<std::string>;

inline void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

enum class Goal {
  Program,
  Run,
  Object,
  HostSource,
  Archive,
  DeviceLink,
  Ptx,
  Cubin,
  Fatbin,
  Preprocess,
  Dependencies,

  Version,
  Help,
  ListArchitectures,
  ListCodes,
};

enum class Language { Cuda, C, Cxx };

// A source file, or anything that the linker takes. Their order matters to it.
struct Input {
  std::string name;
  std::optional<Language> language;  // none for objects, archives and linker flags
  bool isFlag = false;
};

struct Options {
  Goal goal = Goal::Program;
  std::vector<Input> inputs;
  std::optional<Language> language;
  std::string output;
  std::string outputFolder;
  Words optionFiles;

  Words macros;  // as -DNAME=VALUE and -UNAME
  Words includeFolders;
  Words systemIncludeFolders;
  Words forcedIncludes;
  std::string standard;
  uint32_t cudaVersion = 0;  // 13000 for 13.0

  bool writeDependencies = false;
  bool systemDependencies = true;
  bool phonyDependencies = false;
  std::string dependencyFile;
  std::string dependencyTarget;
  std::string linkDependencyFile;

  std::string hostCompiler;
  std::string archiver = "ar";
  Words hostFlags;      // for all host code, and for the link
  Words languageFlags;  // for all code, on both sides
  Words archiverFlags;
  Words libraryFolders;
  bool linkRuntime = true;
  bool shared = false;
  bool partialLink = false;
  Words runArguments;

  std::vector<Target> targets;  // as listed
  bool nativeTarget = false;    // and the device's own: see addNativeTarget()
  bool relocatable = false;
  bool deviceDebug = false;
  bool optimizeDeviceDebug = false;
  bool checkable = false;
  bool fastMath = false;
  std::optional<bool> flushDenormals;  // these three follow fastMath unless set
  std::optional<bool> preciseDivision;
  std::optional<bool> preciseSquareRoot;
  bool fuseMultiplyAdd = true;
  bool perThreadStream = false;
  bool keepDeviceFunctions = false;
  uint32_t maxRegisters = 0;
  bool runtimeCompilation = false;  // NVRTC's dialect: no host side and no system headers

  bool shipPrelude = false;  // store it in the toolkit, not in the cache
  bool verbose = false;
  bool dryRun = false;
  bool keep = false;
  std::string keepFolder;
  uint32_t threads = 1;
};

}  // namespace heddle::compiler
