#include "check/async_copies.h"

#include <algorithm>
#include <utility>

#include "support/format.h"

namespace heddle::check {
namespace {

constexpr uint64_t kEveryGroup = UINT64_MAX;

}  // namespace

void AsyncCopies::start() {
  for (uint32_t thread = 0; pending_; ++thread) complete(thread, kEveryGroup, false);
}

void AsyncCopies::begin(const RegionAccess& part) {
  threads_.resize(launch_.task.kernel.block.count());
  Shadow& shadow = part.region.shadow;
  uint16_t* arriving = shadow.arriving.allocate(part.region.bytes / 4 + 1);
  const uint32_t site = launch_.numberOf(part.access.site), words = part.bytes / 4;
  forEachLane(site ? part.lanes : 0, [&](unsigned lane) {
    Thread& thread = threads_[part.thread(lane)];
    auto word = static_cast<uint32_t>(part.offset(lane) / 4);
    // So that a loop which never waits takes no more memory.
    if (arriving[word]) return;
    std::fill_n(arriving + word, words, site);
    thread.copies.push_back({&shadow, word, words, thread.groups});
    ++pending_;
  });
}

void AsyncCopies::read(const RegionAccess& part) {
  const auto& arriving = part.region.shadow.arriving;
  forEachLane(arriving ? part.lanes : 0, [&](unsigned lane) {
    uint32_t site = 0;
    forEachWord(part.offset(lane), part.bytes,
                [&](uint64_t word, uint32_t) { site = std::max<uint32_t>(site, arriving[word]); });
    if (!site) return;
    const Site &copy = launch_.state.sites[site], &own = launch_.siteOf(part.access.site);
    // It explains a race between the two lines better than any other report of it.
    constexpr unsigned kRank = 4;
    auto [low, high] = std::minmax(copy.line, own.line);
    Report* report = launch_.report({Kind::Race, low, high}, part.access.site, part.thread(lane), kRank);
    if (!report) return;
    report->headline = format("{} read {} while an asynchronous copy may still be writing it",
                              launch_.task.describe(), part.region.describe());
    report->label = format("reads offset {}", part.offset(lane));
    report->mention("the copy began", copy.location);
    report->help =
        "commit the copy and wait for it first (__pipeline_wait_prior, cp.async.wait_group), then call "
        "__syncthreads() if other threads read it";
  });
}

void AsyncCopies::control(const cpu::Probe& probe) {
  const ptx::Instruction& instruction = *probe.site.instruction;
  const bool commits = instruction.has("commit_group"), waitsForSome = instruction.has("wait_group"),
             waits = waitsForSome || instruction.has("wait_all");
  forEachLane(threads_.empty() ? 0 : probe.lanes, [&](unsigned lane) {
    const uint32_t thread = probe.warp * cpu::kWarpSize + lane;
    uint64_t& groups = threads_[thread].groups;
    if (commits)
      ++groups;
    else if (waitsForSome)
      complete(thread, groups - std::min<uint64_t>(groups, instruction.operands[0].value), true);
    else
      complete(thread, kEveryGroup, waits);
  });
}

// To other threads, a copy is a write at the time of its wait.
void AsyncCopies::complete(uint32_t thread, uint64_t group, bool waited) {
  ThreadOrder::Block& block = launch_.order.block();
  std::vector<Copy>& copies = threads_[thread].copies;
  auto end = std::ranges::lower_bound(copies, group, {}, &Copy::group);
  for (const Copy& copy : std::span(copies.begin(), end)) {
    for (uint32_t word = copy.word; word < copy.word + copy.words; ++word) {
      const uint32_t site = std::exchange(copy.shadow->arriving[word], 0);
      const Record write{copy.shadow->writes[word]};
      if (!waited || write.site() != site || write.thread() != thread) continue;
      copy.shadow->writes[word] = Record::pack(block.now, site, thread, write.bytes());
      block.accessedSinceFence = true;
    }
  }
  pending_ -= end - copies.begin();
  copies.erase(copies.begin(), end);
}

}  // namespace heddle::check
