#include "cpu/exec/deadline.h"

#include <execinfo.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <thread>

#include "cpu/exec/observer.h"
#include "cpu/exec/threads.h"
#include "support/error.h"
#include "support/log.h"
#include "support/settings.h"

namespace heddle::cpu {
namespace {

using namespace std::chrono_literals;

struct Watch {
  std::chrono::steady_clock::time_point until;
  std::mutex mutex;
  std::vector<const RunningKernel*> running;

  // What the signal's handler is asked for, and answers.
  std::atomic<const FaultScope*> sampled = nullptr;
  std::atomic<bool> resumed = false;
  void* frames[24];
  int depth = 0;
  Dim3 block;
  const Site* poll = nullptr;
};

Watch* watch = nullptr;

void* awaitDeadline(void*) {
  std::this_thread::sleep_until(watch->until);
  std::lock_guard lock(watch->mutex);
  catchMemoryFaults();
  std::vector<const Launch*> described;
  for (const RunningKernel* kernel : watch->running) {
    if (std::ranges::count(described, &kernel->launch)) continue;
    described.push_back(&kernel->launch);
    Diagnostic diagnostic = kernel->describe();
    if (!observer || !observer->failed(kernel->launch.note, diagnostic)) report(diagnostic);
  }
  if (ftrylockfile(stdout) == 0) std::fflush(stdout);
  kill(getpid(), SIGKILL);
  return nullptr;
}

}  // namespace

void watchDeadline() {
  auto deadline = numberSetting("HEDDLE_DEADLINE", 0, INT64_MAX / 1'000'000);
  if (!deadline || watch) return;
  watch = new Watch;
  backtrace(watch->frames, 1);  // its first call loads a library, which a handler must not
  watch->until = std::chrono::steady_clock::time_point(std::chrono::milliseconds(*deadline));
  if (int error = startThread(awaitDeadline))
    throw Error("cannot start the thread that keeps the time: {}", std::strerror(error));
}

RunningKernel::RunningKernel(const Launch& launch, const FaultScope& scope) : launch(launch), scope_(scope) {
  if (!watch) return;
  std::lock_guard lock(watch->mutex);
  watch->running.push_back(this);
}

RunningKernel::~RunningKernel() {
  if (!watch) return;
  std::lock_guard lock(watch->mutex);
  std::erase(watch->running, this);
}

Diagnostic RunningKernel::describe() const {
  constexpr int kSamples = 20;
  Diagnostic diagnostic{
      .kind = "timeout",
      .headline = format("kernel `{}` was still running when time ran out", launch.code->name)};
  for (int sample = 0; sample < kSamples && !diagnostic.location.line; ++sample) {
    if (sample > 0) {
      watch->resumed = true;
      std::this_thread::sleep_for(5ms);
    }
    watch->sampled = &scope_;
    pthread_kill(thread_, SIGBUS);
    for (int waited = 0; watch->sampled && waited < 1000; ++waited) std::this_thread::sleep_for(1ms);
    if (watch->sampled) return diagnostic;
    for (int frame = 0; frame < watch->depth && !diagnostic.location.line; ++frame)
      diagnostic.location = launch.code->locate(static_cast<const char*>(watch->frames[frame]) - 1);
    if (!diagnostic.location.line && watch->poll)
      diagnostic.location = {watch->poll->file, watch->poll->line};
  }
  diagnostic.notes = {format("in block ({},{},{})", watch->block.x, watch->block.y, watch->block.z)};
  diagnostic.help = watch->poll ? "it waits for a value in memory: check that some other thread writes it"
                                : "check that the loop can end for every thread";
  return diagnostic;
}

bool takeSample() {
  const FaultScope* scope = watch ? watch->sampled.load() : nullptr;
  if (!scope) return false;
  watch->depth = backtrace(watch->frames, std::size(watch->frames));
  if (scope->block) {
    watch->block = scope->block->index;
    watch->poll = scope->block->lastPoll;
  }
  watch->sampled = nullptr;
  // It stays here unless another sample is wanted, so that an observer's records keep still.
  for (timespec pause{.tv_nsec = 1'000'000}; !watch->resumed.exchange(false);) nanosleep(&pause, nullptr);
  return true;
}

}  // namespace heddle::cpu
