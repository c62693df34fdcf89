#include "profile/collect/progress.h"

#include <unistd.h>

#include <cstdio>
#include <utility>

#include "profile/collect/ticker.h"
#include "support/format.h"
#include "support/settings.h"

namespace heddle::profile {

using namespace std::chrono_literals;

Progress& Progress::instance() {
  static auto& progress = *new Progress;
  return progress;
}

void Progress::started(std::shared_ptr<Launch> launch) {
  std::lock_guard lock(mutex_);
  latest_ = std::move(launch);
  if (launches_++ || !::isatty(STDERR_FILENO) || setting("TERM") == "dumb") return;
  startTicking([this, from = std::chrono::steady_clock::now() + 1s] {
    if (std::chrono::steady_clock::now() >= from) draw();
  });
}

void Progress::draw() {
  std::lock_guard lock(mutex_);
  bool isIdle = std::exchange(drawnLaunches_, launches_) == launches_ &&
                (!latest_ || latest_->finished == latest_->blocks);
  if (isIdle || !latest_) return erase();
  // It must fit one row, to be erased.
  std::string name = latest_->kernel.substr(0, std::min<size_t>(latest_->kernel.find('('), 32));
  std::erase_if(name, [](char c) { return c < ' ' || c > '~'; });
  std::fputs(format("\033[Kprofiling launch {}, {}: {}%\r", launches_, name,
                    100 * latest_->finished / latest_->blocks)
                 .c_str(),
             stderr);
  shown_ = true;
}

void Progress::clear(bool surely) {
  std::lock_guard lock(mutex_);
  auto time = std::chrono::steady_clock::now();
  if (time - std::exchange(lastCleared_, time) < 20ms && !surely) return;
  latest_.reset();
  erase();
}

void Progress::erase() {
  if (std::exchange(shown_, false)) std::fputs("\033[K", stderr);
}

}  // namespace heddle::profile
