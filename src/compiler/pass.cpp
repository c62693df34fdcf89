#include "compiler/pass.h"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/TargetSelect.h>

#include "compiler/clang_arguments.h"
#include "compiler/dialect/cast_alignment.h"
#include "compiler/dynamic_shared.h"
#include "compiler/messages.h"
#include "compiler/prelude.h"
#include "compiler/reconvergence.h"
#include "compiler/unroll_arrays.h"
#include "support/error.h"

namespace heddle::compiler {
namespace {

struct ModuleHook : llvm::PassInfoMixin<ModuleHook> {
  explicit ModuleHook(std::function<void(llvm::Module&)> hook) : hook(std::move(hook)) {}

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) const {
    if (hook) hook(module);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  std::function<void(llvm::Module&)> hook;
};

class HeaderCollector : public clang::DependencyCollector {
 public:
  explicit HeaderCollector(bool system) : system_(system) {}
  bool needSystemDependencies() override { return system_; }
  bool sawDependency(llvm::StringRef name, bool fromModule, bool isSystem, bool isPrecompiled,
                     bool isMissing) override {
    return !isPrecompiled && name != "/dev/null" &&
           DependencyCollector::sawDependency(name, fromModule, isSystem, isPrecompiled, isMissing);
  }

 private:
  bool system_;
};

std::vector<const char*> cStrings(const Words& words) {
  std::vector<const char*> strings;
  for (const std::string& word : words) strings.push_back(word.c_str());
  return strings;
}

// Flags that only gcc knows are skipped here, unreported.
std::shared_ptr<clang::CompilerInvocation> makeInvocation(const Words& arguments) {
  clang::DiagnosticOptions quiet;
  clang::CreateInvocationOptions options;
  options.RecoverOnError = true;
  options.Diags = clang::CompilerInstance::createDiagnostics(*llvm::vfs::getRealFileSystem(), quiet,
                                                             new clang::IgnoringDiagConsumer);
  std::shared_ptr<clang::CompilerInvocation> invocation =
      clang::createInvocation(cStrings(arguments), options);
  if (!invocation) throw Error("clang cannot compile with these flags");
  invocation->getDiagnosticOpts().ShowColors = llvm::sys::Process::StandardErrHasColors();
  return invocation;
}

void prepareLlvm(const Words& llvmFlags) {
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();
  Words words = {"heddlecc"};
  append(words, llvmFlags);
  llvm::cl::ParseCommandLineOptions(words.size(), cStrings(words).data());
}

// clang warns of what a system header's template uses, if the program instantiates it. So every
// std::stable_sort would be blamed for the insides of libstdc++ 12.
void allowDeprecatedInSystemHeaders(clang::CompilerInstance& compiler) {
  std::string mapping = "[deprecated-declarations]\n";
  for (const clang::HeaderSearchOptions::Entry& folder : compiler.getHeaderSearchOpts().UserEntries) {
    if (folder.Group == clang::frontend::Quoted || folder.Group == clang::frontend::Angled) continue;
    std::string pattern = folder.Path;
    std::ranges::replace_if(pattern, [](char c) { return !llvm::isAlnum(c) && c != '/' && c != '.'; }, '?');
    mapping += format("src:{}/*\n", llvm::StringRef(pattern).rtrim('/').str());
  }
  compiler.getDiagnostics().setDiagSuppressionMapping(*llvm::MemoryBuffer::getMemBuffer(mapping));
}

void installHooks(const Pass& pass, clang::CodeGenOptions& options) {
  options.PassBuilderCallbacks.emplace_back([&pass](llvm::PassBuilder& builder) {
    if (pass.target) {
      unrollLoopsOverArrays(builder);
      keepShapeOfConvergentFunctions(builder);
    }
    builder.registerPipelineStartEPCallback([&](llvm::ModulePassManager& passes, auto...) {
      passes.addPass(ModuleHook(pass.beforeOptimization));
    });
    builder.registerOptimizerLastEPCallback([&](llvm::ModulePassManager& passes, auto...) {
      passes.addPass(ModuleHook(pass.afterOptimization));
    });
  });
}

// Gives the dialect its turn between parsing and code generation.
class DialectConsumer : public clang::ASTConsumer {
 public:
  DialectConsumer(clang::CompilerInstance& compiler, Dialect& dialect, bool& mended)
      : compiler_(compiler), dialect_(dialect), mended_(mended) {}

  void HandleTranslationUnit(clang::ASTContext&) override {
    mended_ = dialect_.mend(compiler_.getSema());
    clang::DiagnosticsEngine& engine = compiler_.getDiagnostics();
    // Some mends are needed though clang saw no error. One keeps it from generating code.
    if (mended_ && !engine.hasErrorOccurred())
      engine.Report(engine.getCustomDiagID(
          clang::DiagnosticsEngine::Error,
          "a declaration follows nvcc's dialect in a way that Heddle cannot translate"));
  }

 private:
  clang::CompilerInstance& compiler_;
  Dialect& dialect_;
  bool& mended_;
};

struct Attempt {
  PassResult result;
  bool started = false;  // false if the precompiled prelude was refused
  bool mended = false;
};

template <class Action>
class DialectAction : public Action {
 public:
  DialectAction(Dialect& dialect, Attempt& attempt) : dialect_(dialect), attempt_(attempt) {}

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<DialectConsumer>(compiler, dialect_, attempt_.mended));
    if (compiler.getLangOpts().CUDAIsDevice) consumers.push_back(makeCastAligner());
    if (compiler.getLangOpts().CUDAIsDevice && compiler.getCodeGenOpts().hasReducedDebugInfo())
      consumers.push_back(makeDynamicSharedDescriber(compiler));
    consumers.push_back(Action::CreateASTConsumer(compiler, file));
    if (!consumers.back()) return nullptr;
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void ExecuteAction() override {
    attempt_.started = true;
    Action::ExecuteAction();
  }

