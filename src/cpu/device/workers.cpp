#include "cpu/device/workers.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "cpu/device/machine.h"
#include "cpu/exec/observer.h"
#include "cpu/exec/threads.h"
#include "support/error.h"
#include "support/log.h"

namespace heddle::cpu {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kPollInterval = 1us;
constexpr auto kSpinTime = 200us;
constexpr unsigned kPollsPerYield = 16;
constexpr size_t kOffersToSearch = 32;  // from each end

void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#endif
}

}  // namespace

// Critical sections are far shorter than a sleep, so it spins first. Workers are woken once it is released.
class Workers::Lock {
 public:
  explicit Lock(Workers& workers) : workers_(workers) { acquire(); }
  ~Lock() { release(); }

  template <class Body>
  void without(Body body) {
    release();
    body();
    acquire();
  }

  unsigned toWake = 0, toStart = 0;

 private:
  void acquire() {
    for (int attempt = 0; attempt < 200; ++attempt, relax())
      if (workers_.mutex_.try_lock()) return;
    workers_.mutex_.lock();
  }

  void release() {
    workers_.mutex_.unlock();
    for (; toWake; --toWake) sem_post(&workers_.wakeups_);
    for (static std::atomic_flag reported; toStart; --toStart)
      if (int error = workers_.startWorker(); error && !reported.test_and_set())
        log(Log::Problems, format("cannot start another worker thread: {}", std::strerror(error)));
  }

  Workers& workers_;
};

struct Workers::Runner {
  bool isWorker;
  bool holdsCore = false;
};

thread_local Workers::Runner* Workers::runner_ = nullptr;
thread_local const Task* Workers::running_ = nullptr;

// Never destroyed, because the program may exit with work queued.
Workers& Workers::instance() {
  static Workers& workers = *new Workers;
  return workers;
}

Workers::Workers() : cores_(machine().cores), wakingWorkers_(1) {
  sem_init(&wakeups_, 0, 0);
  if (int error = startWorker()) throw Error("cannot start a worker thread: {}", std::strerror(error));
}

void noteSynchronized(const TaskPtr& task) {
  if (task && task->note()) observer->synchronized(*task->note());
}

void Workers::announce(Task& task, std::span<const TaskPtr> after) {
  ObservedTask observed{.stream = task.origin_.stream,
                        .sequence = task.origin_.sequence,
                        .parent = running_ ? running_->note() : nullptr};
  for (const TaskPtr& before : after)
    if (before && before->note()) observed.after.push_back(before->note());
  task.describe(observed);
  task.note_ = observer->queued(observed);
  if (isChecked()) task.width_ = 1;
}

void Workers::submit(const TaskPtr& task, std::span<const TaskPtr> after) {
  if (observer) announce(*task, after);
  Lock lock(*this);
  for (const TaskPtr& before : after) addEdge(before, task);
  if (task->awaited_ > 0) return;
  makeReady(task);
  // The caller may be about to help. If not, the first worker recruits the rest.
  if (wakingWorkers_ + spinningWorkers_ == 0) recruit(1, lock);
}

void Workers::addEdge(const TaskPtr& before, const TaskPtr& after) {
  if (isDone(before)) return;
  before->successors_.push_back(after);
  ++after->awaited_;
}

void Workers::makeReady(const TaskPtr& task) {
  if (task->kind_ == Task::Kind::Marker)
    complete(task);
  else
    offer(task);
}

// Iterative, because chains of markers can be long.
void Workers::complete(TaskPtr task) {
  for (;; task = std::move(completing_.back()), completing_.pop_back()) {
    if (task->kind_ == Task::Kind::Marker) task->doneAt_ = Clock::now();
    task->done_.store(1);
    if (sleepingWaiters_) task->done_.notify_all();
    for (TaskPtr& next : std::exchange(task->successors_, {})) {
      if (--next->awaited_ > 0) continue;
      if (next->kind_ == Task::Kind::Marker)
        completing_.push_back(std::move(next));
      else
        offer(next);
    }
    if (completing_.empty()) return;
  }
}

