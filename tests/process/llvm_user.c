/* Another user of LLVM in the process. With UNVERSIONED, it stands for one that has its own LLVM linked in.
 */
#include <stdlib.h>

#ifdef UNVERSIONED

void errs(void) __asm__("_ZN4llvm4errsEv");
void makeContext(void) __asm__("_ZN4llvm11LLVMContextC1Ev");
void errs(void) { abort(); }
void makeContext(void) { abort(); }

#else

#include <llvm-c/Core.h>
#include <llvm-c/ExecutionEngine.h>
#include <llvm-c/Support.h>

int useLlvm(void) {
  static int uses;
  const char* options[] = {"user", "-enable-misched=false", "-x86-asm-syntax=intel"};
  LLVMInitializeAllTargetInfos();
  LLVMInitializeAllTargets();
  LLVMInitializeAllTargetMCs();
  LLVMInitializeAllAsmPrinters();
  if (!uses++) LLVMParseCommandLineOptions(3, options, "");

  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("user", context);
  LLVMTypeRef integer = LLVMInt32TypeInContext(context);
  LLVMValueRef function = LLVMAddFunction(module, "answer", LLVMFunctionType(integer, NULL, 0, 0));
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
  LLVMBuildRet(builder, LLVMConstInt(integer, 42, 0));
  LLVMExecutionEngineRef engine;
  char* problem;
  if (LLVMCreateJITCompilerForModule(&engine, module, 2, &problem)) return -1;
  return ((int (*)(void))LLVMGetFunctionAddress(engine, "answer"))();
}

#endif
