#include "check/transfers.h"

#include "support/format.h"

namespace heddle::check {
namespace {

using Range = cpu::ObservedRange;

// The first access of the kernel's in the range that conflicts with it, or none.
Record findKernelAccess(const State& state, const Region& region, const Use& kernel, const Range& range) {
  const Shadow& shadow = region.shadow;
  Record found{};
  anyRow(range, [&](uint64_t row) {
    uint64_t first = std::max(row, kernel.range.start),
             end = std::min(row + range.rowBytes, endOf(kernel.range));
    if (first >= end) return false;
    forEachWord(first - region.start, end - first, [&](uint64_t word, uint32_t bytes) {
      for (const auto* records : {&shadow.writes, &shadow.reads, &shadow.otherReads}) {
        Record record{found.bits ? 0 : (*records)[word]};
        bool writes = records == &shadow.writes || record.isAtomic();
        // A copy may set or fetch a flag that the kernel polls.
        if ((record.bytes() & bytes) && writes == kernel.range.written &&
            !state.sites[record.site()].isVolatile && state.tasks.taskAt(record.time()) == kernel.task.get())
          found = record;
      }
    });
    return found.bits != 0;
  });
  return found;
}

void checkRaces(State& state, const Task& task, const Region& region, const Range& range) {
  for (const Use& use : region.uses) {
    if (!(range.written || use.range.written) || use.task->precedes(task.clock)) continue;
    bool isKernel = use.task->kind == Task::Kind::Kernel;
    Record record = isKernel ? findKernelAccess(state, region, use, range) : Record{};
    if (isKernel ? record.bits != 0
                 : anyRow(range, [&](uint64_t row) { return overlaps(use.range, row, range.rowBytes); }))
      return reportStreamRace(state, region, task, 0, range.written, *use.task, record.site(),
                              use.range.written);
  }
}

// Null if the range is not all in a live region. Only a library's work has not been checked by the device.
RegionPtr admit(State& state, const Task& task, const Range& range) {
  RegionPtr region = state.regions.nearest(range.start);
  uint64_t bytes = endOf(range) - range.start;
  bool inside = region && region->holds(range.start, bytes);
  if (region) state.guard.open(region);
  if (inside && region->isLiveFor(task)) return region;
  if ((task.kind != Task::Kind::HostWork && !inside) || (region && region->kind == Region::Kind::Mapped))
    return nullptr;
  BadAddress bad(region.get(), range.start, bytes, range.written);
  if (Report* report = state.reports.add({bad.kind, task.site.key()})) {
    report->place = task.site;
    bad.explain(*report, task.describe());
  }
  if (region) HostGuard::openStray(*region, range.start, bytes);
  return nullptr;
}

bool isWhollyUndefined(const Region& region, const Range& range) {
  return !anyRow(range, [&](uint64_t row) { return region.defined.any(row - region.start, range.rowBytes); });
}

const char* allocatorOf(bool managed) { return managed ? "cudaMallocManaged" : "cudaMalloc"; }

void reportUnwritten(State& state, const Task& task, const Region& region) {
  Report* report = state.reports.add({Kind::Uninitialized, task.site.key()});
  if (!report) return;
  report->setWarning(task.kind == Task::Kind::Copy);
  report->headline = format("{} read {} that nothing has written", task.describe(), region.describe());
  report->place = task.site;
  region.mentionIn(*report);
  report->help =
      format("{} does not clear memory; check that the copy or kernel that should fill it comes first",
             allocatorOf(region.managed));
}

// Undefined bytes may be copied, so long as nothing is made of them.
void checkCopyToHost(State& state, const Task& task, const Region& from, const Range& range) {
  if (anyRow(range, [&](uint64_t row) { return from.defined.anyCopied(row - from.start, range.rowBytes); }))
    reportUndefinedCopy(state, *from.defined.source, "copied to the host", task.site, true);
  else if (!from.defined.everDefined() && !state.reports.count())
    reportUnwritten(state, task, from);
}

void copyDefinedness(Region& to, const Range& toRange, const Region& from, const Range& fromRange) {
  for (uint64_t slice = 0; slice < toRange.slices; ++slice)
    for (uint64_t row = 0; row < toRange.rows; ++row) {
      auto offsetIn = [&](const Region& region, const Range& range) {
        return range.start - region.start + slice * range.slicePitch + row * range.rowPitch;
      };
      to.defined.copy(offsetIn(to, toRange), from.defined, offsetIn(from, fromRange), toRange.rowBytes);
    }
}

void updateDefinedness(State& state, const Task& task, const std::vector<RegionPtr>& regions) {
  for (size_t i = 0; i < regions.size(); ++i)
    if (const Range& range = task.ranges[i]; regions[i] && !range.written)
      regions[i]->defineTouchedPages(range.start - regions[i]->start, endOf(range) - range.start);
  if (task.kind == Task::Kind::Copy && regions[1]) {
    if (regions[0] && regions[0]->isOnlyForDevice())
      return copyDefinedness(*regions[0], task.ranges[0], *regions[1], task.ranges[1]);
    if (!regions[0] || regions[0]->isForHost()) checkCopyToHost(state, task, *regions[1], task.ranges[1]);
  }
  for (bool written : {false, true})
    for (size_t i = 0; i < regions.size(); ++i) {
      const Range& range = task.ranges[i];
      if (!regions[i] || range.written != written) continue;
      Region& region = *regions[i];
      if (written)
        anyRow(range, [&](uint64_t row) {
          return region.defined.define(row - region.start, range.rowBytes), false;
        });
      else if (task.kind == Task::Kind::HostWork && isWhollyUndefined(region, range))
        reportUnwritten(state, task, region);
    }
}

}  // namespace

void State::addUse(const RegionPtr& region, Use use) {
  constexpr size_t kMostUses = 128;
  std::erase_if(region->uses, [&](const Use& old) {
    bool covered = use.range.written >= old.range.written && use.range.rows * use.range.slices == 1 &&
                   use.range.start <= old.range.start && endOf(old.range) <= endOf(use.range);
    return tasks.precedesHost(*old.task) ||
           (covered && use.task->kind != Task::Kind::Kernel && old.task->precedes(use.task->clock));
  });
  if (region->uses.size() >= kMostUses) region->uses.erase(region->uses.begin());
  region->uses.push_back(std::move(use));
  guard.watch(region);
}

std::vector<Range> gatherRanges(const cpu::ObservedTask& task) {
  std::vector<Range> ranges;
  for (const Range& next : task.ranges) {
    if (!next.rowBytes || !next.rows || !next.slices) continue;
    Range* last = task.kind == Task::Kind::HostWork && !ranges.empty() ? &ranges.back() : nullptr;
    // Separate buffers are much further apart than this.
    constexpr uint64_t kWidestPitch = 1 << 20;
    uint64_t pitch = !last ? 0 : last->rows > 1 ? last->rowPitch : next.start - last->start;
    if (last && last->written == next.written && last->rowBytes == next.rowBytes && pitch >= next.rowBytes &&
        pitch < kWidestPitch && next.start == last->start + last->rows * pitch) {
      last->rowPitch = pitch;
      ++last->rows;
    } else {
      ranges.push_back(next);
    }
  }
  return ranges;
}

void checkTransfer(State& state, Task& task) {
  if (task.ranges.empty()) return;
  std::vector<RegionPtr> regions;
  for (const Range& range : task.ranges) regions.push_back(admit(state, task, range));
  updateDefinedness(state, task, regions);
  // Such a value is a flag, which others poll.
  if (task.kind == Task::Kind::WriteValue) return state.tasks.hostFollows(task);
  for (size_t i = 0; i < regions.size(); ++i) {
    if (!regions[i]) continue;
    checkRaces(state, task, *regions[i], task.ranges[i]);
    state.addUse(regions[i], {task.shared_from_this(), task.ranges[i]});
  }
}

void reportStreamRace(State& state, const Region& region, const Task& task, uint32_t site, bool written,
                      const Task& earlier, uint32_t earlierSite, bool earlierWritten, bool sameValue) {
  auto [low, high] = std::minmax({task.site.key(), earlier.site.key()});
  Report* report = state.reports.add({Kind::Race, low, high}, !sameValue);
  if (!report) return;
  report->setWarning(sameValue);
  report->headline = format("{} {} {} that {} in another stream may still be {}", task.describe(),
                            written ? "wrote" : "read", region.describe(), earlier.describe(),
                            earlierWritten ? "writing" : "reading");
  report->place = site ? Place(state.sites[site].location) : Place(task.site);
  report->notes = {sameValue ? "both write the same value" : "no event or synchronisation orders the two"};
  for (const Task* each : {&earlier, &task})
    if (each->kind == Task::Kind::Kernel) report->kernel = each->name;
  if (site) report->mention("this one was launched", task.site);
  report->mention("the other was queued", earlier.site);
  report->mention(earlierWritten ? "writes" : "reads", state.sites[earlierSite].location);
  region.mentionIn(*report);
  report->help = "use one stream for both, or order them with cudaEventRecord and cudaStreamWaitEvent";
}

Report* reportUndefinedCopy(State& state, const UndefinedSource& source, const char* fate, Place where,
                            bool toHost) {
  const Site& site = state.sites[source.site];
  bool doubtful = toHost && source.partlyDefined;
  Report* report = state.reports.add({Kind::Uninitialized, site.line}, !doubtful);
  if (!report) return nullptr;
  report->setWarning(doubtful);
  report->headline = format("kernel `{}` read {} where nothing had written", source.kernel, source.memory);
  report->kernel = source.kernel;
  report->place = site.location;
  report->who = source.who;
  if (fate) report->mention(format("the value was {}", fate), std::move(where));
  if (!source.shared) report->mention("allocated", source.allocated);
  report->launched = source.launched;
  report->help = source.shared
                     ? "shared memory starts with any values: write it, then call __syncthreads()"
                     : format("{} does not clear memory: copy to all of it first, or use cudaMemset",
                              allocatorOf(source.managed));
  return report;
}

}  // namespace heddle::check
