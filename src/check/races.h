// Compares each access with the earlier ones in the shadow memory, and records it there.
#pragma once

#include "check/launch.h"

namespace heddle::check {

void checkForRaces(Launch& launch, const RegionAccess& part);

// Two accesses to the same bytes that nothing orders, of which at least one writes.
struct Conflict {
  const RegionAccess& part;
  unsigned lane;
  Record earlier;
  Order order;
  bool sameValue;   // it only writes again what another thread wrote
  bool readFirst;   // the thread read the word before it wrote
  bool afterFence;  // a plain store that is meant as a flag
};

// Reports it, unless it is how threads are meant to communicate.
void judge(Launch& launch, const Conflict& conflict);

}  // namespace heddle::check
