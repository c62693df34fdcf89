// Tasks that touch whole ranges: copies, fills and the libraries' host work.
#pragma once

#include "check/state.h"

namespace heddle::check {

// Joins ranges that repeat at a pitch, and drops empty ones.
std::vector<cpu::ObservedRange> gatherRanges(const cpu::ObservedTask& task);

// Before the task runs.
void checkTransfer(State& state, Task& task);

// The task's accesses to the region conflict with those of `earlier`. A kernel's has its site.
void reportStreamRace(State& state, const Region& region, const Task& task, uint32_t site, bool written,
                      const Task& earlier, uint32_t earlierSite, bool earlierWritten, bool sameValue = false);

// A kernel has copied what `source` read, and it is now used in the way that `fate` says.
Report* reportUndefinedCopy(State& state, const UndefinedSource& source, const char* fate, Place where,
                            bool toHost);

}  // namespace heddle::check
