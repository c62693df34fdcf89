#include "check/regions.h"

#include <llvm/Demangle/Demangle.h>
#include <sys/mman.h>

#include <utility>

#include "support/format.h"
#include "support/page_map.h"
#include "support/rounding.h"

namespace heddle::check {
namespace {

constexpr size_t kMostRetired = 50'000;

// How far outside a region an address can be, and yet not be the program's own memory.
uint64_t reachOf(const Region& region) {
  using enum Region::Kind;
  if (region.kind == Registered || region.kind == Arguments) return 0;
  if (region.kind == Mapped && !region.ownsPages) return 4096;
  return uint64_t{24} << 30;
}

// Readies a managed buffer for defineTouchedPages, if that can work. Huge pages come by chance, and would
// make the findings vary.
bool trackTouchedPages(const Region& region) {
  if (!region.managed || region.kind != Region::Kind::Device || !region.ownsPages) return false;
  madvise(reinterpret_cast<void*>(region.start), region.bytes, MADV_NOHUGEPAGE);
  return PageMap::isAvailable();
}

}  // namespace

uint64_t endOf(const cpu::ObservedRange& range) {
  return range.start + (range.slices - 1) * range.slicePitch + (range.rows - 1) * range.rowPitch +
         range.rowBytes;
}

bool overlaps(const cpu::ObservedRange& range, uint64_t start, uint64_t bytes) {
  if (start >= endOf(range) || start + bytes <= range.start) return false;
  // The last row that starts before the end.
  uint64_t rest = start + bytes - 1 - range.start;
  uint64_t slice = range.slices > 1 ? std::min(range.slices - 1, rest / range.slicePitch) : 0;
  rest -= slice * range.slicePitch;
  uint64_t row = range.rows > 1 ? std::min(range.rows - 1, rest / range.rowPitch) : 0;
  return start < range.start + slice * range.slicePitch + row * range.rowPitch + range.rowBytes;
}

std::string Region::describe() const {
  if (space == cpu::MemorySpace::Local)
    return name.empty() ? "its local variables" : format("the local array `{}`", name);
  if (space == cpu::MemorySpace::Shared)
    return dynamic ? format("the dynamic shared memory `{}`", name)
                   : format("the shared variable `{}`", name);
  if (kind == Kind::Variable) return format("the variable `{}`", llvm::demangle(name));
  if (kind == Kind::Heap) return "a buffer from the device's malloc";
  return managed ? "a managed buffer" : isForHost() ? "a pinned buffer" : "a buffer";
}

void Region::mentionIn(Report& report) const {
  if (space != cpu::MemorySpace::Global || kind == Kind::Variable) return;
  report.mention(kind == Kind::Registered ? "registered" : "allocated", allocatedAt);
  if (freed) report.mention("freed", freedAt);
}

void Region::prepareShadow() {
  for (auto* records : {&shadow.writes, &shadow.reads, &shadow.otherReads}) records->allocate(bytes / 4 + 1);
}

void Region::clearShadow() {
  if (std::exchange(shadow, {}).writes) prepareShadow();
}

void Region::defineTouchedPages(uint64_t offset, uint64_t size) {
  if (!managed || defined.surely(offset, size)) return;
  // Asking costs much the same for many pages as for one.
  const uint64_t page = PageMap::pageBytes(), batch = 64 * page;
  uint64_t first = offset / batch * batch, end = std::min(bytes, roundUp(offset + size, batch));
  PageMap pages(start + first, start + end);
  for (uint64_t at = first; at < end; at += page)
    if (pages.anyUsed(start + at, 1)) defined.define(at, std::min(page, end - at));
}

RegionPtr Regions::add(const cpu::ObservedMemory& memory, Place where) {
  auto region = std::make_shared<Region>(memory.start, memory.bytes);
  region->kind = memory.kind;
  region->managed = memory.managed;
  region->ownsPages = memory.ownsPages;
  region->name = memory.name;
  region->allocatedAt = std::move(where);
  // The host's own writes cannot be seen.
  if (!region->isOnlyForDevice() && memory.kind != Region::Kind::Heap && !trackTouchedPages(*region))
    region->defined.define(0, memory.bytes);

  auto first = regions_.lower_bound(memory.start);
  if (first != regions_.begin() && std::prev(first)->second->holds(memory.start, 1)) --first;
  regions_.erase(first, regions_.lower_bound(memory.start + std::max<uint64_t>(memory.bytes, 1)));
  return regions_[memory.start] = region;
}

void Regions::retire(const RegionPtr& region, Place where) {
  region->freed = true;
  region->freedAt = std::move(where);
  region->shadow = {};
  region->uses = {};
  region->defined = Definedness(region->bytes);
  region->defined.define(0, region->bytes);
  // Those addresses go back to the program.
  if (!reachOf(*region)) return static_cast<void>(regions_.erase(region->start));
  retired_.push_back(region);
  if (retired_.size() <= kMostRetired) return;
  if (startingAt(retired_.front()->start) == retired_.front()) regions_.erase(retired_.front()->start);
  retired_.pop_front();
}

RegionPtr Regions::nearest(uint64_t address) const {
  auto above = regions_.upper_bound(address);
  RegionPtr best;
  for (auto each : {above == regions_.begin() ? regions_.end() : std::prev(above), above}) {
    if (each == regions_.end()) continue;
    const Region& region = *each->second;
    if (region.holds(address, 1)) return each->second;
    uint64_t distance = region.distanceTo(address);
    if (distance < reachOf(region) && (!best || distance < best->distanceTo(address))) best = each->second;
  }
  return best;
}

RegionPtr Regions::startingAt(uint64_t address) const {
  auto found = regions_.find(address);
  return found == regions_.end() ? nullptr : found->second;
}

}  // namespace heddle::check
