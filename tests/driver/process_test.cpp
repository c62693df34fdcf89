// What takes a second process.
#include <sys/wait.h>

#include <filesystem>

#include "fixture.h"
#include "support/files.h"

namespace {

struct SharedHandles {
  CUipcMemHandle small, large;
  CUipcEventHandle event;
};

int statusOf(pid_t child) {
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

std::string handlesFile(pid_t owner) { return testing::TempDir() + "handles " + std::to_string(owner); }

// A death test in this style starts the program anew, and runs the test again as far as its statement.
class DriverInTwoProcesses : public Driver {
 protected:
  DriverInTwoProcesses() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  [[noreturn]] void useParentsMemory() {
    std::filesystem::remove(handlesFile(getpid()));
    SharedHandles handles{};
    heddle::readFile(handlesFile(getppid())).copy(reinterpret_cast<char*>(&handles), sizeof handles);
    CUevent event = nullptr;
    OK(cuIpcOpenEventHandle(&event, handles.event));
    OK(cuStreamWaitEvent(nullptr, event, 0));
    for (const CUipcMemHandle& handle : {handles.small, handles.large}) {
      CUdeviceptr v = 0;
      OK(cuIpcOpenMemHandle(&v, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
      OK(affine(v, 10, 3));
      OK(cuCtxSynchronize());
      OK(cuIpcCloseMemHandle(v));
    }
    std::exit(HasFailure());
  }

  [[noreturn]] void exitWithWorkQueued() {
    CUdeviceptr never = upload({0});
    void* arguments[] = {&never};
    OK(cuLaunchKernel(awaitKernel, 8, 1, 1, 32, 1, 1, 0, stream, arguments, nullptr));
    OK(affine(never, 1, 1, stream));
    std::exit(HasFailure());
  }
};

}  // namespace

TEST_F(DriverInTwoProcesses, AnotherProcessSharesMemoryAndEvents) {
  CUdeviceptr own = 0, neighbour = upload({77}), small = upload({1}), large = upload(Ints(1 << 20, 1));
  CUevent event = newEvent(CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING);
  SharedHandles handles{};
  OK(cuIpcGetMemHandle(&handles.small, small));
  OK(cuIpcGetMemHandle(&handles.large, large));
  OK(cuIpcGetEventHandle(&handles.event, event));
  FAILS(INVALID_CONTEXT, cuIpcOpenMemHandle(&own, handles.large, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
  OK(cuLaunchHostFunc(
      stream, [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(200)); }, nullptr));
  for (CUdeviceptr v : {small, large}) OK(affine(v, 10, 2, stream));
  OK(cuEventRecord(event, stream));
  heddle::writeFile(handlesFile(getpid()), {reinterpret_cast<char*>(&handles), sizeof handles});
  EXPECT_EXIT(useParentsMemory(), testing::ExitedWithCode(0), "");
  std::filesystem::remove(handlesFile(getpid()));
  EXPECT_EQ(download(small, 1), Ints{123});
  EXPECT_EQ(download(large, 2), (Ints{123, 1}));
  EXPECT_EQ(download(neighbour, 1), Ints{77});
}

TEST_F(DriverInTwoProcesses, ExitDoesNotWaitForQueuedWork) {
  CPU_ONLY();
  EXPECT_EXIT(exitWithWorkQueued(), testing::ExitedWithCode(0), "");
}

TEST_F(Driver, AForkedChildIsRefusedAndTheParentGoesOn) {
  CUdeviceptr v = upload({1});
  OK(affine(v, 2, 0));
  pid_t child = fork();
  if (child == 0)
    _exit(cuInit(0) != CUDA_ERROR_NOT_INITIALIZED || cuCtxSynchronize() != CUDA_ERROR_NOT_INITIALIZED);
  EXPECT_EQ(statusOf(child), 0);
  EXPECT_EQ(download(v, 1), Ints{2});
}
