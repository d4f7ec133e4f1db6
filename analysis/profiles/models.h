#pragma once

#include "analysis/profiles/report.h"

namespace npud {

// One of the two is null for a model that the other side lacks.
struct ModelPair {
  const ProfileReport* now = nullptr;
  const ProfileReport* before = nullptr;
};

// Each new model, in order, with the baseline's that is most like it; then the baseline's that are left.
std::vector<ModelPair> match_models(const ProfileReport& profile, const ProfileReport& baseline);

}  // namespace npud
