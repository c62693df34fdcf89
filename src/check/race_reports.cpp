// Tells races from the ways in which threads are meant to communicate, and explains them.
#include "check/races.h"
#include "check/transfers.h"
#include "support/format.h"

namespace heddle::check {
namespace {

using Action = Site::Action;

struct Verdict {
  enum class Level { Fine, Warning, Error };

  Level level;
  const char* help = nullptr;  // if the usual one does not fit
};

constexpr Verdict kFine{Verdict::Level::Fine}, kError{Verdict::Level::Error};

constexpr Verdict warning(const char* help) { return {Verdict::Level::Warning, help}; }

constexpr Verdict kWarpSynchronous = warning(
    "since Volta the lanes of a warp need not run in step: put __syncwarp() between the two, or use "
    "shuffles");

bool isWithinBlock(Order order) { return order == Order::OtherLane || order == Order::OtherWarp; }

Verdict judgeStrongPair(const Conflict& conflict, const Site& earlier, const Site& own, bool polls) {
  if (!earlier.isVolatile || !own.isVolatile) {
    if ((!earlier.blockScope && !own.blockScope) || isWithinBlock(conflict.order)) return kFine;
    return {Verdict::Level::Error, "an atomic of block scope is not atomic for other blocks"};
  }
  if (polls || conflict.order == Order::OnlyByLock) return kFine;
  if (earlier.action == Action::Write && own.action == Action::Write && conflict.readFirst &&
      !conflict.sameValue)
    return {Verdict::Level::Error, "volatile does not make an update atomic: use atomicAdd or its kin"};
  if (conflict.order == Order::OtherLane) return kWarpSynchronous;
  if (conflict.sameValue || earlier.manner == Site::Manner::SameValue) return kFine;
  return conflict.part.isShared() ? kError
                                  : warning("volatile orders nothing: use atomics, or separate kernels");
}

Verdict judgePair(const Conflict& conflict, const Site& earlier, const Site& own, bool polls) {
  if (earlier.strong && own.strong) return judgeStrongPair(conflict, earlier, own, polls);
  // CUB's blocks compact data in place. Each publishes its count, which depends on all that it has read, with
  // no fence.
  if (polls && earlier.inLibrary && own.inLibrary && conflict.order == Order::OtherBlock &&
      earlier.action == Action::Read)
    return kFine;
  if (conflict.sameValue || earlier.manner == Site::Manner::SameValue)
    return warning(
        "the threads write the same value, which GPUs tolerate; let one thread write it, or use an atomic");
  if (conflict.order == Order::OnlyByLock)
    return warning("the lock has no fence: call __threadfence() after taking it and before releasing it");
  const Site &strong = earlier.strong ? earlier : own, &plain = earlier.strong ? own : earlier;
  if (!strong.strong) return kError;
  if (plain.action == Action::Read && strong.action == Action::Swap) return kFine;
  // if (*top > 0 && (index = atomicSub(top, 1)) > 0) ...
  constexpr uint32_t kLinesOfATest = 3;
  bool guards = strong.answers && plain.location.file == strong.location.file &&
                strong.location.line - plain.location.line <= kLinesOfATest;
  if (plain.action == Action::Read && (strong.action == Action::Settle || guards))
    return warning("the plain read may see an old value; that is harmless only if an atomic then decides");
  if (&plain == &own ? conflict.afterFence : plain.manner == Site::Manner::AfterFence)
    return warning("write a flag that others poll with an atomic, or through a volatile pointer");
  return strong.isVolatile && conflict.order == Order::OtherLane ? kWarpSynchronous : kError;
}

const char* usualHelp(const Conflict& conflict, const Site& earlier, const Site& own) {
  bool bothWrite = earlier.action == Action::Write && own.action == Action::Write;
  if (earlier.line == own.line && bothWrite && !conflict.readFirst)
    return "give each thread an element of its own, or let only one of them write";
  if (earlier.line == own.line && (bothWrite || !conflict.part.isShared()))
    return "if the threads update one value, use an atomic such as atomicAdd; if they read each other's "
           "elements, write to a second buffer";
  if (isWithinBlock(conflict.order)) return "put __syncthreads() between the two accesses";
  return "blocks run in any order, and __syncthreads() does not span them: use two kernels, or atomics with "
         "__threadfence()";
}

const char* verbOf(const Site& site) {
  return site.action == Action::Read    ? "reads"
         : site.action == Action::Write ? "writes"
                                        : "atomically updates";
}

}  // namespace

void judge(Launch& launch, const Conflict& conflict) {
  State& state = launch.state;
  const RegionAccess& part = conflict.part;
  const Site &earlier = state.sites[conflict.earlier.site()], &own = launch.siteOf(part.access.site);
  Verdict verdict = judgePair(conflict, earlier, own, launch.code.plan.polls);
  bool isError = verdict.level == Verdict::Level::Error;
  if (verdict.level == Verdict::Level::Fine || (!isError && earlier.inLibrary && own.inLibrary)) return;
  if (conflict.order == Order::OtherTask)
    return reportStreamRace(state, part.region, launch.task, launch.numberOf(part.access.site),
                            own.action != Action::Read, *state.tasks.taskAt(conflict.earlier.time()),
                            conflict.earlier.site(), earlier.action != Action::Read, !isError);

  // A read that came too early is a race, and not also a read of what nothing wrote.
  if (isError && earlier.action == Action::Read && earlier.line != own.line)
    state.reports.withdraw({Kind::Uninitialized, earlier.line});

  auto [low, high] = std::minmax(earlier.line, own.line);
  // All the steps of a warp-synchronous reduction have one cause.
  Cause cause = verdict.help == kWarpSynchronous.help ? Cause{Kind::Race, launch.task.site.key(), 0}
                                                      : Cause{Kind::Race, low, high};
  // Two writes say most about an update that is lost.
  unsigned rank = isError * 2 + (own.action == earlier.action && conflict.readFirst);
  Report* report = launch.report(cause, part.access.site, part.thread(conflict.lane), rank);
  if (!report) return;

  uint64_t block =
      part.isShared() ? launch.order.block().index : launch.order.blockAt(conflict.earlier.time());
  const char* others = block != launch.order.block().index ? "blocks" : "threads";
  report->setWarning(!isError);
  report->headline = format("{} of {} race on {}", others, launch.task.describe(), part.region.describe());
  report->label = format("{} offset {}", verbOf(own), part.offset(conflict.lane));
  report->notes = {format("{} {} it at {}, and nothing orders the two",
                          launch.describeThread(conflict.earlier.thread(), block), verbOf(earlier),
                          spell(earlier.location))};
  report->related = {earlier.location};
  part.region.mentionIn(*report);
  report->help = verdict.help ? verdict.help : usualHelp(conflict, earlier, own);
}

}  // namespace heddle::check
