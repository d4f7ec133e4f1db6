#pragma once

#include <string>

#include "analysis/profiles/models.h"

namespace npud {

// Smaller differences come from the rounding of sums and means.
inline constexpr double kRoundingRatio = 1e-9;

struct GateVerdict {
  double limit_ratio = 0;
  bool passed = false;
  std::string message;
};

// The verdict of --fail-over. It passes only without doubts, and if every time is known and within the limit.
GateVerdict gate_verdict(const std::vector<ModelPair>& pairs, std::vector<std::string> doubts,
                         double limit_ratio);

}  // namespace npud
