// What is worth changing, and what to try.
#pragma once

#include "profile/report/profile.h"

namespace heddle::profile {

// The most important first.
std::vector<Finding> findProblems(const Profile& profile);

inline constexpr const char* kResourceNames[] = {"warps", "blocks", "registers", "shared memory", "barriers"};

// The resident warps, as a fraction of the most.
double occupancyOf(const Card& card, const Occupancy& occupancy);

}  // namespace heddle::profile
