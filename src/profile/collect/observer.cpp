// Watches the CPU device: counts what each launch does, and describes the work that no call describes.
#include "cpu/abi/observer.h"

#include "profile/collect/kernel_counts.h"
#include "profile/collect/managed_memory.h"
#include "profile/collect/progress.h"
#include "profile/collect/recorder.h"

namespace heddle::profile {
namespace {

using Task = cpu::ObservedTask::Kind;

struct Note : cpu::TaskNote {
  void add(WorkRecord record) const { Recorder::instance().addWork(activity.get(), std::move(record)); }
  void addMigration(uint64_t bytes) const {
    if (bytes) add(ManagedMemory::migration(bytes, false));
  }

  std::shared_ptr<Activity> activity;
  Task kind{};
  std::optional<WorkRecord> work;  // until it is in the trace
  std::vector<cpu::ObservedRange> ranges;
};

struct LaunchNote : Note {
  // When its own blocks have ended, so that it comes before its children.
  void complete() {
    if (!work) return;
    if (counts) {
      uint64_t migrated = 0;
      auto [read, written, updated] = footprint->countSectors([&](uint64_t start) {
        migrated += ManagedMemory::instance().useOnDevice(start, Footprint::kGranuleBytes);
      });
      work->bytes = kSectorBytes * (read + written + 2 * updated);
      work->atomicSectors = updated;
      work->kernel = counts->number();
      // Lines are written seldom in long runs, but a short one loses nothing if it crashes.
      static std::atomic<uint64_t> launches{0};
      if (uint64_t number = ++launches; number <= 256)
        counts->writeLines();
      else if (number % 256 == 0)
        KernelCounts::writeAllLines();
      addMigration(migrated);
      add(std::move(*work));
    }
    ManagedMemory::instance().useEnded();
    progress->finished = progress->blocks;
    work.reset();
    counts.reset();
    footprint.reset();
  }

  KernelRecord resources;
  std::shared_ptr<Progress::Launch> progress;
  std::mutex mutex;
  std::shared_ptr<KernelCounts> counts;
  std::optional<Footprint> footprint;
  unsigned threads = 0;
};

class LaunchCounter final : public cpu::KernelObserver {
 public:
  // With the note's mutex held.
  explicit LaunchCounter(LaunchNote& note)
      : note_(note), tallies_(note.counts->borrow()), footprint_(*note.footprint) {
    ++note.threads;
  }

  ~LaunchCounter() override {
    std::lock_guard lock(note_.mutex);
    note_.counts->giveBack(std::move(tallies_), note_.work->counters);
    note_.progress->finished += unreported_;
    if (--note_.threads == 0 && note_.progress->finished == note_.progress->blocks) note_.complete();
  }

  void accessed(const cpu::Access& access) override {
    tallies_[access.site.index].accessed(access, footprint_);
  }
  void reached(const cpu::Probe& probe) override { tallies_[probe.site.index].reached(probe); }

  void blockEnded(const cpu::BlockState&) override {
    if (++unreported_ > note_.progress->blocks / 1024)
      note_.progress->finished += std::exchange(unreported_, 0);
  }

 private:
  LaunchNote& note_;
  KernelCounts::Tallies tallies_;
  Footprint::Marker footprint_;
  uint64_t unreported_ = 0;
};

uint64_t bytesOf(const cpu::ObservedRange& range) { return range.rowBytes * range.rows * range.slices; }

class Profiler final : public cpu::Observer {
 public:
  Profiler() : Observer({.counts = true}) {}

  void allocated(const cpu::ObservedMemory& memory) override {
    using enum cpu::ObservedMemory::Kind;
    if (memory.managed && memory.kind != Variable) ManagedMemory::instance().add(memory.start, memory.bytes);
    std::lock_guard lock(mutex_);
    allocations_[memory.start] = {
        memory.start + memory.bytes,
        memory.kind == Pinned || memory.kind == Registered ? Memory::Pinned : Memory::Device};
  }

  void freed(uint64_t start, cpu::TaskNote*, bool) override {
    ManagedMemory::instance().remove(start);
    std::lock_guard lock(mutex_);
    allocations_.erase(start);
  }

