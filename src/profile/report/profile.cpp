#include "profile/report/profile.h"

#include <algorithm>
#include <set>

#include "profile/report/schedule.h"
#include "profile/report/text.h"
#include "profile/trace/trace_file.h"
#include "support/format.h"

namespace heddle::profile {
namespace {

// Names that programs make up, such as "step 1234", must not fill memory.
constexpr size_t kMostRangeNames = 2000;

class ProcessReader {
 public:
  using KernelIndex = std::map<std::tuple<std::string, uint32_t, uint32_t>, Kernel*>;

  ProcessReader(Profile& profile, KernelIndex& index, std::span<Listener* const> listeners, uint32_t process,
                uint64_t& origin)
      : profile_(profile), index_(index), listeners_(listeners), process_(process), origin_(origin) {}

  void operator()(GpuRecord& record) { profile_.gpu = std::move(record.name); }

  void operator()(KernelRecord& record) {
    Kernel*& kernel = index_[{record.name, record.registers, record.sharedBytes}];
    if (!kernel) {
      std::string signature = signatureOf(record.name);
      kernel = &profile_.kernels.emplace_back(Kernel{shortNameOf(signature), signature, record});
    }
    kernels_.push_back(kernel);
  }

  void operator()(LineRecord& record) {
    Line& line = kernels_[record.kernel]->lines[{record.file, record.number}];
    line.counters += record.line.counters;
    for (const Sample& sample : record.line.samples) line.offer(sample);
  }

  void operator()(CallRecord& call) {
    endCall();
    if (!origin_) origin_ = call.begin;
    if (!schedule_) schedule_.emplace(origin_);
    began_ = profile_.isMeasured() ? since(call.begin) : schedule_->begin(call);
    call_ = std::move(call);
    annotate();
  }

  void operator()(WorkRecord& work) {
    if (!schedule_) return;
    Span span{Span::Track::Stream, process_, streamNumber()};
    std::string title =
        format("{}{}", call_.device ? format("device {}, ", call_.device) : "",
               span.lane % Span::kDeviceLanes ? format("stream {}", span.lane % Span::kDeviceLanes)
                                              : "default stream");
    Kernel* kernel = work.kind == WorkRecord::Kind::Kernel ? kernels_[work.kernel] : nullptr;
    LaunchEstimate estimate{.share = 1};
    if (profile_.isMeasured()) {
      span.start = since(work.start);
      span.seconds = 1e-9 * static_cast<double>(work.duration);
    } else {
      if (kernel) {
        estimate = estimateLaunch(*profile_.card, kernel->record, work, profile_.registers);
        span.estimate = &estimate;
      }
      span.seconds = kernel ? estimate.seconds : estimateTransfer(*profile_.card, work);
      span.start = schedule_->place(work, span.seconds, estimate.share);
    }

    if (kernel) {
      addLaunch(*kernel, work, estimate, span.seconds);
      span.name = kernel->name;
    } else {
      TransferKind kind{work.kind, work.from, work.to, work.name};
      profile_.transfers[kind].add(work.bytes, span.seconds);
      span.name = kind.title();
    }
    Thread& thread = threads_[call_.thread];
    for (const auto& [domain, stack] : thread.stacks)
      if (!stack.empty()) span.range = stack.back().name;
    thread.deviceSeconds += span.seconds;
    deviceSeconds_ += span.seconds;
    span.title = title;
    span.work = &work;
    span.kernel = kernel;
    tell(span);
  }

  // Ranges that are still open end with the process.
  void finish() {
    endCall();
    for (auto& [id, thread] : threads_)
      for (auto& [domain, stack] : thread.stacks)
        while (!stack.empty()) pop(thread, stack);
    while (!started_.empty()) endRange(started_.begin()->first);
  }

 private:
  struct OpenRange {
    std::string name;
    double start;
    double deviceSeconds;  // of its thread or its process, when it began
    uint32_t depth = 0;
  };
  struct Thread {
    uint64_t number = 0;
    std::string title;
    std::map<uint64_t, std::vector<OpenRange>> stacks;  // by domain
    uint32_t depth = 0;
    double deviceSeconds = 0;  // of all the work that it has queued
  };

  double since(uint64_t time) const { return 1e-9 * static_cast<double>(std::max(time, origin_) - origin_); }
  double returned() const { return profile_.isMeasured() ? since(call_.end) : schedule_->host(); }

  uint64_t streamNumber() {
    bool isLegacy = call_.streamKind == CallRecord::StreamKind::Legacy;
    uint64_t number = isLegacy ? 0 : streams_.try_emplace(call_.stream, streams_.size() + 1).first->second;
    return call_.device * Span::kDeviceLanes + number;
  }

  Thread& threadOf(uint32_t id) {
    Thread& thread = threads_[id];
    if (!thread.number) thread.title = format("thread {}", thread.number = ++threadCount_);
    return thread;
  }

  void tell(const Span& span) {
    profile_.seconds = std::max(profile_.seconds, span.start + span.seconds);
    for (Listener* listener : listeners_) listener->add(span);
  }

