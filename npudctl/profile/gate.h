#pragma once

#include <string>

#include "npudctl/profile/models.h"

namespace npud {

// Smaller differences come from the rounding of sums and means.
inline constexpr double kRoundingRatio = 1e-9;

// The verdict of --fail-over. It passes only without doubts, and if every time is known and within the limit.
nlohmann::json gate_json(const std::vector<ModelPair>& pairs, std::vector<std::string> doubts,
                         double limit_ratio);

}  // namespace npud
