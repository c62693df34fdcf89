#include "check/undefined_reads.h"

#include "check/transfers.h"
#include "ptx/module.h"

namespace heddle::check {

std::shared_ptr<const UndefinedSource> UndefinedReads::describe(const RegionAccess& part, unsigned lane) {
  const Region& region = part.region;
  return std::make_shared<UndefinedSource>(UndefinedSource{
      .site = launch_.numberOf(part.access.site),
      .kernel = launch_.task.name,
      .who = launch_.describeThread(part.thread(lane)) + ", at offset " + std::to_string(part.offset(lane)),
      .memory = region.describe(),
      .allocated = region.allocatedAt,
      .launched = launch_.task.site,
      .shared = part.isShared(),
      .managed = region.managed,
      .scalar = !part.access.site.use.aggregate && !launch_.siteOf(part.access.site).inLibrary,
      .partlyDefined = !part.isShared() && region.defined.everDefined()});
}

void UndefinedReads::read(const RegionAccess& part) {
  const cpu::Access& access = part.access;
  const Definedness& defined = part.region.defined;
  if (access.site.use.copy && !copies_.empty())
    if (auto copy = copies_.find(keyOf(access)); copy != copies_.end()) copy->second.lanes &= ~part.lanes;
  if (defined.all()) return;
  constexpr int64_t kWorthOneTest = 512;
  if (part.lanes == access.lanes && access.highest - access.lowest < kWorthOneTest &&
      defined.surely(access.lowest - part.region.start, access.highest - access.lowest + part.bytes))
    return;
  forEachLane(part.lanes, [&](unsigned lane) {
    if (!defined.surely(part.offset(lane), part.bytes)) readLane(part, lane);
  });
}

void UndefinedReads::readLane(const RegionAccess& part, unsigned lane) {
  const cpu::ProbeSite& site = part.access.site;
  Definedness& defined = part.region.defined;
  const uint64_t offset = part.offset(lane);
  part.region.defineTouchedPages(offset, part.bytes);
  uint32_t computed = site.use.computed;
  // An exchange whose result is dropped is just a store.
  if (site.kind == cpu::ProbeSite::Kind::Atomic && !site.instruction->has("exch")) computed = ~0u;
  // CUB computes on whole tiles, and drops the results that lie past the end of the data.
  if (part.isShared() && launch_.siteOf(site).inLibrary) computed = 0;

  bool used = false;
  for (uint32_t at = 0, element = 0; at < part.bytes && element < 8; at += site.elementBytes, ++element)
    used |= computed >> element & 1 && !defined.any(offset + at, site.elementBytes);
  if (used) {
    if (defined.source && defined.anyCopied(offset, part.bytes))
      reportUndefinedCopy(launch_.state, *defined.source, "used", launch_.siteOf(site).location, false);
    else if (Report* report = reportUndefinedCopy(launch_.state, *describe(part, lane), nullptr, {}, false);
             report && defined.source)
      report->mention("undefined data was copied here from a read",
                      launch_.state.sites[defined.source->site].location);
  } else if (site.use.copy && !defined.any(offset, part.bytes) && !launch_.siteOf(site).inLibrary) {
    Copy& copy = copies_[keyOf(part.access)];
    if (!copy.lanes)
      copy.source = defined.anyCopied(offset, part.bytes) ? defined.source : describe(part, lane);
    copy.lanes |= 1u << lane;
  }
}

void UndefinedReads::write(const RegionAccess& part) {
  Definedness& defined = part.region.defined;
  if (part.contiguous)
    defined.define(part.offset(0), part.bytes * cpu::kWarpSize);
  else if (!defined.all())
    defined.defineEach(part.lanes, part.access.operands[0], part.region.start, part.bytes);

  auto found =
      part.access.site.use.copy && !copies_.empty() ? copies_.find(keyOf(part.access)) : copies_.end();
  if (found == copies_.end() || !(found->second.lanes & part.lanes)) return;
  Copy& copy = found->second;
  if (!part.region.isForHost())
    forEachLane(copy.lanes & part.lanes,
                [&](unsigned lane) { defined.undefine(part.offset(lane), part.bytes, copy.source); });
  else if (copy.source->scalar)
    reportUndefinedCopy(launch_.state, *copy.source, "stored for the host",
                        launch_.siteOf(part.access.site).location, true);
  copy.lanes &= ~part.lanes;
}

}  // namespace heddle::check