  static void addLaunch(Kernel& kernel, const WorkRecord& work, const LaunchEstimate& estimate,
                        double seconds) {
    kernel.total.add(work.bytes, seconds);
    kernel.counters += work.counters;
    for (size_t i = 0; i < Demands::kParts; ++i) kernel.demands.seconds[i] += estimate.demands.seconds[i];
    if (seconds < kernel.longest) return;
    kernel.longest = seconds;
    kernel.launch = work;
    kernel.estimate = estimate;
  }

  // Shows the time that the host spent waiting.
  void endCall() {
    using enum CallRecord::Kind;
    bool waits = call_.blocks || (call_.kind >= SynchronizeEvent && call_.kind <= SynchronizeDevice);
    if (!waits || returned() - began_ < 1e-6) return;
    Thread& thread = threadOf(call_.thread);
    tell({Span::Track::Calls, process_, thread.number, 0, thread.title, "waiting", began_,
          returned() - began_});
  }

  void annotate() {
    using enum CallRecord::Kind;
    if (call_.kind < PushRange) return;
    Thread& thread = threadOf(call_.kind == NameThread ? call_.object : call_.thread);
    if (call_.kind == NameThread) {
      thread.title = call_.text;
    } else if (call_.kind == Mark) {
      tell({Span::Track::Ranges, process_, thread.number, thread.depth, thread.title, call_.text, began_, 0});
    } else if (call_.kind == PushRange) {
      thread.stacks[call_.object].push_back({call_.text, began_, thread.deviceSeconds, thread.depth++});
    } else if (call_.kind == PopRange) {
      if (auto& stack = thread.stacks[call_.object]; !stack.empty()) pop(thread, stack);
    } else if (call_.kind == StartRange) {
      uint32_t depth = 0;
      while (!depths_.insert(depth).second && depth < 16) ++depth;
      started_[call_.object] = {call_.text, began_, deviceSeconds_, depth};
    } else {
      endRange(call_.object);
    }
  }

  void pop(Thread& thread, std::vector<OpenRange>& stack) {
    close(stack.back(), thread.deviceSeconds,
          {Span::Track::Ranges, process_, thread.number, 0, thread.title});
    stack.pop_back();
    --thread.depth;
  }

  void endRange(uint64_t id) {
    auto node = started_.extract(id);
    if (!node) return;
    depths_.erase(node.mapped().depth);
    close(node.mapped(), deviceSeconds_, {Span::Track::StartedRanges, process_, 0, 0, "process"});
  }

  void close(const OpenRange& open, double deviceSeconds, Span span) {
    span.depth = open.depth;
    span.name = open.name;
    span.start = open.start;
    span.seconds = returned() - open.start;
    bool fits = profile_.ranges.size() < kMostRangeNames || profile_.ranges.contains(open.name);
    Range& range = profile_.ranges[fits ? open.name : "(other ranges)"];
    ++range.count;
    range.seconds += span.seconds;
    range.deviceSeconds += deviceSeconds - open.deviceSeconds;
    tell(span);
  }

  Profile& profile_;
  KernelIndex& index_;
  std::span<Listener* const> listeners_;
  uint32_t process_;
  uint64_t& origin_;

  std::vector<Kernel*> kernels_;
  std::optional<Schedule> schedule_;
  CallRecord call_;
  double began_ = 0, deviceSeconds_ = 0;
  std::unordered_map<uint64_t, uint32_t> streams_;
  std::map<uint32_t, Thread> threads_;
  uint64_t threadCount_ = 0;
  std::map<uint64_t, OpenRange> started_;
  std::set<uint32_t> depths_;
};

}  // namespace

const char* TransferKind::action() const {
  constexpr const char* kActions[] = {"kernel", "copy", "fill", "migration", "prefetch", "other"};
  return kActions[static_cast<size_t>(kind)];
}

const char* Span::category() const {
  return work ? TransferKind{work->kind}.action() : track == Track::Calls ? "wait" : "nvtx";
}

const char* TransferKind::direction() const {
  if (from == Memory::Device) return to == Memory::Device ? "device_to_device" : "device_to_host";
  return to == Memory::Device ? "host_to_device" : "host_to_host";
}

std::string TransferKind::title() const {
  if (kind == WorkRecord::Kind::Opaque) return name;
  if (kind == WorkRecord::Kind::Fill) return action();
  std::string text = format("{} {}{}", action(), direction(), isPageable() ? ", pageable" : "");
  std::ranges::replace(text, '_', ' ');
  return text;
}

void readTraces(const std::filesystem::path& folder, Profile& profile, std::span<Listener* const> listeners) {
  std::set<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    if (entry.path().extension() == ".trace") paths.insert(entry.path());
  ProcessReader::KernelIndex index;
  uint64_t origin = 0;
  uint32_t process = 0;
  for (const std::filesystem::path& path : paths) {
    ProcessReader reader(profile, index, listeners, process++, origin);
    TraceReader trace(path);
    while (auto record = trace.next()) std::visit(reader, *record);
    reader.finish();
    profile.isDamaged |= trace.isDamaged();
  }
}

std::vector<const Kernel*> rankKernels(const Profile& profile) {
  std::multimap<double, const Kernel*, std::greater<>> byTime;
  for (const Kernel& kernel : profile.kernels)
    if (kernel.total.count) byTime.emplace(kernel.total.seconds, &kernel);
  std::vector<const Kernel*> ranked;
  for (auto [seconds, kernel] : byTime) ranked.push_back(kernel);
  return ranked;
}

}  // namespace heddle::profile
