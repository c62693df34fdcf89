// A whole run, summed up. Its size does not depend on the number of launches: those pass through listeners.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <span>

#include "profile/report/estimate.h"

namespace heddle::profile {

struct Total {
  void add(uint64_t moreBytes, double moreSeconds) { *this += {1, moreBytes, moreSeconds}; }
  void operator+=(const Total& more) {
    count += more.count;
    bytes += more.bytes;
    seconds += more.seconds;
  }

  uint64_t count = 0, bytes = 0;
  double seconds = 0;
};

struct Kernel {
  using Place = std::pair<std::string, uint32_t>;  // a file and a line

  std::string name, signature;
  KernelRecord record;
  Total total;
  Counters counters{};
  Demands demands;
  std::map<Place, Line> lines;

  // The launch that stands for all, which is the longest.
  WorkRecord launch;
  LaunchEstimate estimate{};
  double longest = 0;
};

struct TransferKind {
  auto operator<=>(const TransferKind&) const = default;

  const char* action() const;     // "copy", "fill", ...
  const char* direction() const;  // "host_to_device", ...
  std::string title() const;      // "copy host to device"
  bool isPageable() const { return std::min(from, to) == Memory::Pageable; }

  WorkRecord::Kind kind;
  Memory from, to;
  std::string name;  // of opaque work
};

struct Range {
  uint64_t count = 0;
  double seconds = 0, deviceSeconds = 0;  // the latter of the work queued within it
};

struct Finding {
  std::string kind;
  const Kernel* kernel = nullptr;
  Kernel::Place place;  // its line is zero if it has none
  std::string headline, advice;
  double seconds = 0;  // at stake, roughly
};

struct Profile {
  bool isMeasured() const { return !gpu.empty(); }
  std::string_view device() const { return isMeasured() ? gpu : card->title; }

  std::string program;
  const Card* card = &kH100;
  uint32_t registers = 0;  // if the user has given them
  std::string gpu;         // the one that it ran on, if any

  std::deque<Kernel> kernels;
  std::map<TransferKind, Total> transfers;
  std::map<std::string, Range> ranges;
  std::vector<Finding> findings;  // the most important first
  double seconds = 0;
  bool isDamaged = false;  // a trace was, and only what came before that is here
};

// A bar of the timeline.
struct Span {
  enum class Track { Stream, Calls, Ranges, StartedRanges };
  // The streams of device 1 are numbered from here.
  static constexpr uint64_t kDeviceLanes = uint64_t{1} << 24;

  const char* category() const;  // "kernel", "copy", ..., "wait" or "nvtx"

  Track track;
  uint32_t process;
  uint64_t lane;  // the stream or thread, numbered in order of appearance; the legacy stream is zero
  uint32_t depth = 0;
  std::string_view title;  // of the track
  std::string name;
  double start, seconds;

  const WorkRecord* work = nullptr;
  const Kernel* kernel = nullptr;
  const LaunchEstimate* estimate = nullptr;  // unless measured
  std::string_view range;                    // the innermost in which the work was queued
};

class Listener {
 public:
  virtual ~Listener() = default;
  virtual void add(const Span& span) = 0;
};

// Reads the traces that the processes of a run left in `folder`.
void readTraces(const std::filesystem::path& folder, Profile& profile, std::span<Listener* const> listeners);

// The longest first.
std::vector<const Kernel*> rankKernels(const Profile& profile);

}  // namespace heddle::profile
