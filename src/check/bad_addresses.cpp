#include <sys/mman.h>

#include "check/state.h"
#include "support/format.h"

namespace heddle::check {
namespace {

// A null pointer with an index.
constexpr uint64_t kNearNull = 1 << 22;

bool isMapped(uint64_t address) {
  return msync(reinterpret_cast<void*>(address / kPageBytes * kPageBytes), 1, MS_ASYNC) == 0;
}

}  // namespace

BadAddress::BadAddress(const Region* nearest, uint64_t first, uint64_t size, bool isWritten)
    : region(nearest), address(first), bytes(size), written(isWritten) {
  if (region && region->freed && region->holds(address, 1)) kind = Kind::UseAfterFree;
  if (!region && isMapped(address)) kind = Kind::HostPointer;
}

void BadAddress::explain(Report& report, const std::string& subject) const {
  const char* verb = written ? "wrote" : "read";
  if (kind == Kind::HostPointer) {
    report.headline = format("{} {} host memory, which a GPU cannot reach", subject, verb);
    report.label = "this pointer is not from a CUDA allocation";
    report.help =
        "allocate with cudaMalloc or cudaMallocManaged, and pass that pointer; one inside a structure needs "
        "the same";
    return;
  }
  if (!region) {
    report.headline =
        format("{} {} through a {} pointer", subject, verb, address < kNearNull ? "null" : "wild");
    report.help = "check that the allocation succeeded, and that its result is the pointer that is passed";
    return;
  }
  region->mentionIn(report);
  auto offset = static_cast<int64_t>(address - region->start);
  report.label = format("offset {} in {} of {}", offset, region->describe(), counted(region->bytes, "byte"));
  if (kind == Kind::UseAfterFree) {
    report.headline = format("{} {} {} that had been freed", subject, verb, region->describe());
    report.help = "free it after its last use";
    return;
  }
  uint64_t outside = region->holds(address, 1) ? offset + bytes - region->bytes : bytes;
  report.headline = format("{} {} {} {} of {}", subject, verb, counted(outside, "byte"),
                           offset < 0 ? "before the start" : "past the end", region->describe());
}

}  // namespace heddle::check
