#include "compiler/cuda_source.h"

#include <cstdio>
#include <deque>
#include <set>

#include "compiler/device_module.h"
#include "compiler/host_module.h"
#include "compiler/host_tools.h"
#include "compiler/job.h"
#include "compiler/pass.h"
#include "compiler/ptx_version.h"
#include "support/container.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/files.h"

namespace heddle::compiler {
namespace {

namespace fs = std::filesystem;

// A device pass, running in its own process. It reports through files named after its output.
class DevicePass {
 public:
  explicit DevicePass(const Pass& pass)
      : target(*pass.target),
        output_(pass.output),
        job_(format("the {} pass over {}", target.name(), pass.source), [&] { return run(pass); }) {}

  void wait() {
    result.succeeded = job_.wait();
    Words messages = load("messages");
    for (size_t i = 0; i + 1 < messages.size(); i += 2)
      result.messages.push_back({messages[i], messages[i + 1]});
    result.filesRead = load("files");
    symbols = {load("defined"), load("mergeable"), load("needed")};
    if (result.succeeded && fs::exists(output_)) text = readFile(output_);
  }

  Target target;
  PassResult result;
  DeviceSymbols symbols;
  std::string text;

 private:
  bool run(Pass pass) const {
    DeviceSymbols found;
    pass.beforeOptimization = [&](llvm::Module& module) { prepareDeviceModule(module, pass.options); };
    pass.afterOptimization = [&](llvm::Module& module) { found = finishDeviceModule(module, pass.options); };
    PassResult outcome = runPass(pass);
    if (outcome.succeeded && pass.product == Pass::Product::Code)
      writeFile(output_, declareNeededVersion(readFile(output_)));
    Words messages;
    for (const Message& message : outcome.messages) append(messages, {message.identity, message.text});
    store("messages", messages);
    store("files", outcome.filesRead);
    store("defined", found.defined);
    store("mergeable", found.mergeable);
    store("needed", found.needed);
    return outcome.succeeded;
  }

  void store(const char* name, const Words& words) const {
    std::string bytes;
    for (const std::string& word : words) bytes.append(word).push_back('\0');
    writeFile(output_ + name, bytes);
  }

  Words load(const char* name) const {
    std::string bytes = fs::exists(output_ + name) ? readFile(output_ + name) : "";
    Words words;
    for (size_t at = 0; at < bytes.size(); at += words.back().size() + 1) words.emplace_back(&bytes[at]);
    return words;
  }

  std::string output_;
  Job job_;
};

class Compilation {
 public:
  Compilation(const Options& options, const std::string& source, const fs::path& scratch)
      : pass_{options, source, scratch, targetsFor(options)} {
    if (options.goal == Goal::Preprocess) pass_.product = Pass::Product::PreprocessedText;
    if (options.goal == Goal::Dependencies) pass_.product = Pass::Product::HeaderList;
  }

  std::optional<Words> run(const std::string& output) {
    const Options& options = pass_.options;
    for (Target target : pass_.targets)
      showStep(options, {"heddlecc", "-ptx", "-arch", "compute_" + target.name().substr(3), pass_.source});
    if (options.dryRun) return Words();
    if (fs::is_fifo(pass_.source))
      refuseWideText(pass_.source, pass_.pipedText.emplace(readFile(pass_.source)));

    for (Target target : pass_.targets) {
      Pass pass = pass_;
      pass.target = target;
      pass.output = pass.scratch / (target.name() + ".");
      devices_.emplace_back(pass);
    }
    std::string product;
    switch (options.goal) {
      case Goal::Ptx:
      case Goal::Preprocess: product = finishDevices().front().text; break;
      case Goal::Cubin: product = finishDevices().front().text + '\0'; break;
      case Goal::Fatbin: product = container(); break;
      default: product = runHost();
    }
    for (const DevicePass& device : finishDevices()) absorb(device.result);
    if (!failure_.empty()) printError(failure_);
    // An earlier output is stale now, and may be a hard link into a compiler cache.
    removePlainFile(output);
    if (!succeeded_) return std::nullopt;
    if (options.goal == Goal::HostSource)
      product = format("asm(R\"assembly(\n{}.text\n)assembly\");\n", product);
    writeFile(output, product);
    if (options.keep && pass_.product == Pass::Product::Code) keepPtx();
    return filesRead_;
  }

 private:
  // A goal whose output is one text takes the first target that the CPU device can run.
  static std::vector<Target> targetsFor(const Options& options) {
    std::vector<Target> targets = chooseTargets(options.targets);
    if (options.goal == Goal::Ptx && options.targets.size() == 1)
      return {std::max(options.targets[0], kDefaultTarget)};
    if (options.goal == Goal::Ptx || options.goal == Goal::Cubin || options.goal == Goal::Preprocess)
      targets.resize(1);
    return targets;
  }

  // LLVM ends the process if it cannot write a file, so it is not given the user's.
  std::string runHost() {
    Pass pass = pass_;
    pass.output = pass.scratch / "host.";
    pass.beforeOptimization = prepareHostModule;
    pass.afterOptimization = [&](llvm::Module& module) {
      embedDeviceCode(module, container());
      std::vector<DeviceSymbols> symbols;
      for (const DevicePass& device : devices_) symbols.push_back(device.symbols);
      if (pass.options.relocatable) mirrorDeviceSymbols(module, symbols);
    };
    absorb(runPass(pass));
    return succeeded_ && pass.product == Pass::Product::Code ? readFile(pass.output) : "";
  }

  // May be called from within LLVM, which no exception can cross.
  const std::deque<DevicePass>& finishDevices() {
    for (; finished_ < devices_.size(); ++finished_) {
      try {
        devices_[finished_].wait();
      } catch (const Error& error) {
        failure_ = error.what();
      }
    }
    return devices_;
  }

  std::string container() {
    std::vector<PtxImage> images;
    for (const DevicePass& device : finishDevices())
      images.push_back({device.target.architecture, device.target.specific, {device.text}});
    return packContainer(images);
  }

  void absorb(const PassResult& result) {
    succeeded_ &= result.succeeded;
    for (const Message& message : result.messages)
      if (printed_.insert(message.identity).second) std::fputs(message.text.c_str(), stderr);
    for (const std::string& file : result.filesRead)
      if (seenFiles_.insert(file).second) filesRead_.push_back(file);
  }

  void keepPtx() const {
    for (const DevicePass& device : devices_) {
      std::string infix = devices_.size() > 1 ? ".compute_" + device.target.name().substr(3) : "";
      fs::path name = fs::path(pass_.source).filename().replace_extension(infix + ".ptx");
      writeFile(pass_.options.keepFolder / name, device.text);
    }
  }

  Pass pass_;

  std::deque<DevicePass> devices_;
  size_t finished_ = 0;
  bool succeeded_ = true;
  std::string failure_;
  std::set<std::string> printed_;
  std::set<std::string> seenFiles_;
  Words filesRead_;
};

}  // namespace

std::optional<Words> compileCudaSource(const Options& options, const std::string& source,
                                       const std::string& output, const fs::path& scratch) {
  return Compilation(options, source, scratch).run(output);
}

}  // namespace heddle::compiler
