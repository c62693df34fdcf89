#include "cpu/jit/loaded_object.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/ExecutionEngine/Orc/AbsoluteSymbols.h>
#include <llvm/ExecutionEngine/Orc/Debugging/DebuggerSupport.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>

#include "cpu/exec/runtime_functions.h"
#include "cpu/jit/compile.h"
#include "cpu/simt/thread_ir.h"
#include "support/error.h"

namespace heddle::cpu {
namespace {

namespace orc = llvm::orc;

template <class T>
T orThrow(llvm::Expected<T> result) {
  if (!result) throw Error("cannot load a kernel's machine code: {}", llvm::toString(result.takeError()));
  return std::forward<T>(*result);
}

// Never destroyed: kernels may still be running when the process exits.
orc::LLJIT& linker() {
  static orc::LLJIT& jit = []() -> orc::LLJIT& {
    initializeLlvm();
    orc::LLJIT& created =
        *orThrow(orc::LLJITBuilder().setPlatformSetUp(orc::setUpInactivePlatform).create()).release();
    if (llvm::Error error = isDebugged() ? orc::enableDebuggerSupport(created) : llvm::Error::success())
      orThrow<int>(std::move(error));
    orc::SymbolMap symbols;
    for (const RuntimeFunction& function : runtimeFunctions())
      symbols[created.mangleAndIntern((kRuntimePrefix + function.name).str())] = {
          orc::ExecutorAddr::fromPtr(function.address), llvm::JITSymbolFlags::Exported};
    llvm::cantFail(created.getProcessSymbolsJITDylib()->define(orc::absoluteSymbols(std::move(symbols))));
    return created;
  }();
  return jit;
}

}  // namespace

LoadedObject::LoadedObject(std::string object) : object_(std::move(object)) {
  static std::atomic<uint64_t> count;
  library_ = &orThrow(linker().createJITDylib(format("kernel{}", count++)));
  if (llvm::Error error = linker().addObjectFile(*library_, llvm::MemoryBuffer::getMemBufferCopy(object_)))
    orThrow<int>(std::move(error));
  entry_ = orThrow(linker().lookup(*library_, kEntryName)).toPtr<void()>();
}

LoadedObject::~LoadedObject() {
  llvm::consumeError(linker().getExecutionSession().removeJITDylib(*library_));
}

SourceLocation LoadedObject::locate(const void* code) const {
  auto file = llvm::cantFail(llvm::object::ObjectFile::createObjectFile({object_, ""}));
  for (const llvm::object::SymbolRef& symbol : file->symbols()) {
    if (llvm::cantFail(symbol.getName()) != kEntryName) continue;
    uint64_t offset = reinterpret_cast<uintptr_t>(code) - reinterpret_cast<uintptr_t>(entry_) +
                      llvm::cantFail(symbol.getAddress());
    auto line = llvm::DWARFContext::create(*file)->getLineInfoForAddress(
        {offset, llvm::cantFail(symbol.getSection())->getIndex()},
        {llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath});
    if (line && line->Line) return {line->FileName, line->Line, line->Column};
  }
  return {};
}

}  // namespace heddle::cpu
