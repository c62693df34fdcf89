// The short report on the terminal.
#pragma once

#include "profile/report/profile.h"

namespace heddle::profile {

std::string summarize(const Profile& profile);

}  // namespace heddle::profile