void Workers::offer(const TaskPtr& task) {
  task->ticket_ = ++lastTicket_;
  offered_.emplace(std::pair(task->origin_.priority, task->ticket_), task);
  offers_.store((offers_.load(std::memory_order_relaxed) + 2) | 1, std::memory_order_relaxed);
}

void Workers::withdraw(Task& task) {
  if (!task.ticket_) return;
  offered_.erase({task.origin_.priority, std::exchange(task.ticket_, 0)});
  noteSettling();
  if (offered_.empty())
    offers_.store(offers_.load(std::memory_order_relaxed) & ~uint64_t{1}, std::memory_order_relaxed);
}

TaskPtr Workers::chooseForWorker() const {
  return busyCores_ < cores_ && !offered_.empty() ? offered_.begin()->second : nullptr;
}

// Among many offers, a waiter's own are likely to be the next or the newest. Workers get to the others.
TaskPtr Workers::chooseForWaiter(const HelpScope& scope) const {
  auto search = [&](auto offer) -> TaskPtr {
    for (size_t left = std::min(offered_.size(), kOffersToSearch); left > 0; --left, ++offer)
      if (offer->second->kind_ == Task::Kind::Compute && scope.covers(offer->second->origin_))
        return offer->second;
    return nullptr;
  };
  TaskPtr task = search(offered_.begin());
  if (!task && offered_.size() > kOffersToSearch) task = search(offered_.rbegin());
  // Even with every core taken by other streams, a waiter starts its own work, so a long kernel holds up no
  // copy.
  return task && (busyCores_ < cores_ || (task->active_ == 0 && !scope.context)) ? task : nullptr;
}

void Workers::execute(const TaskPtr& task, Runner& runner, Lock& lock) {
  if (++task->active_ == task->width_) withdraw(*task);
  if (task->kind_ == Task::Kind::Compute) {
    runner.holdsCore = true;
    ++busyCores_;
    busyWorkers_ += runner.isWorker;
  }
  recruit(2, lock);

  TaskPtr sequel;
  bool alone = task->width_ == 1;
  auto finish = [&] {
    running_ = task.get();
    sequel = task->finish();
    running_ = nullptr;
    if (task->note_ && !sequel) observer->finished(*task->note_);
  };
  lock.without([&] {
    if (task->note_) std::call_once(task->announced_, [&] { observer->started(*task->note_); });
    Runner* outer = std::exchange(runner_, &runner);
    running_ = task.get();
    task->run();
    running_ = nullptr;
    runner_ = outer;
    if (alone) finish();
  });
  withdraw(*task);
  bool last = --task->active_ == 0;
  if (last && !alone) lock.without(finish);
  vacate(runner);
  if (!last) return;
  if (!sequel) return complete(task);
  addEdge(sequel, task);
  if (task->awaited_ == 0) offer(task);
}

void Workers::vacate(Runner& runner) {
  if (!std::exchange(runner.holdsCore, false)) return;
  --busyCores_;
  busyWorkers_ -= runner.isWorker;
  noteSettling();
}

void Workers::noteSettling() {
  if (!settlers_) return;
  ++settlings_;
  settlings_.notify_all();
}

void Workers::settle() {
  Lock lock(*this);
  for (++settlers_; busyCores_ > 0 || !offered_.empty();) {
    recruit(1, lock);
    lock.without([&, seen = settlings_.load()] { settlings_.wait(seen); });
  }
  --settlers_;
}

void Workers::releaseCore() {
  if (!runner_ || !runner_->holdsCore) return;
  Lock lock(*this);
  vacate(*runner_);
  recruit(1, lock);
}

