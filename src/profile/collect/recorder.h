// Writes this process's trace. Calls wait in a queue until their work is done, so that the file has them in
// the program's order, each followed by its work.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "profile/collect/stream_timer.h"
#include "profile/trace/records.h"

namespace heddle::profile {

struct Activity {
  CallRecord call;
  std::vector<WorkRecord> work;
  StreamTimer timer;
  bool isGraph = false;
  bool returned = false, failed = false, written = false;
};

class Recorder {
 public:
  static Recorder& instance();

  // Once the device has started. `finishing` adds what is still unwritten, at exit.
  void connect(bool measures, std::function<void()> finishing);
  bool measures() const { return measures_; }

  // For records that need no place in the order of calls.
  void write(Record record);
  uint32_t addKernel(KernelRecord kernel);

  // A call that has just ended, and queued no work that has to be waited for.
  void note(CallRecord call, std::vector<WorkRecord> work = {});

  // Around a call that queues work.
  void open(const std::shared_ptr<Activity>& activity);
  void close(Activity& activity, bool succeeded);

  // From any thread, when work that the device describes is done.
  void addWork(Activity* activity, WorkRecord work);

  // Writes out the calls whose work is done, or waits for all. Returns whether none is left.
  bool retire(bool waits = false);

 private:
  Recorder();
  void finish();
  void append(Record record);
  void writeOut(Activity& activity);
  void flush();

  std::mutex mutex_;     // never held during a call of the device, which calls in with its own locks held
  std::mutex retiring_;  // only its holder takes activities from the queue
  std::deque<std::shared_ptr<Activity>> queue_;
  std::string unwritten_;
  std::string path_;

  uint32_t kernels_ = 0;
  bool measures_ = false;
  std::function<void()> finishing_;
  std::atomic<bool> exiting_ = false;
  std::atomic<int> waiters_ = 0;  // threads in retire() that may stay long
};

// The activity of the call that this thread is in, if it queues work.
inline thread_local std::shared_ptr<Activity>* currentActivity = nullptr;

}  // namespace heddle::profile
