#pragma once

#include "analysis/profiles/profile.h"

namespace npud {

struct ProfileFinding {
  std::string id;
  std::string message;
  Figure seconds_at_stake;  // The most that one run could gain.
  std::vector<std::string> evidence;
  std::vector<int64_t> layer_ids;
  std::string fix;
};

// The most time at stake first; those whose time is unknown last.
std::vector<ProfileFinding> find_causes(const Profile& profile, const std::vector<Layer>& layers,
                                        const ProfileRules& rules);

}  // namespace npud