// Wakes or starts workers for the free cores that nobody is about to take.
void Workers::recruit(unsigned most, Lock& lock) {
  if (offered_.empty()) return;
  int free = static_cast<int>(cores_) - static_cast<int>(busyCores_), wanted = 0;
  for (auto offer = offered_.begin(); offer != offered_.end() && wanted < free; ++offer)
    wanted += offer->second->width_ - offer->second->active_;
  wanted = std::min(wanted, free) - static_cast<int>(spinningWorkers_ + wakingWorkers_);
  if (const Task& first = *offered_.begin()->second; first.kind_ == Task::Kind::Compute)
    for (const HelpScope* scope : spinningWaiters_) wanted -= scope->covers(first.origin_);

  for (; wanted > 0 && most > 0; --wanted, --most) {
    ++wakingWorkers_;
    if (sleepingWorkers_ > 0) {
      --sleepingWorkers_;
      ++lock.toWake;
    } else {
      ++lock.toStart;
    }
  }
}

void Workers::wait(const Task& task, const HelpScope& scope) {
  if (task.done()) return;
  Runner runner{.isWorker = false};
  // Spinning would only keep a core from the workers if this thread cannot help, as a kernel that waits for
  // its children cannot.
  const bool helps = scope.lastSequence > 0 && canRunKernels();
  Lock lock(*this);
  for (bool patient = helps; !task.done();) {
    if (TaskPtr next = helps ? chooseForWaiter(scope) : nullptr) {
      execute(next, runner, lock);
      patient = true;
      continue;
    }
    recruit(2, lock);
    if (patient && busyCores_ < cores_) {
      spinningWaiters_.push_back(&scope);
      uint64_t seen = offers_.load(std::memory_order_relaxed);
      lock.without([&] { patient = spinForChange(task, seen); });
      std::erase(spinningWaiters_, &scope);
    } else {
      ++sleepingWaiters_;
      lock.without([&] { task.done_.wait(0); });
      --sleepingWaiters_;
    }
  }
  recruit(2, lock);
}

// False if it gave up.
bool Workers::spinForChange(const Task& task, uint64_t seen) const {
  auto deadline = Clock::now() + kSpinTime;
  for (unsigned turn = 1; !task.done() && (offers_.load(std::memory_order_relaxed) | 1) == (seen | 1);
       ++turn) {
    relax();
    if (turn % 256 != 0) continue;
    if (Clock::now() > deadline) return false;
    sched_yield();
  }
  return true;
}

void Workers::work() {
  Runner runner{.isWorker = true};
  Lock lock(*this);
  --wakingWorkers_;
  for (bool patient = true;;) {
    if (TaskPtr task = chooseForWorker()) {
      execute(task, runner, lock);
      patient = true;
      continue;
    }
    // One core is left to the program, unless it is asleep.
    unsigned spare = cores_ - (sleepingWaiters_ == 0);
    if (patient && busyCores_ < cores_ && busyWorkers_ + spinningWorkers_ < spare) {
      ++spinningWorkers_;
      lock.without([&] { patient = spinForOffer(); });
      --spinningWorkers_;
    } else {
      ++sleepingWorkers_;
      lock.without([&] {
        while (sem_wait(&wakeups_) != 0) continue;
      });
      --wakingWorkers_;
      patient = true;
    }
  }
}

// True once an offer has stood for a whole interval, and false once none has come for a while.
bool Workers::spinForOffer() const {
  auto now = Clock::now(), deadline = now + kSpinTime;
  uint64_t seen = offers_.load(std::memory_order_relaxed);
  for (unsigned poll = 1, standing = 0; now < deadline; ++poll) {
    for (auto next = now + kPollInterval; now < next; now = Clock::now()) relax();
    if (poll % kPollsPerYield == 0) sched_yield();
    uint64_t offers = offers_.load(std::memory_order_relaxed);
    standing = offers & 1 ? standing + 1 : 0;
    if (standing > 0 && (offers == seen || standing > 8)) return true;
    if (offers != seen) deadline = now + kSpinTime;
    seen = offers;
  }
  return false;
}

int Workers::startWorker() {
  auto body = [](void*) -> void* {
    pthread_setname_np(pthread_self(), "heddle-worker");
    instance().work();
    return nullptr;
  };
  // The calling thread may be bound to one core.
  int error = startThread(body, &machine().affinity);
  if (error == 0) return 0;
  std::lock_guard lock(mutex_);
  --wakingWorkers_;
  return error;
}

}  // namespace heddle::cpu
