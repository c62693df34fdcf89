#include "profile/collect/recorder.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "profile/collect/ticker.h"
#include "profile/trace/trace_file.h"
#include "support/format.h"
#include "support/log.h"
#include "support/settings.h"

namespace heddle::profile {
namespace {

constexpr size_t kBufferBytes = 64 << 10;
// Asking the device about the queue after every call would slow a run of launches.
constexpr size_t kQuietCalls = 64;

uint32_t threadNumber() {
  static thread_local const uint32_t number = ::gettid();
  return number;
}

}  // namespace

Recorder& Recorder::instance() {
  static Recorder* recorder = [] {
    // A forked child starts a trace of its own.
    ::pthread_atfork(nullptr, nullptr, [] { recorder = new Recorder; });
    std::atexit([] { instance().finish(); });
    return new Recorder;
  }();
  return *recorder;
}

Recorder::Recorder() {
  // The names sort in the order in which processes started.
  if (auto folder = setting(kFolderVariable))
    path_ = format("{}/{:020}-{}.trace", *folder, now(), ::getpid());
}

void Recorder::connect(bool measures, std::function<void()> finishing) {
  measures_ = measures;
  finishing_ = std::move(finishing);
  // Again, so as to come before the driver's own handlers.
  std::atexit([] { instance().finish(); });
  // A program that is stopped in a long wait loses only the work that was running.
  startTicking([this] {
    if (exiting_) return;
    retire();
    std::lock_guard lock(mutex_);
    flush();
  });
}

void Recorder::finish() {
  exiting_ = true;
  retire();
}

void Recorder::write(Record record) {
  std::lock_guard lock(mutex_);
  append(std::move(record));
}

uint32_t Recorder::addKernel(KernelRecord kernel) {
  std::lock_guard lock(mutex_);
  append(std::move(kernel));
  return kernels_++;
}

void Recorder::note(CallRecord call, std::vector<WorkRecord> work) {
  call.end = now();
  call.begin = call.begin ? call.begin : call.end;
  call.thread = threadNumber();
  Activity activity{.call = std::move(call), .work = std::move(work), .returned = true};
  std::lock_guard lock(mutex_);
  if (queue_.empty())
    writeOut(activity);
  else
    queue_.push_back(std::make_shared<Activity>(std::move(activity)));
  if (exiting_) flush();
}

void Recorder::open(const std::shared_ptr<Activity>& activity) {
  activity->call.thread = threadNumber();
  std::lock_guard lock(mutex_);
  queue_.push_back(activity);
}

void Recorder::close(Activity& activity, bool succeeded) {
  std::unique_lock lock(mutex_);
  activity.call.end = now();
  activity.returned = true;
  activity.failed = !succeeded;
  bool isLong = queue_.size() > kQuietCalls;
  lock.unlock();
  if (succeeded && (isLong || exiting_)) retire();
}

void Recorder::addWork(Activity* activity, WorkRecord work) {
  std::lock_guard lock(mutex_);
  if (!activity) return append(std::move(work));
  activity->work.push_back(std::move(work));
  // A graph's loop or a parent grid may go on adding for a long time.
  if (activity->written || (activity->returned && activity == queue_.front().get())) writeOut(*activity);
}

bool Recorder::retire(bool waits) {
  waits |= exiting_;
  if (!waits && waiters_) return false;
  waiters_ += waits;
  std::unique_lock turn(retiring_);

  std::unique_lock lock(mutex_);
  while (!queue_.empty() && queue_.front()->returned) {
    std::shared_ptr<Activity> first = queue_.front();
    lock.unlock();
    bool isDone = first->timer.isDone(waits);
    auto times = isDone ? first->timer.read() : std::nullopt;
    lock.lock();
    if (!isDone) break;
    if (first->failed || (measures_ && !times)) first->work.clear();
    for (WorkRecord& work : first->work) {
      work.start = times ? std::max(times->start, first->call.begin) : 0;
      work.duration = times ? times->duration : 0;
    }
    writeOut(*first);
    queue_.pop_front();
  }
  bool isEmpty = queue_.empty();
  lock.unlock();
  turn.unlock();
  waiters_ -= waits;
  if (exiting_ && finishing_) finishing_();
  lock.lock();
  if (isEmpty || exiting_) flush();
  return isEmpty;
}

void Recorder::writeOut(Activity& activity) {
  if (!std::exchange(activity.written, true)) append(activity.call);
  for (WorkRecord& work : activity.work) append(std::move(work));
  activity.work = {};
}

void Recorder::append(Record record) {
  appendRecord(unwritten_, std::move(record));
  if (unwritten_.size() >= kBufferBytes) flush();
}

// The file is not kept open, since programs close descriptors that they do not know.
void Recorder::flush() {
  if (!unwritten_.empty() && !path_.empty()) {
    int file = ::open(path_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    std::string_view rest = unwritten_;
    for (ssize_t written;
         file >= 0 && !rest.empty() && (written = ::write(file, rest.data(), rest.size())) > 0;)
      rest.remove_prefix(written);
    if (!rest.empty()) {
      log(Log::Problems, format("the profile ends here: cannot write {}: {}", path_, std::strerror(errno)));
      path_.clear();
    }
    if (file >= 0) ::close(file);
  }
  unwritten_.clear();
}

}  // namespace heddle::profile
