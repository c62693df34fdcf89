#include "profile/report/json.h"

#include "profile/report/findings.h"

namespace heddle::profile {
namespace {

// The names of estimates say so.
std::string timed(const Profile& profile, const char* name) {
  return (profile.isMeasured() ? "" : "estimated_") + std::string(name);
}

void addCounters(Json& json, const Counters& counters) {
  for (size_t i = 0; i < kCounters; ++i) json[kCounterNames[i]] = counters[i];
  json["shared_load_bank_conflicts"] = excessOf(counters, AccessKind::SharedLoad);
  json["shared_store_bank_conflicts"] = excessOf(counters, AccessKind::SharedStore);
  json["active_lanes_per_warp"] = 1.0 * counters[ActiveLanes] / std::max<uint64_t>(counters[Instructions], 1);
}

void addShape(Json& json, const Profile& profile, const KernelRecord& kernel, const WorkRecord& launch,
              const LaunchEstimate* estimate) {
  json["grid"] = launch.grid;
  json["block"] = launch.block;
  json["static_shared_bytes"] = kernel.sharedBytes;
  json["dynamic_shared_bytes"] = launch.dynamicSharedBytes;
  json["local_bytes"] = kernel.localBytes;
  json["registers"] = estimate ? estimate->registers : kernel.registers;
  json["registers_are_estimated"] = estimate && !profile.registers;
  if (!estimate) return;
  const Occupancy& occupancy = estimate->occupancy;
  Json& described = json["occupancy"];
  described["fraction"] = occupancyOf(*profile.card, occupancy);
  described["blocks"] = occupancy.blocks;
  described["warps"] = occupancy.warps;
  described["limiter"] = kResourceNames[occupancy.limiter];
  for (size_t i = 0; i < Occupancy::kResources; ++i)
    if (occupancy.allowed[i] != Occupancy::kUnlimited)
      described["blocks_allowed_by"][kResourceNames[i]] = occupancy.allowed[i];
}

void addRoofline(Json& json, const Counters& counters, uint64_t bytes, double seconds,
                 const Demands& demands) {
  uint64_t operations = counters[Fp16] + counters[Fp32] + counters[Fp64] + counters[Tensor];
  json["estimated_bound"] = Demands::kNames[demands.busiest()];
  Json& roofline = json["roofline"];
  roofline["operations"] = operations;
  roofline["bytes"] = bytes;
  roofline["operations_per_byte"] = bytes ? Json(1.0 * operations / bytes) : Json();
  roofline["estimated_operations_per_second"] = operations / seconds;
  roofline["estimated_bytes_per_second"] = bytes / seconds;
}

Json describeLine(const Kernel::Place& place, const Line& line) {
  Json json;
  json["file"] = place.first;
  json["line"] = place.second;
  addCounters(json, line.counters);
  Json& samples = json["worst_accesses"] = Json::array();
  for (const Sample& sample : line.samples) {
    Json& described = samples.emplace_back();
    described["kind"] = kAccessNames[static_cast<size_t>(sample.kind)];
    described["width"] = sample.width;
    described["cost"] = sample.cost;
    described["ideal"] = sample.ideal;
    for (unsigned lane = 0; lane < sample.offsets.size(); ++lane)
      described["offsets"].push_back(sample.mask >> lane & 1 ? Json(sample.offsets[lane]) : Json());
  }
  return json;
}

Json describeKernel(const Profile& profile, const Kernel& kernel) {
  Json json;
  json["kernel"] = kernel.name;
  json["signature"] = kernel.signature;
  json["symbol"] = kernel.record.name;
  json["launches"] = kernel.total.count;
  json[timed(profile, "seconds")] = kernel.total.seconds;
  addShape(json, profile, kernel.record, kernel.launch, profile.isMeasured() ? nullptr : &kernel.estimate);
  if (profile.isMeasured()) return json;

  addCounters(json, kernel.counters);
  addRoofline(json, kernel.counters, kernel.total.bytes, kernel.total.seconds, kernel.demands);
  for (size_t i = 0; i < Demands::kParts; ++i)
    json["estimated_busy_seconds"][Demands::kNames[i]] = kernel.demands.seconds[i];
  Json& lines = json["lines"] = Json::array();
  for (const auto& [place, line] : kernel.lines) lines.push_back(describeLine(place, line));
  return json;
}

Json describeKind(const TransferKind& kind) {
  Json json;
  json["kind"] = kind.action();
  json["name"] = kind.title();
  json["direction"] = kind.direction();
  json["pageable"] = kind.isPageable();
  return json;
}

Json describeGpu(const Profile& profile) {
  Json json;
  json["title"] = profile.device();
  if (profile.isMeasured()) return json;
  const Card& card = *profile.card;
  json["name"] = card.name;
  json["multiprocessors"] = card.multiprocessors;
  json["bytes_per_second"] = card.bandwidth;
  for (auto [name, peak] :
       {std::pair("fp16", card.fp16), {"fp32", card.fp32}, {"fp64", card.fp64}, {"tensor", card.tensor}})
    json["operations_per_second"][name] = peak;
  return json;
}

}  // namespace

std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json describeWork(const Profile& profile, const Span& span) {
  const WorkRecord& work = *span.work;
  Json json = span.kernel ? Json() : describeKind({work.kind, work.from, work.to, work.name});
  if (span.kernel) {
    json["kernel"] = span.kernel->name;
    json["symbol"] = span.kernel->record.name;
    if (span.estimate) addCounters(json, work.counters);
    addShape(json, profile, span.kernel->record, work, span.estimate);
    if (span.estimate) addRoofline(json, work.counters, work.bytes, span.seconds, span.estimate->demands);
  } else {
    json["bytes"] = work.bytes;
  }
  json["process"] = span.process;
  json["device"] = span.lane / Span::kDeviceLanes;
  json["stream"] = span.lane % Span::kDeviceLanes;
  if (!span.range.empty()) json["range"] = span.range;
  json[timed(profile, "start")] = span.start;
  json[timed(profile, "seconds")] = span.seconds;
  return json;
}

Json describeProfile(const Profile& profile) {
  Json json;
  json["program"] = profile.program;
  json["measured"] = profile.isMeasured();
  json["gpu"] = describeGpu(profile);
  json[timed(profile, "seconds")] = profile.seconds;
  for (const char* list : {"findings", "kernels", "transfer_totals", "ranges"}) json[list] = Json::array();
  std::vector<const Kernel*> kernels = rankKernels(profile);
  for (const Kernel* kernel : kernels) json["kernels"].push_back(describeKernel(profile, *kernel));
  for (const Finding& finding : profile.findings) {
    Json& described = json["findings"].emplace_back();
    described["kind"] = finding.kind;
    if (finding.kernel) {
      described["kernel"] = finding.kernel->name;
      described["kernel_index"] = std::ranges::find(kernels, finding.kernel) - kernels.begin();
    }
    if (!finding.place.first.empty()) {
      described["file"] = finding.place.first;
      described["line"] = finding.place.second;
    }
    described["message"] = finding.headline;
    described["advice"] = finding.advice;
    described["estimated_seconds"] = finding.seconds;
  }
  for (const auto& [kind, total] : profile.transfers) {
    Json& described = json["transfer_totals"].emplace_back(describeKind(kind));
    described["count"] = total.count;
    described["bytes"] = total.bytes;
    described[timed(profile, "seconds")] = total.seconds;
  }
  for (const auto& [name, range] : profile.ranges) {
    Json& described = json["ranges"].emplace_back();
    described["name"] = name;
    described["count"] = range.count;
    described[timed(profile, "seconds")] = range.seconds;
    described[timed(profile, "device_seconds")] = range.deviceSeconds;
  }
  return json;
}

}  // namespace heddle::profile
