#include "compiler/build.h"

#include <algorithm>

#include <cstring>
#include <deque>

#include "compiler/cuda_source.h"
#include "compiler/host_tools.h"
#include "compiler/job.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/files.h"
#include "support/make_rule.h"
#include "support/process.h"
#include "support/scratch_folder.h"

namespace heddle::compiler {
namespace {

namespace fs = std::filesystem;

struct Step {
  const Input& source;
  fs::path scratch;
  std::string output;
  std::string ruleTarget;

  fs::path rule() const { return scratch / "rule"; }
};

bool combinesSources(Goal goal) {
  return goal == Goal::Program || goal == Goal::Run || goal == Goal::Archive || goal == Goal::DeviceLink;
}

bool printsText(Goal goal) { return goal == Goal::Preprocess || goal == Goal::Dependencies; }

const char* extensionFor(Goal goal) {
  switch (goal) {
    case Goal::HostSource: return ".cu.cpp.ii";
    case Goal::Ptx: return ".ptx";
    case Goal::Cubin: return ".cubin";
    case Goal::Fatbin: return ".fatbin";
    default: return ".o";
  }
}

std::string outputPath(const Options& options, const fs::path& usualName) {
  return options.output.empty() ? (options.outputFolder / usualName).string() : options.output;
}

std::string combinedOutput(const Options& options) {
  if (options.goal == Goal::DeviceLink) return outputPath(options, "a_dlink.o");
  return outputPath(options, options.goal == Goal::Archive ? "a.a" : "a.out");
}

void refuseToOverwriteSource(const Options& options, const std::string& output) {
  std::error_code ignored;
  for (const Input& input : options.inputs)
    if (input.language && fs::equivalent(input.name, output, ignored))
      throw Error("the output would overwrite the source file {}", input.name);
}

// A pipe can be read only once, so it is left to the compiler.
void checkEncoding(const std::string& source) {
  std::error_code ignored;
  if (fs::is_regular_file(source, ignored)) refuseWideText(source, readFile(source, kWideTextSample));
}

std::vector<Step> planSteps(const Options& options, const fs::path& scratch) {
  std::vector<Step> steps;
  for (const Input& input : options.inputs) {
    if (!input.language) continue;
    Step step{input, scratch / std::to_string(steps.size())};
    fs::create_directory(step.scratch);
    fs::path name = fs::path(input.name).filename().replace_extension(extensionFor(options.goal));
    bool temporary = combinesSources(options.goal) || printsText(options.goal);
    step.output = temporary ? (step.scratch / name).string() : outputPath(options, name);
    step.ruleTarget = options.dependencyTarget;
    if (step.ruleTarget.empty())
      step.ruleTarget = escapeForMake(combinesSources(options.goal) ? combinedOutput(options)
                                      : temporary                   ? (options.outputFolder / name).string()
                                                                    : step.output);
    if (input.language != Language::Cuda && name.extension() != ".o")
      throw Error("{} is not CUDA source, so it has no device code; if it is, add -x cu", input.name);
    refuseToOverwriteSource(options, step.output);
    checkEncoding(input.name);
    steps.push_back(step);
  }
  if (combinesSources(options.goal)) return steps;
  if (steps.empty()) throw Error("there is no source file to compile");
  if (steps.size() > 1 && !options.output.empty() && !printsText(options.goal))
    throw Error("-o names one file, and there are {} sources to compile separately", steps.size());
  return steps;
}

bool compile(const Options& options, const Step& step) {
  if (step.source.language != Language::Cuda)
    return compileHostSource(options, step.source, step.output,
                             options.writeDependencies ? step.rule() : fs::path(), step.ruleTarget);
  auto headers = compileCudaSource(options, step.source.name, step.output, step.scratch);
  if (headers && options.writeDependencies)
    writeFile(step.rule(), writeMakeRule(step.ruleTarget, *headers, options.phonyDependencies));
  return headers.has_value();
}

bool compileAll(const Options& options, const std::vector<Step>& steps) {
  std::deque<Job> running;
  bool succeeded = true;
  for (size_t next = 0; !running.empty() || (succeeded && next < steps.size());) {
    if (succeeded && next < steps.size() && running.size() < options.threads) {
      const Step& step = steps[next++];
      running.emplace_back("the compilation of " + step.source.name, [&] { return compile(options, step); });
    } else {
      succeeded &= running.front().wait();
      running.pop_front();
    }
  }
  return succeeded;
}

void emit(const std::string& path, const std::string& text) {
  if (path.empty() || path == "-")
    writeStandardOutput(text);
  else
    writeFile(path, text);
}

void emitText(const Options& options, const std::vector<Step>& steps) {
  std::string preprocessed;
  std::string rules;
  bool oneRuleFile = !options.dependencyFile.empty() || options.goal == Goal::Dependencies;
  for (const Step& step : steps) {
    if (options.goal == Goal::Preprocess) preprocessed += readFile(step.output);
    if (!options.writeDependencies) continue;
    std::string rule = readFile(step.rule());
    if (!options.optionFiles.empty()) rule += writeMakeRule(step.ruleTarget, options.optionFiles, false);
    rules += rule;
    fs::path beside = step.output.starts_with(step.scratch.string()) ? fs::path(step.output).filename()
                                                                     : fs::path(step.output);
    if (!oneRuleFile) writeFile(beside.replace_extension(".d"), rule);
  }
  if (options.goal == Goal::Preprocess) emit(options.output, preprocessed);
  if (options.writeDependencies && oneRuleFile)
    emit(options.dependencyFile.empty() ? options.output : options.dependencyFile, rules);
}

bool combine(const Options& options, const std::vector<Step>& steps) {
  Words inputs;
  Words objects;
  auto step = steps.begin();
  for (const Input& input : options.inputs) {
    inputs.push_back(input.language ? step++->output : input.name);
    if (!input.isFlag) objects.push_back(inputs.back());
  }
  std::string output = combinedOutput(options);
  // The host's linker gathers relocatable device code (see host_module.h), which leaves this step nothing.
  if (options.goal == Goal::DeviceLink) return linkObject(options, {}, output);
  if (options.goal == Goal::Archive) return writeArchive(options, objects, output);
  return options.partialLink ? linkObject(options, objects, output) : linkProgram(options, inputs, output);
}

bool makeOutputs(const Options& options) {
  ScratchFolder scratch;
  std::vector<Step> steps = planSteps(options, scratch.path());
  if (!compileAll(options, steps)) return false;
  if (!options.dryRun) emitText(options, steps);
  return !combinesSources(options.goal) || combine(options, steps);
}

}  // namespace

int build(const Options& options) {
  showSettings(options);
  if (std::ranges::all_of(options.inputs, &Input::isFlag) && options.goal != Goal::DeviceLink)
    throw Error("no input files; see --help");
  refuseToOverwriteSource(options, options.output);
  refuseToOverwriteSource(options, options.dependencyFile);
  if (!makeOutputs(options)) return 1;
  if (options.goal != Goal::Run || options.dryRun) return 0;
  Words command = {fs::absolute(combinedOutput(options))};
  append(command, options.runArguments);
  Ending ending = superviseProgram(command, {});
  if (ending.kind == Ending::Kind::Exited) return ending.code;
  throw Error("{} ended abnormally: {}", command[0], ::strsignal(ending.code));
}

}  // namespace heddle::compiler
