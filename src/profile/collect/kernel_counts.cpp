#include "profile/collect/kernel_counts.h"

#include <set>
#include <utility>

#include "profile/collect/instruction_mix.h"
#include "profile/collect/recorder.h"
#include "profile/collect/registers.h"

namespace heddle::profile {
namespace {

using Probed = cpu::ProbeSite::Kind;

struct KnownKernels {
  std::mutex mutex;
  std::map<const cpu::KernelProbes*, std::shared_ptr<KernelCounts>> counts;
};

KnownKernels& knownKernels() {
  static auto& kernels = *new KnownKernels;
  return kernels;
}

// One more than the highest that it names, or all if it computes one.
uint32_t barriersOf(const cpu::KernelProbes& probes) {
  uint32_t count = 0;
  for (const cpu::ProbeSite& site : probes.sites) {
    if (site.kind != Probed::Barrier && site.kind != Probed::Arrive) continue;
    const ptx::Operand& id = site.instruction->operands[site.instruction->has("red")];
    count = std::max<uint32_t>(count, id.kind == ptx::Operand::Kind::Integer ? id.value + 1 : cpu::kBarriers);
  }
  return count;
}

}  // namespace

std::shared_ptr<KernelCounts> KernelCounts::of(const cpu::KernelCode& code, const KernelRecord& resources) {
  std::lock_guard lock(knownKernels().mutex);
  auto& counts = knownKernels().counts[code.probes];
  if (!counts) counts = std::make_shared<KernelCounts>(code, resources);
  return counts;
}

void KernelCounts::writeAllLines() {
  std::lock_guard lock(knownKernels().mutex);
  for (auto& [probes, counts] : knownKernels().counts) counts->writeLines();
}

void KernelCounts::forgetAll() {
  writeAllLines();
  std::lock_guard lock(knownKernels().mutex);
  std::erase_if(knownKernels().counts, [](const auto& entry) { return entry.second.use_count() == 1; });
}

KernelCounts::KernelCounts(const cpu::KernelCode& code, KernelRecord resources) {
  const cpu::KernelProbes& probes = *code.probes;
  resources.name = probes.kernel->name;
  resources.registers = estimateRegisters(*probes.kernel);
  resources.barriers = barriersOf(probes);

  number_ = Recorder::instance().addKernel(std::move(resources));

  std::set<const ptx::Function*> examined;
  std::unordered_map<const ptx::Instruction*, MergedAccess> merged;
  for (const cpu::ProbeSite& probe : probes.sites) {
    if (examined.insert(probe.function).second) merged.merge(findMergedAccesses(*probe.function));
    blank_.emplace_back(probe, merged[probe.instruction]);
    Site& site = sites_.emplace_back(Site{lineOf(*probe.function, *probe.instruction)});
    if (probe.kind <= Probed::Atomic) describeAccess(probe, site);
    if (probe.kind == Probed::BasicBlock) describeBlock(probe, site);
    if (probe.kind == Probed::Barrier) site.terms = {{site.line, SiteTally::Runs, Barriers, 1}};
    if (probe.kind == Probed::Branch)
      site.terms = {{site.line, SiteTally::Runs, Branches, 1},
                    {site.line, SiteTally::Splits, DivergentBranches, 1}};
  }
}

// Code that the optimiser made from several lines has none, and goes with the code before it, or else after.
uint32_t KernelCounts::lineOf(const ptx::Function& function, const ptx::Instruction& instruction) {
  const ptx::Instruction *placed = &instruction, *first = function.body.data(), *last = &function.body.back();
  constexpr ptrdiff_t kNear = 64;
  while (!placed->origin.line && placed != first && &instruction - placed < kNear) --placed;
  while (!placed->origin.line && placed != last && placed - &instruction < kNear) ++placed;
  auto file = function.unit->files.find(placed->origin.file);
  bool isKnown = placed->origin.line && file != function.unit->files.end();
  auto [found, isNew] =
      lineNumbers_.try_emplace({isKnown ? file->second : "", placed->origin.line}, lines_.size());
  if (isNew) lines_.push_back({number_, found->first.first, found->first.second});
  return found->second;
}

void KernelCounts::describeBlock(const cpu::ProbeSite& probe, Site& site) {
  std::map<uint32_t, InstructionMix> mixes;
  for (const ptx::Instruction& instruction : std::span(probe.instruction, probe.instructions))
    mixes[lineOf(*probe.function, instruction)].add(instruction);
  for (const auto& [line, mix] : mixes) {
    site.terms.push_back({line, SiteTally::Alone, LoneInstructions, mix.perWarp[Instructions]});
    for (uint8_t i = 0; i < kCounters; ++i) {
      if (mix.perWarp[i]) site.terms.push_back({line, SiteTally::Runs, Counter{i}, mix.perWarp[i]});
      if (mix.perLane[i]) site.terms.push_back({line, SiteTally::Lanes, Counter{i}, mix.perLane[i]});
    }
  }
}

void KernelCounts::describeAccess(const cpu::ProbeSite& probe, Site& site) {
  for (bool shared : {false, true}) {
    size_t first = requestsOf(accessKindOf(probe, shared));
    for (uint8_t i = 0; i < 3; ++i)
      site.terms.push_back({site.line,
                            static_cast<uint8_t>((shared ? SiteTally::Shared : SiteTally::Global) + i),
                            static_cast<Counter>(first + i), 1});
  }
  site.terms.push_back({site.line, SiteTally::Lines, CacheLines, 1});
  site.terms.push_back({site.line, SiteTally::Turns, AtomicTurns, 1});
  site.terms.push_back({site.line, SiteTally::Local, LocalRequests, 1});
}

KernelCounts::Tallies KernelCounts::borrow() {
  std::lock_guard lock(mutex_);
  if (spare_.empty()) return blank_;
  Tallies tallies = std::move(spare_.back());
  spare_.pop_back();
  return tallies;
}

void KernelCounts::giveBack(Tallies tallies, Counters& launch) {
  std::lock_guard lock(mutex_);
  for (size_t i = 0; i < sites_.size(); ++i) {
    SiteTally& tally = tallies[i];
    for (const Term& term : sites_[i].terms) {
      uint64_t amount = tally.slots[term.slot] * term.factor;
      launch[term.counter] += amount;
      lines_[term.line].line.counters[term.counter] += amount;
    }
    tally.slots = {};
    if (auto sample = tally.takeSample()) lines_[sites_[i].line].line.offer(*sample);
  }
  spare_.push_back(std::move(tallies));
}

void KernelCounts::writeLines() {
  std::lock_guard lock(mutex_);
  for (LineRecord& record : lines_) {
    if (record.line.counters == Counters{}) continue;
    Recorder::instance().write(record);
    record.line = {};
  }
}

}  // namespace heddle::profile
