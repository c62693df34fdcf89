// The profile as JSON, for the report of that name and for the page's script.
#pragma once

#include <nlohmann/json.hpp>

#include "profile/report/profile.h"

namespace heddle::profile {

using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8 become replacement characters.
std::string dump(const Json& json);

// All but the lists that grow with the run.
Json describeProfile(const Profile& profile);

// A launch or a transfer.
Json describeWork(const Profile& profile, const Span& span);

}  // namespace heddle::profile
