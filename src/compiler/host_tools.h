// The system's compiler, linker and archiver. Each function returns whether the tool succeeded; the tool
// prints its own errors.
#pragma once

#include <filesystem>

#include "compiler/options.h"

namespace heddle::compiler {

// How clang's command line starts: it says where clang's own headers and the C++ library's are.
Words clangCommand(const Options& options);

// The macros and header folders that all sources get, whatever their language.
Words toolkitMacros(const Options& options);
Words toolkitIncludeFlags();
Words userIncludeFlags(const Options& options);

// An MPI wrapper given as -ccbin brings header folders, which CUDA sources need too.
void addWrapperHeaders(Options& options);

// Asks the chosen device for its architecture, if -arch=native was given.
void addNativeTarget(Options& options);

// Compiles or preprocesses a .c or .cpp file. Unless empty, `rule` receives the make rule for `ruleTarget`.
bool compileHostSource(const Options& options, const Input& source, const std::string& output,
                       const std::string& rule, const std::string& ruleTarget);

// `inputs` holds objects, libraries and linker flags.
bool linkProgram(const Options& options, const Words& inputs, const std::string& output);
bool linkObject(const Options& options, const Words& objects, const std::string& output);
bool writeArchive(const Options& options, const Words& objects, const std::string& output);

// What -v prints. Build systems read it.
void showSettings(const Options& options);
void showStep(const Options& options, const Words& command);

}  // namespace heddle::compiler
