#pragma once

#include "analysis/profiles/comparison.h"

namespace npud {

// One page that loads nothing else. Only its sorting needs scripts. A comparison leads it.
std::string profile_html(const ProfileReport& profile, const ProfileComparison* comparison = nullptr);

}  // namespace npud
