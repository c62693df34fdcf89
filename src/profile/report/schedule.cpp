#include "profile/report/schedule.h"

#include <algorithm>

#include "profile/report/estimate.h"

namespace heddle::profile {
namespace {

using StreamKind = CallRecord::StreamKind;

constexpr size_t kMostBusy = 1024;

double doneAt(const std::unordered_map<uint64_t, double>& times, uint64_t key) {
  auto found = times.find(key);
  return found == times.end() ? 0 : found->second;
}

}  // namespace

// The legacy stream and the blocking streams wait for each other.
double Schedule::streamReady() const {
  const Device& device = devices_.at(call_.device);
  double ready = std::max(host_, doneAt(streams_, call_.stream));
  if (call_.streamKind == StreamKind::Independent) return ready;
  return std::max(ready, call_.streamKind == StreamKind::Legacy ? device.blocking : device.legacy);
}

void Schedule::occupyStream(double until) {
  Device& device = devices_[call_.device];
  streams_[call_.stream] = until;
  device.all = std::max(device.all, until);
  if (call_.streamKind == StreamKind::Legacy) device.legacy = std::max(device.legacy, until);
  if (call_.streamKind == StreamKind::Blocking) device.blocking = std::max(device.blocking, until);
}

double Schedule::begin(const CallRecord& call) {
  using enum CallRecord::Kind;
  // A loop that polls would end as soon as the work does.
  uint64_t since = lastReturn_ ? lastReturn_ : origin_;
  if (call.begin > since && !polling_) host_ += 1e-9 * static_cast<double>(call.begin - since);
  lastReturn_ = std::max(lastReturn_, call.end);
  polling_ = call.kind == Poll;
  call_ = call;
  devices_.try_emplace(call.device);

  if (streams_.size() + events_.size() > pruneAt_) {
    for (auto* times : {&streams_, &events_})
      std::erase_if(*times, [&](const auto& entry) { return entry.second <= host_; });
    pruneAt_ = 4096 + 2 * (streams_.size() + events_.size());
  }

  double began = host_;
  switch (call.kind) {
    case Queue: host_ += kCallSeconds; break;
    case RecordEvent: occupyStream(events_[call.object] = streamReady()); break;
    case WaitEvent: occupyStream(std::max(streamReady(), doneAt(events_, call.object))); break;
    case SynchronizeEvent: host_ = std::max(host_, doneAt(events_, call.object)); break;
    case SynchronizeStream: host_ = streamReady(); break;
    case SynchronizeDevice: host_ = std::max(host_, devices_[call.device].all); break;
    default: break;
  }
  return began;
}

double Schedule::place(const WorkRecord& work, double seconds, double share) {
  Device& device = devices_[call_.device];
  Engine& engine = work.to != Memory::Device     ? device.toHost
                   : work.from != Memory::Device ? device.toDevice
                                                 : device.compute;
  engine.erase(engine.begin(), engine.upper_bound(host_));
  if (engine.size() > kMostBusy) engine.erase(engine.begin());

  // It starts once it fits beside what is running, and beside each thing that starts while it runs.
  double start = streamReady();
  for (auto next = engine.upper_bound(start); next != engine.end(); next = engine.upper_bound(start)) {
    double load = share, clash = 0;
    for (auto busy = next; busy != engine.end() && !clash; ++busy) {
      if (busy->second.start >= start + seconds) continue;
      if (busy->second.start <= start) load += busy->second.share;
      clash = share + busy->second.share > 1 ? busy->first : load > 1 ? next->first : 0;
    }
    if (!clash) break;
    start = clash;
  }
  engine.emplace(start + seconds, Busy{start, share});
  occupyStream(start + seconds);
  if (call_.blocks) host_ = start + seconds;
  return start;
}

}  // namespace heddle::profile