  std::shared_ptr<cpu::TaskNote> queued(const cpu::ObservedTask& task) override {
    auto* parent = static_cast<Note*>(task.parent);
    auto activity = parent ? parent->activity : currentActivity ? *currentActivity : nullptr;
    if (Recorder::instance().measures() || (!activity && task.kind != Task::Kernel)) return nullptr;
    std::shared_ptr<Note> note = task.kind == Task::Kernel ? describeLaunch(task) : std::make_shared<Note>();
    // A call that copies or fills has said so itself.
    if (task.kind == Task::HostWork ? !task.name.empty()
                                    : task.kind != Task::Kernel && (parent || activity->isGraph))
      note->work = describe(task);
    note->activity = std::move(activity);
    note->kind = task.kind;
    note->ranges = task.ranges;
    return note;
  }

  void started(cpu::TaskNote& task) override {
    auto& note = static_cast<Note&>(task);
    if (!usesMemory(note)) return;
    for (WorkRecord& migration : ManagedMemory::instance().useStarted()) note.add(std::move(migration));
    if (note.kind == Task::Kernel) Progress::instance().started(static_cast<LaunchNote&>(note).progress);
  }

  std::unique_ptr<cpu::KernelObserver> joined(cpu::TaskNote& task, const cpu::KernelCode& code) override {
    auto& note = static_cast<LaunchNote&>(task);
    std::lock_guard lock(note.mutex);
    if (!note.work) return std::make_unique<cpu::KernelObserver>();
    if (!note.counts) {
      note.counts = KernelCounts::of(code, note.resources);
      note.footprint.emplace();
    }
    return std::make_unique<LaunchCounter>(note);
  }

  void finished(cpu::TaskNote& task) override {
    auto& note = static_cast<Note&>(task);
    if (note.kind == Task::Kernel) return static_cast<LaunchNote&>(note).complete();
    if (!usesMemory(note)) return;
    // A copy works on pages wherever they are.
    for (const cpu::ObservedRange& range : note.ranges)
      if (note.kind != Task::Copy)
        note.addMigration(ManagedMemory::instance().useOnDevice(range.start, bytesOf(range)));
    ManagedMemory::instance().useEnded();
    if (note.work) note.add(std::move(*note.work));
  }

 private:
  static bool usesMemory(const Note& note) { return note.kind == Task::Kernel || !note.ranges.empty(); }

  static std::shared_ptr<Note> describeLaunch(const cpu::ObservedTask& task) {
    const cpu::ObservedKernel& kernel = task.kernel;
    auto note = std::make_shared<LaunchNote>();
    note->work = {.grid = {kernel.grid.x, kernel.grid.y, kernel.grid.z},
                  .block = {kernel.block.x, kernel.block.y, kernel.block.z},
                  .dynamicSharedBytes = kernel.dynamicSharedBytes,
                  .carveout = kernel.carveout};
    note->resources = {.sharedBytes = kernel.staticSharedBytes, .localBytes = kernel.localBytes};
    note->progress = std::make_shared<Progress::Launch>();
    note->progress->kernel = task.name;
    note->progress->blocks = kernel.grid.count();
    return note;
  }

  std::optional<WorkRecord> describe(const cpu::ObservedTask& task) {
    using enum WorkRecord::Kind;
    if (task.kind == Task::Fill) return WorkRecord{.kind = Fill, .bytes = bytesOf(task.ranges[0])};
    if (task.kind == Task::Copy)
      return WorkRecord{.kind = Copy,
                        .bytes = bytesOf(task.ranges[0]),
                        .from = kindAt(task.ranges[1].start),
                        .to = kindAt(task.ranges[0].start)};
    if (task.kind != Task::HostWork) return std::nullopt;
    WorkRecord work{.kind = Opaque, .name = task.name};
    for (const cpu::ObservedRange& range : task.ranges) work.bytes += bytesOf(range);
    return work;
  }

  Memory kindAt(uint64_t address) {
    std::lock_guard lock(mutex_);
    auto found = allocations_.upper_bound(address);
    if (found == allocations_.begin()) return Memory::Pageable;
    --found;
    return address < found->second.end ? found->second.kind : Memory::Pageable;
  }

  struct Allocation {
    uint64_t end;
    Memory kind;
  };

  std::mutex mutex_;
  std::map<uint64_t, Allocation> allocations_;
};

}  // namespace
}  // namespace heddle::profile

heddle::cpu::Observer* heddleCreateObserver() { return new heddle::profile::Profiler; }
