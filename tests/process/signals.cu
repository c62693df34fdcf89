// Programs with signal handlers of their own. A kernel's fault stays an error, and the host's stays the
// program's.
#include <pthread.h>

#include <csetjmp>
#include <csignal>

#include "scenario.h"

sigjmp_buf recovery;
struct sigaction replaced;
int heard = 0;

void expectKernelFaultToBeAnError() {
  increment<<<1, 1>>>(nullptr);
  FAILS(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  OK(cudaDeviceReset());
}

void crash() { *static_cast<volatile int*>(nullptr) = 0; }

void expectHostFaultToBeHandled() {
  if (!sigsetjmp(recovery, 1)) crash(), puts("there was no fault");
}

void handle(void (*handler)(int, siginfo_t*, void*), int flags = 0) {
  struct sigaction action = {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | flags;
  sigaction(SIGSEGV, &action, &replaced);
}

void recover(int, siginfo_t*, void*) { siglongjmp(recovery, 1); }

// As Python's faulthandler and test frameworks do, again and again.
void handlersComeAndGo() {
  handle(recover);
  expectKernelFaultToBeAnError();
  for (int i = 0; i < 40; i++) {
    handle([](int signal, siginfo_t* info, void* context) {
      ++heard, replaced.sa_sigaction(signal, info, context);
    });
    if (i % 13 == 0)
      expectKernelFaultToBeAnError();
    else
      expectWorkingDevice();
    expectHostFaultToBeHandled();
    sigaction(SIGSEGV, &replaced, nullptr);
    expectHostFaultToBeHandled();
  }
  EXPECT_EQ(heard, 40);
  expectKernelFaultToBeAnError();
}

// A crash reporter prints and returns, and the fault then ends the process.
void handlerRunsOnce() {
  handle([](int, siginfo_t*, void*) { ++heard == 1 ? void(puts("reported")) : _exit(1); }, SA_RESETHAND);
  expectKernelFaultToBeAnError();
  crash();
}

int overflow(volatile char* outer) {
  volatile char frame[1024] = {*outer};
  return frame[0] ? 0 : overflow(frame) + frame[1];
}

void handlerOnItsOwnStack() {
  static char memory[1 << 16], zero;
  stack_t stack = {memory, 0, sizeof memory};
  expectWorkingDevice();
  sigaltstack(&stack, nullptr);
  handle(recover, SA_ONSTACK);
  expectKernelFaultToBeAnError();
  if (!sigsetjmp(recovery, 1)) overflow(&zero), puts("there was no fault");
}

// A server blocks every signal, perhaps after CUDA has started, and waits for them on one thread.
void allSignalsBlocked() {
  expectWorkingDevice();
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  for (int i = 0; i < 5; i++) expectKernelFaultToBeAnError();
  for (int sent : {SIGINT, SIGTERM, SIGALRM, SIGUSR1, SIGCHLD, SIGPIPE, SIGABRT, SIGRTMIN}) {
    kill(getpid(), sent);
    expectWorkingDevice();
    timespec patience = {5, 0};
    EXPECT_EQ(sigtimedwait(&all, nullptr, &patience), sent);
  }
}

// The test sends SIGINT.
void interrupted() {
  startEndlessKernel();
  if (arguments[0]) signal(SIGINT, [](int) { _exit(7); });
  puts("running");
  cudaDeviceSynchronize();
}

int main(int, char** words) {
  return play(words, {SCENARIO(handlersComeAndGo), SCENARIO(handlerRunsOnce), SCENARIO(handlerOnItsOwnStack),
                      SCENARIO(allSignalsBlocked), SCENARIO(interrupted)});
}