  Dialect& dialect_;
  Attempt& attempt_;
};

class PassRunner {
 public:
  explicit PassRunner(const Pass& pass) : pass_(pass) {
    if (pass.pipedText) mends_.texts[pass.source] = *pass.pipedText;
  }

  PassResult run() {
    Attempt attempt = attemptWithPrelude();
    for (int round = 0; attempt.mended && round < kMostRounds; ++round) {
      Attempt next = attemptWithPrelude();
      // Delaying templates is a guess, which should not bury the real errors under new ones.
      if (mends_.delayTemplates && !next.mended && !next.result.succeeded &&
          next.result.messages.size() > attempt.result.messages.size())
        break;
      attempt = std::move(next);
    }
    if (std::ranges::count(pass_.options.languageFlags, "-w") == 0)
      for (const auto& [place, warning] : mends_.warnings)
        attempt.result.messages.push_back({place, render(warning)});
    return attempt.result;
  }

 private:
  // Found on the search path, so that it counts as a system header.
  static constexpr const char* kPrelude = "heddle/prelude.h";

  Attempt attemptWithPrelude() {
    arguments_ = clangArguments(pass_, mends_.ptxVersion);
    if (pass_.product == Pass::Product::Code) {
      PreludeStore store(arguments_.prelude);
      if (!pass_.options.shipPrelude)
        for (const std::filesystem::path& prelude : store.candidates())
          if (Attempt attempt = compile({"-include-pch", prelude}); attempt.started) return attempt;
      std::filesystem::path fresh =
          pass_.scratch / (pass_.target ? pass_.target->name() : "host").append(".pch");
      if (precompile(fresh))
        if (Attempt attempt = compile({"-include-pch", store.keep(fresh, pass_.options.shipPrelude)});
            attempt.started)
          return attempt;
    }
    return compile({"-include", kPrelude});
  }

  bool precompile(const std::string& output) const {
    Words command = arguments_.prelude;
    append(command, {"-include", kPrelude, "/dev/null"});
    clang::CompilerInstance compiler(makeInvocation(command));
    compiler.getFrontendOpts().OutputFile = output;
    compiler.getFrontendOpts().DisableFree = true;
    compiler.getLangOpts().CompilingPCH = true;
    compiler.getLangOpts().PCHInstantiateTemplates = true;
    compiler.createVirtualFileSystem();
    compiler.createDiagnostics(new clang::DiagnosticConsumer);
    compiler.setVerboseOutputStream(llvm::nulls());
    clang::GeneratePCHAction action;
    return compiler.ExecuteAction(action);
  }

  Attempt compile(const Words& preludeFlags) {
    Words command = arguments_.prelude;
    append(command, preludeFlags);
    append(command, arguments_.source);
    append(command, {"--", pass_.source});
    clang::CompilerInstance compiler(makeInvocation(command));
    compiler.getFrontendOpts().OutputFile = pass_.output;
    compiler.getPreprocessorOutputOpts().ShowCPP = true;
    compiler.getHeaderSearchOpts().ModulesValidateSystemHeaders = true;
    compiler.getLangOpts().DelayedTemplateParsing = mends_.delayTemplates;
    for (const auto& [name, text] : mends_.texts)
      compiler.getPreprocessorOpts().addRemappedFile(
          name, llvm::MemoryBuffer::getMemBufferCopy(text, name).release());
    installHooks(pass_, compiler.getCodeGenOpts());
    if (!std::exchange(llvmPrepared_, true)) prepareLlvm(compiler.getFrontendOpts().LLVMArgs);

    Dialect dialect(mends_, pass_.target.has_value());
    auto* collector = new MessageCollector(compiler.getDiagnosticOpts(), dialect);
    compiler.createVirtualFileSystem();
    compiler.createDiagnostics(collector, /*ShouldOwnClient=*/true);
    allowDeprecatedInSystemHeaders(compiler);
    compiler.setVerboseOutputStream(llvm::nulls());
    auto headers = std::make_shared<HeaderCollector>(pass_.options.systemDependencies);
    headers->maybeAddDependency(pass_.source, false, false, false, false);
    compiler.addDependencyCollector(headers);

    Attempt attempt;
    attempt.result.succeeded = compiler.ExecuteAction(*makeAction(dialect, attempt));
    attempt.result.messages = collector->takeMessages();
    attempt.result.filesRead = headers->getDependencies().vec();
    return attempt;
  }

  std::unique_ptr<clang::FrontendAction> makeAction(Dialect& dialect, Attempt& attempt) const {
    if (pass_.product == Pass::Product::PreprocessedText)
      return std::make_unique<clang::PrintPreprocessedAction>();
    if (pass_.product == Pass::Product::HeaderList) return std::make_unique<clang::PreprocessOnlyAction>();
    if (pass_.target || pass_.options.goal == Goal::HostSource)
      return std::make_unique<DialectAction<clang::EmitAssemblyAction>>(dialect, attempt);
    return std::make_unique<DialectAction<clang::EmitObjAction>>(dialect, attempt);
  }

  // One mend can uncover the need for another.
  static constexpr int kMostRounds = 12;

  const Pass& pass_;
  ClangArguments arguments_;
  Mends mends_;
  bool llvmPrepared_ = false;
};

}  // namespace

PassResult runPass(const Pass& pass) { return PassRunner(pass).run(); }

}  // namespace heddle::compiler
